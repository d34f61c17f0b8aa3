//! The lists that players ask for at the console.

mod map_lists;
mod map_times;
mod profile;
mod rankings;

use jump_ffi::Slot;
use jump_runs::PlayerName;
use jump_sql::map_lists::MapOrder;
use jump_sql::players::Visit;
use jump_sql::stats::RankBy;
pub use map_times::any_map;

use crate::command::Command;
use crate::game::{Feature, Game};
use crate::player::whole_name_first;

crate::game::states! {
    OnPlayer is PlayerStates.stats {
        compared: map_lists::Compared => Forever,
    }
}

const COMMANDS: &[Command] = &[
    Command::anyone(
        &["maptimes", "top", "!top"],
        "[map] [page] [exact] [board <n>]",
        "Lists a map's best times: with `exact` less the imported ones, with `board` on an earlier board",
        map_times::map_times,
    ),
    Command::anyone(
        &["maptimeswp"],
        "[map]",
        "Shows a map's record on each of its boards",
        map_times::records_by_board,
    ),
    Command::anyone(&["playertimes"], "[page]", "Ranks the players by points", |game, caller, args| {
        rankings::list(game, caller, args, RankBy::Points)
    }),
    Command::anyone(
        &["playerscores"],
        "[page]",
        "Ranks the players by points for each map done",
        |game, caller, args| rankings::list(game, caller, args, RankBy::Percent),
    ),
    Command::anyone(&["playermaps"], "[page]", "Ranks the players by maps done", |game, caller, args| {
        rankings::list(game, caller, args, RankBy::Maps)
    }),
    Command::anyone(
        &["maplist"],
        "[letters] [page]",
        "Lists the maps by name, with their records",
        |game, caller, args| map_lists::list(game, caller, args, MapOrder::Name),
    ),
    Command::anyone(&["maplistnew"], "[letters] [page]", "Lists the maps, newest first", |game, caller, args| {
        map_lists::list(game, caller, args, MapOrder::Newest)
    }),
    Command::anyone(&["votelist"], "[letters] [page]", "Lists the maps, most played first", |game, caller, args| {
        map_lists::list(game, caller, args, MapOrder::MostPlayed)
    }),
    Command::anyone(
        &["mapsdone"],
        "[name] [page]",
        "Lists the maps that a player has finished",
        |game, caller, args| whole_name_first(game, caller, args, map_lists::done),
    ),
    Command::anyone(
        &["mapsleft"],
        "[name] [page]",
        "Lists the maps that a player has yet to finish",
        |game, caller, args| whole_name_first(game, caller, args, map_lists::left),
    ),
    Command::anyone(
        &["compare"],
        "[name] [name] [yes|no yes|no] [page]",
        "Lists the maps that two players have both done; `yes no` those of the first alone, and so on",
        map_lists::compare,
    ),
    Command::anyone(
        &["!stats", "stats"],
        "[name] [place|all] [page]",
        "Shows a player's totals, or the maps on which they hold a place",
        |game, caller, args| whole_name_first(game, caller, args, profile::stats),
    ),
    Command::anyone(&["1st"], "[page]", "Lists the records of today and yesterday", profile::fresh_records),
    Command::anyone(&["!seen"], "[name] [page]", "Says when players were last here", |game, caller, args| {
        whole_name_first(game, caller, args, profile::seen)
    }),
];

/// Boards, rankings and progress.
pub struct Statistics;

impl Feature for Statistics {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        note_visit(game, slot);
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: PlayerName) {
        if old_name.is_guests() {
            note_visit(game, slot);
        }
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        note_visit(game, slot);
    }
}

/// A name's owner is a guest for a moment, which is no visit of its own.
fn note_visit(game: &Game, slot: Slot) {
    let player = &game.players[slot];
    if player.is_present() && !player.is_guest() {
        game.storage.ask(Visit(player.name));
    }
}
