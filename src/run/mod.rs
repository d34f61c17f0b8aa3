//! A run, from the first key press to its announcement.

mod announce;
mod finish;
mod frame_rate;
mod lag;
mod records;
mod timer;
mod totals;

pub use announce::ALL_TIMES;
pub(crate) use finish::save_finish;
pub use finish::{finish, keep_no_times, keeps_times, why_unranked};
pub use frame_rate::FrameRate;
use jump_ffi::{Buttons, Slot, UserCmd};
pub use records::{PersonalBest, Records, TopTimes, reload_records};
pub use timer::{Moment, Timer};
pub use totals::{PlayerTotals, Totals, refresh_totals};

use crate::FEATURES;
use crate::game::Game;
use crate::player::{self, Mode};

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
    let moment = now(game);
    let player = &mut game.players[slot];
    if player.timer.is_running() {
        player.timer.count(command.msec, &player.body.movement, moment);
    } else if player.timer.is_waiting() && player.team.is_some() && player.body.mode != Mode::Dead && is_active(command)
    {
        start(game, slot);
    }
}

fn is_active(command: &UserCmd) -> bool {
    command.forward != 0 || command.side != 0 || command.up != 0 || command.buttons.contains(Buttons::ATTACK)
}

fn now(game: &Game) -> Moment {
    let wall = game.engine.now_us();
    Moment { wall, world: game.level.clock_us(wall) }
}

/// Starts a player's timer from zero with their latest command, as a start line does too.
pub fn start(game: &mut Game, slot: Slot) {
    let moment = now(game);
    let player = &mut game.players[slot];
    player.timer.start(player.input.msec, moment);
    FEATURES.iter().for_each(|feature| feature.run_started(game, slot));
}

/// A panic may have left the player's state half changed, so the attempt cannot go on.
pub(crate) fn abandon(game: &mut Game, slot: Slot) {
    game.tell(slot, "An internal error ended your attempt. It has been logged.");
    if jump_ffi::guard("a restart after a panic", || player::spawn(game, slot)).is_none() {
        let player = &mut game.players[slot];
        (player.team, player.timer, player.body.mode) = (None, Timer::default(), Mode::Flying);
    }
}
