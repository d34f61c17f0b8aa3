//! A run, from the first key press to its announcement.

mod advice;
mod announce;
mod finish;
mod frame_rate;
mod freeze;
mod lag;
mod records;
mod timer;
mod totals;

pub use advice::frame_rate_advice;
pub use announce::ALL_TIMES;
pub(crate) use finish::save_finish;
pub use finish::{finish, keep_no_times, keeps_times, why_unranked};
pub use frame_rate::FrameRate;
use jump_ffi::{Slot, UserCmd};
use jump_runs::Rules;
pub use lag::claimed_with_fraction;
pub use records::{PersonalBest, Records, TopTimes, reload_records};
pub use timer::{Moment, Timer, has_keys};
pub use totals::{PlayerTotals, Totals, refresh_totals};

use crate::each_feature;
use crate::game::Game;
use crate::player::{self, Mode, Player};

crate::game::states! {
    OnGame is GameStates.run {
        keeps_no_times: finish::KeepsNoTimes => Forever,
        top_times: records::TopTimes => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.run {
        practice_finishes: finish::PracticeFinishes => Forever,
        totals: Totals => Map,
        personal_best: records::PersonalBest => Map,
    }
}

/// Counts a command on the player's timer, or starts the timer with it.
pub(crate) fn count(game: &mut Game, slot: Slot, command: &UserCmd) {
    let (moment, rules) = (now(game), game.level.rules);
    let Player { timer, body, team, .. } = &mut game.players[slot];
    let may_start = timer.is_waiting() && team.is_some() && body.mode != Mode::Dead;
    if timer.is_running() {
        timer.count(command, body, moment, rules);
    } else if may_start && timer.is_started_by(command, rules) {
        start(game, slot);
    }
}

/// The server's clocks at present.
pub fn now(game: &Game) -> Moment {
    let wall = game.engine.now_us();
    Moment { wall, awake: game.level.awake_us(wall) }
}

/// Starts a run again at a start line. Before the first key there is none: classic's `ClientThink` starts the clock anew
/// at that key.
pub fn cross_start_line(game: &mut Game, slot: Slot) {
    if game.players[slot].timer.is_running() || game.level.rules < Rules::V2 {
        start(game, slot);
    }
}

/// Starts a player's timer from zero with their latest command.
pub fn start(game: &mut Game, slot: Slot) {
    let moment = now(game);
    let player = &mut game.players[slot];
    player.timer.start(player.input.msec, moment);
    each_feature(|feature| feature.run_started(game, slot));
}

/// A panic may have left the player's state half changed, so the attempt cannot go on.
pub(crate) fn abandon(game: &mut Game, slot: Slot) {
    game.tell(slot, "An internal error ended your attempt. It has been logged.");
    if jump_ffi::guard("a restart after a panic", || player::spawn(game, slot)).is_none() {
        let player = &mut game.players[slot];
        (player.team, player.timer, player.body.mode) = (None, Timer::default(), Mode::Flying);
    }
}
