//! Q2PRO's recorder, which writes MVDs and feeds GTV.
//!
//! It drops the names, skins and status bars that clients are each sent on their own, so it is given shared ones too.
//! Q2PRO queues those for each client, which makes them safe without our pacing.

use jump_ffi::{Cvar, Slot};

use crate::game::Game;

/// A recording can begin at any moment, and has only the status lines sent since.
const FRAMES_BETWEEN_REPEATS: u32 = 30;

/// Sets a configstring for recordings, if the server can make any. Clients keep their own values.
pub fn show_to_recorder(game: &mut Game, index: u16, value: &[u8]) {
    if is_on(game) && game.engine.configstring(index) != value {
        game.engine.set_configstring(index, value);
        game.players.present_slots().for_each(|slot| game.players[slot].output.strings.resend(index));
    }
}

pub(super) fn repeat_status_lines(game: &mut Game, slot: Slot) {
    if game.level.frame.is_multiple_of(FRAMES_BETWEEN_REPEATS) && is_on(game) {
        game.players[slot].output.strings.resend_status_lines();
    }
}

fn is_on(game: &Game) -> bool {
    game.engine.extension_cvar("sv_mvd_enable").map_or(0.0, Cvar::number) != 0.0
}
