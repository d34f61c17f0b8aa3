//! Votes: one at a time, shown on the HUD.

mod ballot;
mod calls;
mod control;
mod floor;
mod map_choice;
mod motion;
mod rules;

pub use calls::call_for_map;
pub use floor::{abandon as call_off, in_progress};

use crate::command::Command;
use crate::display::{Modes, Widget};
use crate::game::{Feature, Game};
use crate::server::CvarDeclaration;

crate::game::states! {
    OnGame is GameStates.vote {
        floor: floor::Floor => Map,
    }
}

const MAP: &str =
    "<map|number|random|new|todo|newtodo|notime|next|prev|daily|revenge|suggest|tier <1-5>|skill <1-5>|tag>";

const COMMANDS: &[Command] = &[
    Command::player(&["mapvote", "votemap"], MAP, "Calls a vote to change the map now", calls::map),
    Command::player(
        &["rtv", "!rtv"],
        "",
        "Calls a vote for a random map, or says yes to a map vote",
        calls::rock_the_vote,
    ),
    Command::player(
        &["votetime", "timevote"],
        "<minutes>",
        "Calls a vote to add time, or to take some off",
        calls::time,
    ),
    Command::player(&["nominate"], MAP, "Calls a vote to put a map first in the end-of-map menu", calls::nominate),
    Command::player(&["rand"], "", "Calls a vote to draw other maps for the end-of-map menu", calls::redraw),
    Command::anyone(
        &["boot", "votekick"],
        "<player>",
        "Calls a vote to drop a player until the next map; an admin needs no vote",
        calls::boot,
    ),
    Command::anyone(
        &["silence"],
        "<player>",
        "Calls a vote to mute a player until the next map; an admin needs no vote",
        calls::silence,
    ),
    Command::player(&["yes"], "", "Votes yes", |game, slot, _| floor::cast(game, slot, true)),
    Command::player(&["no"], "", "Votes no", |game, slot, _| floor::cast(game, slot, false)),
    Command::anyone(&["dummyvote"], "<text>", "Asks everyone a question", control::poll).level(1),
    Command::anyone(&["mvote"], MAP, "Changes the map without a vote", control::change_map).level(2),
    Command::anyone(&["pvote"], "", "Passes the vote", control::pass).level(2),
    Command::anyone(&["cvote"], "", "Cancels the vote", control::cancel).level(2),
    Command::anyone(&["dvotes"], "", "Forbids votes on this map, or allows them again", control::toggle).level(2),
    Command::anyone(
        &["addtime"],
        "<minutes>",
        "Adds time without a vote; 0 takes back all that was added",
        control::add_time,
    )
    .level(2),
    Command::anyone(&["nextmaps"], "<map> [map] [map]", "Sets the end-of-map menu", control::next_maps).level(2),
];

/// Calling, casting and overruling votes.
pub struct Votes;

impl Feature for Votes {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[floor::PERCENT]
    }

    fn widgets(&self) -> &'static [Widget] {
        &[Widget { name: "vote", help: "The vote in progress", modes: Modes::EVERY, draw: floor::draw }]
    }

    fn last_minute_began(&self, game: &mut Game) {
        floor::offer_more_time(game);
    }

    fn next_map_chosen(&self, game: &mut Game) {
        floor::abandon(game);
    }

    fn frame(&self, game: &mut Game) {
        floor::count(game);
    }
}
