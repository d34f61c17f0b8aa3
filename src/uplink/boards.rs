//! This map's global board: its page of `score`, and its replays.

use jump_client::{Client, Failure};
use jump_ffi::Slot;
use jump_hud::screens;
use jump_hud::screens::Column::{Left, Right};
use jump_runs::api::{Board, url_escaped};
use jump_runs::replay::{Playback, Replay};
use jump_runs::{BoardKey, MapName, PlayerName, RunId};
use jump_sql::replays::Which;

use super::cache::{self, Dated};
use super::worker::Answer;
use super::{clean, link, lists, shown};
use crate::command::{Args, Caller, Command, Outcome, Refusal};
use crate::display::BoardSource;
use crate::game::{Feature, Game};
use crate::replay::{Download, GlobalSource, OnDownload};

/// The rows of one page.
pub(super) const ROWS: u32 = 15;

/// The global boards and rankings.
pub struct GlobalBoards;

#[derive(Default)]
pub(super) struct TopOfBoard {
    board: Option<Dated<Board>>,
    /// The revision that `board` is of, or that has been asked for.
    revision: Option<u64>,
}

impl Feature for GlobalBoards {
    fn start(&self, game: &mut Game) {
        *game.states.get_mut() = Some(GlobalSource(load_replay));
    }

    fn commands(&self) -> &'static [Command] {
        lists::COMMANDS
    }

    fn boards(&self) -> &'static [BoardSource] {
        &[score_page]
    }

    fn map_loaded(&self, game: &mut Game) {
        let Some(link) = link::get_mut(game) else { return };
        link.pulse.hurry();
        game.ask_on_map(cache::recall(&question(&game.level.name, 1, None).0), |game, document| {
            let top = game.states.get_mut::<TopOfBoard>();
            top.board = top.board.take().or_else(|| document.and_then(cache::parse));
        });
    }
}

/// The cache's key and the API's path for a page of a board.
pub(super) fn question(map: &MapName, page: u32, viewer: Option<PlayerName>) -> (String, String) {
    (path(map, page, ROWS, None), path(map, page, ROWS, viewer))
}

/// Forgets the board's revision, so that the next pulse fetches it.
pub(super) fn fetch_again(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    link::get_mut(game).ok_or("This server is not linked to a global service.")?.pulse.hurry();
    game.states.get_mut::<TopOfBoard>().revision = None;
    game.reply(caller, "The global board is being fetched.");
    Ok(())
}

/// Fetches the top of the board again, if it has changed.
pub(super) fn follow(game: &mut Game, revision: u64) {
    if game.states.get_mut::<TopOfBoard>().revision.replace(revision) == Some(revision) {
        return;
    }
    let (Some(link), serial) = (link::get(game), game.level.serial) else { return };
    let (key, path) = question(&game.level.name, 1, None);
    let answer = link.news.give(cache::fetching(game, &key, path));
    link::when_answered(game, None, answer, move |game, answer| {
        let top = game.states.get_mut::<TopOfBoard>();
        match answer {
            _ if game.level.serial != serial => {}
            Ok(board) => top.board = Some(board),
            Err(_) => top.revision = None,
        }
    });
}

/// Tells a player who is logged in what they have done on this map, wherever they did it.
pub(super) fn tell_own_best(game: &mut Game, slot: Slot, name: PlayerName) {
    let (Some(link), caller) = (link::get(game), game.players[slot].id.into()) else { return };
    let path = path(&game.level.name, 1, 1, Some(name));
    let answer = link.questions.give(move |client| client.get(&path));
    link::when_answered(game, None, answer, move |game, answer| {
        if let Ok(Board { own: Some(own), page, .. }) = answer {
            let (map, server) = (own.map, clean(own.server, 24));
            game.reply(
                caller,
                format!(
                    "Your global best on {map} is {}, rank {} of {}, set on {server}.",
                    own.time, own.rank, page.total
                ),
            );
        }
    });
}

/// Fetches the replay of a global best on this map, or the sentence that says why not, if the caller is still here.
fn load_replay(game: &mut Game, caller: Caller, wanted: Download, then: OnDownload) {
    let map = game.level.name.clone();
    if let Err(Refusal::Because(refusal)) =
        link::ask_for(game, caller, move |client| download(client, &map, wanted), then)
    {
        game.reply(caller, refusal);
    }
}

/// The replay, or the sentence that says why there is none.
fn download(client: &Client, map: &MapName, wanted: Download) -> Answer<Result<Playback, String>> {
    let row = match wanted {
        Download::Run(run) => return playback_of(client, run, None).map(Ok),
        Download::Best(Which::Rank(rank)) => client.get::<Board>(&path(map, rank, 1, None))?.page.rows.pop(),
        Download::Best(Which::Player(name)) => client.get::<Board>(&path(map, 1, 1, Some(name)))?.own,
    };
    let Some(row) = row else { return Ok(Err(format!("The global board of {map} has no such time."))) };
    if !row.has_replay {
        return Ok(Err(format!("The global service has no replay of {}'s {}.", shown(row.player), row.time)));
    }
    playback_of(client, row.run, Some(row.player)).map(Ok)
}

/// `player` is whose the run is now, which a merge may have changed.
fn playback_of(client: &Client, run: RunId, player: Option<PlayerName>) -> Answer<Playback> {
    let mut replay = Replay::decode(&client.download(&format!("/runs/{run}/replay"))?).or(Err(Failure::Garbled))?;
    let name = &mut replay.header.run.player;
    *name = shown(player.unwrap_or(*name)).parse().or(Err(Failure::Garbled))?;
    Ok(Playback::new(replay))
}

fn path(map: &MapName, page: u32, rows: u32, player: Option<PlayerName>) -> String {
    let player = player.map(|name| format!("&player={}", url_escaped(&name.to_text()))).unwrap_or_default();
    format!("{}page={page}&per_page={rows}{player}", BoardKey::scoring(map.clone()).api_path())
}

fn score_page(game: &Game, viewer: Slot) -> Option<screens::Board> {
    let is_away = link::get(game)?.pulse.outage.is_some();
    let top = game.states.get::<TopOfBoard>().board.as_ref();
    let rows = top.iter().flat_map(|top| top.value.page.rows.iter().take(ROWS as usize)).map(|row| {
        let (rank, time, mark) = (row.rank.to_string(), row.time.to_string(), lists::mark(row).to_string());
        let cells = vec![rank, shown(row.player), time, clean(&row.server, 10), mark];
        screens::BoardRow { cells, is_own: row.player.same_player(&game.players[viewer].name) }
    });
    let footer = match top {
        Some(top) if is_away || top.is_old => format!("Offline: this is {} old", top.age()),
        Some(top) if top.value.page.total > 0 => format!("Players {}", top.value.page.total),
        Some(_) => "No times yet".to_owned(),
        None => "No answer from the service yet".to_owned(),
    };
    let board = screens::Board {
        title: format!("Global times on {}", game.level.name),
        columns: &[Right("No"), Left("Name"), Right("Time"), Left("Server"), Left("")],
        rows: rows.collect(),
        footer,
    };
    Some(board.with_legend(&[('+', "verified"), ('i', "imported")]))
}
