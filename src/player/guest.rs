//! Guests: players under a name that somebody else has claimed. They go by a marked name, so everybody sees what they
//! are, and whatever is kept under a name is out of their reach.

use std::time::Duration;

use jump_ffi::Slot;
use jump_runs::PlayerName;

use super::{Player, renaming};
use crate::FEATURES;
use crate::game::Game;
use crate::server::log_activity;

/// An owner is a guest until their client has shown its login, and should not be announced as one.
const TIME_TO_LOG_IN: Duration = Duration::from_secs(1);

/// Until when the news of a player's entry waits, by the engine's clock.
#[derive(Default)]
pub(super) struct Unannounced(Option<Duration>);

impl Player {
    /// Whether their name is somebody else's.
    pub fn is_guest(&self) -> bool {
        self.name != self.own_name
    }
}

/// Marks or unmarks a player, after a change in who owns their name or in whom they are logged in as.
#[allow(dead_code)]
pub fn review_guest(game: &mut Game, slot: Slot) {
    if game.players[slot].is_connected() && shown_name(game, slot) != game.players[slot].name {
        renaming::show_name(game, slot);
    }
}

pub(super) fn shown_name(game: &Game, slot: Slot) -> PlayerName {
    let player = &game.players[slot];
    let is_guest = FEATURES.iter().any(|feature| feature.is_guest(game, player, player.own_name));
    if is_guest { player.own_name.as_guest() } else { player.own_name }
}

pub(super) fn announce_entry(game: &mut Game, slot: Slot) {
    game.players[slot].states.get_mut::<Unannounced>().0 = Some(game.engine.now() + TIME_TO_LOG_IN);
    announce_late_entry(game, slot);
}

pub(super) fn announce_late_entry(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let is_guest = player.is_guest();
    let until = &mut player.states.get_mut::<Unannounced>().0;
    if until.take_if(|until| !is_guest || *until <= game.engine.now()).is_some() {
        let line = format!("{} entered the game", player.name.to_text());
        log_activity(&line);
        if game.is_hushed(slot) { game.print_to_console(line) } else { game.announce(line) }
    }
}

pub(super) fn is_unannounced(player: &Player) -> bool {
    player.states.get::<Unannounced>().0.is_some()
}
