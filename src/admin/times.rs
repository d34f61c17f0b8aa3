//! Correcting the boards.

use jump_runs::{Fit, MapName, PlayerName};
use jump_sql::Request;
use jump_sql::boards::{NewBoard, UndoNewBoard};
use jump_sql::players::{Merge, Rename};
use jump_sql::removals::{ListRemovals, Removal, RemovePlayer, RemoveTimes, RestoreTimes, Scope, WhichRemoval};
use jump_sql::replays::Which;

use super::{boards_changed, signature};
use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::output::{self, Table, page_at};
use crate::player::{Meant, spelled};
use crate::stats::any_map;

pub(super) fn remove(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let word = args.get(0).ok_or(Refusal::Usage)?;
    let is_all = args.keyword(1) == "all";
    let map = map_at(game, args, 1 + usize::from(is_all))?;
    game.find_player_or_number(caller, word, Fit::Alike, move |game, meant| {
        let which = match meant {
            Meant::Person(player) => Which::Player(player.name),
            Meant::Number(rank) => Which::Rank(rank),
        };
        remove_times(game, caller, map, if is_all { Scope::Player(which) } else { Scope::Best(which) });
        Ok(())
    })
}

pub(super) fn remove_all(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    remove_times(game, caller, map_at(game, args, 0)?, Scope::Board);
    Ok(())
}

fn remove_times(game: &mut Game, caller: Caller, map: MapName, scope: Scope) {
    change_boards(game, caller, RemoveTimes { map, scope, by: signature(game, caller) }, removed);
}

pub(super) fn remove_player(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let reason = output::one_line(args.text_from(1)).unwrap_or_default();
    with_whole_name(game, caller, args.get(0).ok_or(Refusal::Usage)?, move |game, player| {
        change_boards(game, caller, RemovePlayer { player, reason, by: signature(game, caller) }, removed);
        Ok(())
    })
}

fn removed(removal: Removal) -> String {
    format!("Removed {}; \"restoretime {}\" undoes it.", describe(&removal), removal.id)
}

pub(super) fn restore(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let which = args.optional(0)?.map_or_else(|| WhichRemoval::Latest(game.level.name.clone()), WhichRemoval::Number);
    let request = RestoreTimes { which, by: signature(game, caller) };
    change_boards(game, caller, request, |removal| format!("Restored {}.", describe(&removal)));
    Ok(())
}

pub(super) fn list_removals(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    game.ask_for(caller, ListRemovals(page_at(args, 0)?), |game, caller, removals| {
        let heading = format!(" No. {:<18} {:<15} {:>9} Runs {:<10} By", "Map", "Name", "Time", "Removed");
        let mut table = Table::new("Removed times", heading);
        for Removal { id, map, runs, fastest: (player, time), at, by, everywhere } in &removals.rows {
            let (map, player) = (everywhere.map_or(map.as_str(), |_| "(all maps)"), player.to_text());
            table.row(format!("{id:>4} {map:<18.18} {player:<15} {time:>9} {runs:>4} {} {by:.12}", at.day()));
        }
        table.page(&removals, "removal", "listremoved");
        game.reply(caller, table.text());
    });
    Ok(())
}

pub(super) fn new_board(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    if args.keyword(0) == "undo" {
        let map = map_at(game, args, 1)?;
        change_boards(game, caller, UndoNewBoard { map: map.clone(), by: signature(game, caller) }, move |runs| {
            format!("{map} has its earlier board back, with the runs set since ({runs}).")
        });
    } else {
        let map = map_at(game, args, 0)?;
        change_boards(game, caller, NewBoard { map: map.clone(), by: signature(game, caller) }, move |number| {
            format!("{map} has a fresh board; \"maptimes {map} board {}\" shows the old one.", number - 1)
        });
    }
    Ok(())
}

pub(super) fn rename(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let [from, to] = args.words() else { return Err(Refusal::Usage) };
    let to = spelled(to)?.0;
    with_whole_name(game, caller, from, move |game, from| {
        let report = move |()| format!("{} is now {}.", from.to_text(), to.to_text());
        change_boards(game, caller, Rename { from, to, by: signature(game, caller) }, report);
        Ok(())
    })
}

pub(super) fn merge(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let [from, into] = args.words() else { return Err(Refusal::Usage) };
    let into = into.clone();
    with_whole_name(game, caller, from, move |game, from| {
        with_whole_name(game, caller, &into, move |game, into| {
            change_boards(game, caller, Merge { from, into, by: signature(game, caller) }, move |runs| {
                format!("The runs of {} ({runs}) now belong to {}.", from.to_text(), into.to_text())
            });
            Ok(())
        })
    })
}

/// Makes the change, then has all that is shown of the boards read again, even if the admin has left meanwhile.
fn change_boards<R: Request>(
    game: &mut Game,
    caller: Caller,
    request: R,
    report: impl FnOnce(R::Reply) -> String + 'static,
) {
    game.ask_for(caller, request, |game, caller, reply| {
        let report = report(reply);
        super::log(game, caller, &report);
        game.reply(caller, report);
    });
    boards_changed(game);
}

fn describe(removal: &Removal) -> String {
    let (player, time) = removal.fastest;
    let others = if removal.runs > 1 { format!(" and {} more", removal.runs - 1) } else { String::new() };
    let maps = removal.everywhere.map_or(removal.map.as_str(), |_| "all maps");
    format!("{time} by {}{others} on {maps}", player.to_text())
}

fn map_at(game: &Game, args: &Args, index: usize) -> Result<MapName, Refusal> {
    args.get(index).map_or_else(|| Ok(game.level.name.clone()), |word| any_map(game, word))
}

/// What reaches all of a player's times takes no part of a name and no number, so that a slip finds nobody.
fn with_whole_name(
    game: &mut Game,
    caller: Caller,
    word: &str,
    then: impl FnOnce(&mut Game, PlayerName) -> Outcome + 'static,
) -> Outcome {
    game.find_player_or_number(caller, word, Fit::Alike, |game, meant| match meant {
        Meant::Person(player) => then(game, player.name),
        Meant::Number(number) => Err(format!("Nobody called {number} has played here.").into()),
    })
}
