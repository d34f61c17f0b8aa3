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

/// That a player's name belongs to an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub owner: PlayerName,
    /// Whether the player is logged in as the owner.
    pub is_theirs: bool,
}

impl Player {
    /// Whether their name is somebody else's.
    pub fn is_guest(&self) -> bool {
        self.claim.is_some_and(|claim| !claim.is_theirs)
    }

    /// The same, once their client has had its time to show a login.
    pub fn is_known_guest(&self) -> bool {
        self.is_guest() && self.is_present() && !is_unannounced(self)
    }

    /// The name that their runs bear. A look-alike of a claimed name stands for that name, as it does on the service.
    pub fn run_name(&self) -> PlayerName {
        self.claim.map(|claim| claim.owner).filter(|owner| !owner.same_player(&self.own_name)).unwrap_or(self.own_name)
    }
}

/// Marks or unmarks a player, after a change in who owns their name or in whom they are logged in as.
pub fn review_guest(game: &mut Game, slot: Slot) {
    if game.players[slot].is_connected() && identify(game, slot) != game.players[slot].name {
        renaming::show_name(game, slot);
    }
}

/// Notes whose a player's name is, and returns the name that they are to be shown under.
pub(super) fn identify(game: &mut Game, slot: Slot) -> PlayerName {
    let claim = FEATURES.iter().find_map(|feature| feature.claim_on(game, &game.players[slot]));
    let player = &mut game.players[slot];
    player.claim = claim;
    if player.is_guest() { player.run_name().as_guest() } else { player.run_name() }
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
