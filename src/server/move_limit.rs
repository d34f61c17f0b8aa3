//! The bound on how many usercmds one client can make the server run.
//!
//! The engine's own, `sv_enforcetime`, passes 1.8 s of commands in each 1.6 s and silently drops the rest, so the burst
//! that follows a stall would lose input. It is turned off, and this far wider one stands in. It counts commands, which
//! are what costs time. How fast a client's clock runs is the timer's business.

use jump_ffi::{Engine, Slot};

use crate::game::Game;

/// Half a minute at 125 a second.
const AT_ONCE: u32 = 4000;
/// Twice what a client sends at 1,000 fps, its fastest.
const PER_FRAME: u32 = 200;

/// A client's commands that frames have yet to pay off.
#[derive(Default)]
pub(super) struct RecentMoves {
    count: u32,
    has_overflowed: bool,
}

/// Counts a command. False if it is beyond the bound, and is to be dropped.
pub fn admit_move(game: &mut Game, slot: Slot) -> bool {
    let player = &mut game.players[slot];
    let moves = player.states.get_mut::<RecentMoves>();
    if moves.count < AT_ONCE {
        moves.count += 1;
        return true;
    }
    if !std::mem::replace(&mut moves.has_overflowed, true) {
        log::warn!("{} sends more commands than any real client; the surplus is dropped", player.name.to_text());
    }
    false
}

pub(super) fn frame(game: &mut Game) {
    turn_off_engines_limit(&mut game.engine);
    for slot in game.players.present_slots() {
        let moves = game.players[slot].states.get_mut::<RecentMoves>();
        moves.count = moves.count.saturating_sub(PER_FRAME);
    }
}

/// In every frame, since a config can be run at any time.
fn turn_off_engines_limit(engine: &mut Engine) {
    if engine.builtin_cvar("sv_enforcetime").is_some_and(|limit| limit.number() != 0.0) {
        engine.force_cvar("sv_enforcetime", b"0");
        log::info!("sv_enforcetime is set to 0: it drops honest input, and the game has a bound of its own");
    }
}
