//! The commands that players of other games' timers try first.

use jump_ffi::Slot;
use jump_league::medals::GetMastery;
use jump_runs::{MapName, PlayerName};
use jump_sql::Page;
use jump_sql::boards::{Board, GetBoard};
use jump_sql::stats::GetProfile;

use crate::command::{self, Args, Caller, Command, Outcome};
use crate::game::{Feature, Game};
use crate::{league, stats, uplink};

/// `wr`, `pb`, `rank`, `spec` and `restart`.
pub struct FamiliarNames;

impl Feature for FamiliarNames {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::anyone(&["wr", "!wr"], "[map]", "Shows a map's record", record),
                Command::player(&["pb", "!pb"], "[map]", "Shows your best on a map", best),
                Command::player(&["rank", "!rank"], "[name]", "Shows a player's rank on this map and overall", rank),
                Command::player(&["spec", "!spec"], "[player]", "Becomes a spectator, or follows a player", spectate),
                Command::player(
                    &["restart", "!restart", "!r"],
                    "",
                    "Starts again, on Hard if you were watching",
                    restart,
                ),
            ]
        }
    }
}

fn with_board(
    game: &mut Game,
    caller: Caller,
    map: Option<&str>,
    viewer: Option<PlayerName>,
    then: impl FnOnce(&mut Game, MapName, Board) + 'static,
) -> Outcome {
    let map = map.map_or(Ok(game.level.name.clone()), |word| stats::any_map(game, word))?;
    game.ask_for(caller, GetBoard { viewer, ..GetBoard::new(map.clone(), Page::first(1)) }, |game, _, board| {
        then(game, map, board)
    });
    Ok(())
}

fn record(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    with_board(game, caller, args.get(0), None, move |game, map, board| {
        let line = board.record.map_or(format!("Nobody has finished {map} here yet."), |record| {
            format!("Record on {map}: {} by {}, {}.", record.time, record.player.to_text(), record.date.day())
        });
        game.reply(caller, line);
        uplink::tell_world_record(game, caller, &map);
    })
}

fn best(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let (caller, name) = (game.players[slot].id.into(), game.players[slot].name);
    with_board(game, caller, args.get(0), Some(name), move |game, map, board| {
        game.reply(caller, line_on(&map, name, &board));
        uplink::tell_global_best(game, caller, &map, name);
    })
}

fn line_on(map: &MapName, name: PlayerName, board: &Board) -> String {
    let (Some(best), Some(record)) = (&board.viewer, &board.record) else {
        return format!("{} has no time on {map} here.", name.to_text());
    };
    let gap = if best.rank > 1 { format!(" ({})", best.time - record.time) } else { String::new() };
    format!("{} on {map}: {}{gap}, rank {} of {}.", best.player.to_text(), best.time, best.rank, board.entries.total)
}

fn rank(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let caller = game.players[slot].id.into();
    game.find_player(
        caller,
        Some(args.text_from(0)).filter(|name| !name.is_empty()).unwrap_or("self"),
        move |game, person| {
            let name = person.name;
            with_board(game, caller, None, Some(name), move |game, map, board| {
                game.reply(caller, line_on(&map, name, &board));
                uplink::tell_global_best(game, caller, &map, name);
            })?;
            game.ask_for(caller, GetProfile(name), |game, caller, profile| {
                if let Some((rank, profile)) = profile.and_then(|profile| Some((profile.rank_by_points?, profile))) {
                    game.reply(caller, format!("By points here: rank {rank}, with {}.", profile.standing.points()));
                }
            });
            league::print(game, caller, GetMastery { player: Some(name), page: None, per_page: Some(1) }, |mastery| {
                let line = |own: &jump_league::medals::Master| {
                    format!("By mastery: rank {} of {}, with {}.", own.rank, mastery.page.total, own.points)
                };
                mastery.own.as_ref().map(line).unwrap_or_default()
            })
        },
    )
}

fn spectate(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let line = args.get(0).map_or("observer".to_owned(), |_| format!("chase {}", args.text_from(0)));
    command::run_line(game, game.players[slot].id.into(), &line);
    Ok(())
}

fn restart(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let player = &game.players[slot];
    command::run_line(game, player.id.into(), if player.team.is_some() { "kill" } else { "team hard" });
    Ok(())
}
