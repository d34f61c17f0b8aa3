//! Who is here, and who is fastest.

use jump_ffi::Slot;
use jump_hud::screens::Column::{Left, Right};
use jump_hud::screens::{Board, BoardRow};
use jump_runs::{Team, Verdict, score};
use jump_sql::boards::Entry;

use crate::game::Game;
use crate::player::{Player, team_name};
use crate::run::{PersonalBest, TopTimes, Totals};
use crate::server::NextMaps;

pub(super) fn players(game: &Game, viewer: Slot) -> Option<Board> {
    let best = |player: &Player| player.states.get::<PersonalBest>().0.clone();
    let mut players: Vec<&Player> = game.players.present().collect();
    players.sort_by_cached_key(|player| {
        let rank = best(player).map(|best| best.rank);
        (player.team.is_none(), player.team != Some(Team::Hard), rank.is_none(), rank)
    });
    let rows = players.iter().map(|player| {
        let (best, profile) = (best(player), player.states.get::<Totals>().profile.as_ref());
        let (maps, all) = profile.map_or((0, 0), |profile| (profile.standing.maps, profile.maps));
        let cells = vec![
            game.engine.ping(player.slot()).min(999).to_string(),
            player.name.to_text(),
            or_dash(best.as_ref().map(|best| best.time)),
            or_dash(best.as_ref().map(|best| best.rank)),
            best.map_or(0, |best| best.completions).to_string(),
            maps.to_string(),
            format!("{:.0}", score::percent(maps, all)),
            or_dash(profile.and_then(|profile| profile.rank_by_points)),
            format!("{:.4}", if player.is_idle() { "Idle" } else { team_name(player.team) }),
        ];
        BoardRow { cells, is_own: player.slot() == viewer }
    });
    Some(Board {
        title: format!("Players on {}", game.level.name),
        columns: &[
            Right("Ping"),
            Left("Name"),
            Right("Best"),
            Right("Rank"),
            Right("Runs"),
            Right("Maps"),
            Right("%"),
            Right("Overall"),
            Left("Team"),
        ],
        rows: rows.collect(),
        footer: format!("Next: {:.48}", game.states.get::<NextMaps>()),
    })
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".to_owned(), |value| value.to_string())
}

pub(super) fn best_times(game: &Game, viewer: Slot) -> Option<Board> {
    let top = game.states.get::<TopTimes>();
    let marks_of = |entry: &Entry| {
        let is_new = top.fresh.iter().any(|name| name.same_player(&entry.player));
        let marks = [('+', entry.verdict == Some(Verdict::Verified)), ('*', is_new)];
        marks.into_iter().filter_map(|(mark, applies)| applies.then_some(mark)).collect()
    };
    let rows = top.entries().iter().map(|entry| {
        let (rank, time, date) = (entry.rank.to_string(), entry.time.to_string(), entry.date.day().to_string());
        let cells = vec![rank, entry.player.to_text(), time, date, marks_of(entry)];
        BoardRow { cells, is_own: entry.player.same_player(&game.players[viewer].name) }
    });
    let footer = match &top.board {
        Some(board) if board.entries.total > 0 => {
            format!("Players {}  Finishes {}", board.entries.total, board.completions)
        }
        _ => "No times yet".to_owned(),
    };
    let board = Board {
        title: format!("Best times on {}", game.level.name),
        columns: &[Right("No"), Left("Name"), Right("Time"), Left("Date"), Left("")],
        rows: rows.collect(),
        footer,
    };
    Some(board.with_legend(&[('+', "verified"), ('*', "new")]))
}
