//! A run, from the first key press to its announcement.

mod announce;
mod frame_rate;
mod lag;
mod records;
mod timer;

pub use frame_rate::FrameRate;
use jump_ffi::{Buttons, Cvar, Slot, UserCmd};
use jump_runs::{Run, RunId, Team, Timestamp, Unranked};
use jump_sql::finish::Finish;
pub use records::{PersonalBest, Records, TopTimes, reload_records};
use timer::Timing;
pub use timer::{Moment, Timer};

use crate::FEATURES;
use crate::game::Game;
use crate::player::{self, Mode};

crate::game::states! {
    OnGame is GameStates.run {
        top_times: records::TopTimes => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.run {
        practice_finishes: announce::PracticeFinishes => Forever,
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
    conclude(game, slot);
    let moment = now(game);
    let player = &mut game.players[slot];
    player.timer.start(player.input.msec, moment);
    FEATURES.iter().for_each(|feature| feature.run_started(game, slot));
}

/// Stops a player's timer at the finish. False if it was not running.
///
/// The run is saved once the command, or the frame, is over.
pub fn finish(game: &mut Game, slot: Slot) -> bool {
    let moment = now(game);
    game.players[slot].timer.finish(moment)
}

/// Why a run would stay off the boards, given what its timer holds against it.
pub fn why_unranked(game: &Game, team: Team, by_timer: Option<Unranked>) -> Option<Unranked> {
    let cheats = game.engine.builtin_cvar("cheats").map(Cvar::number).is_some_and(|cheats| cheats != 0.0);
    match team {
        Team::Easy => Some(Unranked::Practice),
        Team::Hard => by_timer.or(cheats.then_some(Unranked::Cheats)),
    }
}

/// Saves a player's run, if it has just finished.
pub(crate) fn conclude(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    if let (Some(team), Some(timing)) = (player.team, player.timer.take_result()) {
        save(game, slot, team, timing);
    }
}

fn save(game: &mut Game, slot: Slot, team: Team, timing: Timing) {
    let unranked = why_unranked(game, team, timing.unranked);
    let player = &game.players[slot];
    let (time, clock) = timing.ranked(team);
    let mut finish = Finish::from(Run {
        id: RunId::random(),
        player: player.name,
        map: game.level.name.clone(),
        fingerprint: Some(game.level.map.fingerprint),
        team,
        command_time: Some(timing.command),
        wall_time: timing.wall,
        time,
        clock,
        unranked,
        date: Timestamp::now(),
        splits: player.timer.splits().to_vec(),
    });
    game.notify("finishing", |feature, game| feature.finishing(game, slot, &mut finish));
    if !crate::verify::is_on(game) {
        announce::save_and_announce(game, slot, finish);
    }
}

/// A panic may have left the player's state half changed, so the attempt cannot go on.
pub(crate) fn abandon(game: &mut Game, slot: Slot) {
    game.tell(slot, "An internal error ended your attempt. It has been logged.");
    if jump_ffi::guard("a restart after a panic", || player::spawn(game, slot)).is_none() {
        let player = &mut game.players[slot];
        (player.team, player.timer, player.body.mode) = (None, Timer::default(), Mode::Flying);
    }
}
