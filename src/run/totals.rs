//! The totals of the players who are here, for the scoreboard.

use jump_ffi::Slot;
use jump_runs::{PlayerName, Run};
use jump_sql::finish::Saved;
use jump_sql::stats::{GetProfile, Profile};

use crate::game::{Feature, Game};

/// A player's points and maps.
#[derive(Default)]
pub struct Totals {
    /// `None` until storage has answered.
    pub profile: Option<Profile>,
    is_stale: bool,
}

/// Keeps each player's [`Totals`] current.
pub struct PlayerTotals;

impl Feature for PlayerTotals {
    fn entered(&self, game: &mut Game, slot: Slot) {
        load(game, slot);
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: PlayerName) {
        if !old_name.same_player(&game.players[slot].name) {
            forget(game, slot);
        }
    }

    fn saved(&self, game: &mut Game, slot: Option<Slot>, _: &Run, saved: &Saved) {
        if saved.is_best {
            refresh_totals(game);
            slot.into_iter().for_each(|slot| load(game, slot));
        }
    }

    fn frame(&self, game: &mut Game) {
        load_one_that_is_stale(game);
    }
}

/// Has everyone's totals read again, one player a frame.
pub fn refresh_totals(game: &mut Game) {
    game.players.present_slots().for_each(|slot| game.players[slot].states.get_mut::<Totals>().is_stale = true);
}

fn forget(game: &mut Game, slot: Slot) {
    *game.players[slot].states.get_mut() = Totals { profile: None, is_stale: true };
}

fn load_one_that_is_stale(game: &mut Game) {
    // Turns are taken, so that a stream of bests starves nobody.
    let count = game.players.present().count();
    let turn = game.players.present().nth(game.level.frame as usize % count.max(1));
    if let Some(player) = turn.filter(|player| player.states.get::<Totals>().is_stale) {
        load(game, player.slot());
    }
}

fn load(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    player.states.get_mut::<Totals>().is_stale = false;
    let name = player.name;
    game.ask_on_map(GetProfile(name), move |game, profile| {
        if game.players[slot].name.same_player(&name) {
            game.players[slot].states.get_mut::<Totals>().profile = profile;
        }
    });
}
