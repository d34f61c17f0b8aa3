//! The totals of the players who are here, for the scoreboard.

use jump_ffi::Slot;
use jump_sql::stats::{GetProfile, Profile};

use crate::game::Game;

/// A player's points and maps.
#[derive(Default)]
pub struct Totals {
    /// `None` until storage has answered.
    pub profile: Option<Profile>,
    is_stale: bool,
}

/// Has everyone's totals read again, one player a frame.
pub fn refresh_totals(game: &mut Game) {
    game.players.present_slots().for_each(|slot| game.players[slot].states.get_mut::<Totals>().is_stale = true);
}

pub(super) fn forget(game: &mut Game, slot: Slot) {
    *game.players[slot].states.get_mut() = Totals { profile: None, is_stale: true };
}

pub(super) fn load_one_that_is_stale(game: &mut Game) {
    // Turns are taken, so that a stream of bests starves nobody.
    let count = game.players.present().count();
    let turn = game.players.present().nth(game.level.frame as usize % count.max(1));
    if let Some(player) = turn.filter(|player| player.states.get::<Totals>().is_stale) {
        load(game, player.slot());
    }
}

pub(super) fn load(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    player.states.get_mut::<Totals>().is_stale = false;
    let name = player.name;
    game.ask_on_map(GetProfile(name), move |game, profile| {
        if game.players[slot].name.same_player(&name) {
            game.players[slot].states.get_mut::<Totals>().profile = profile;
        }
    });
}
