//! The timer's rule. `docs/timer.md` explains it, and what it leaves possible.

use std::time::Duration;

use jump_ffi::{MoveFlags, MoveState};
use jump_runs::{Clock, RunTime, Team, Unranked};

use super::FrameRate;
use super::lag::{MoverLag, SlowMotion, whole_ms};

/// The starting command is free up to the length that 20 fps allows.
const FREE_START_MS: u8 = 50;
/// `Pmove` takes one such step off a freeze for every command, however short.
const FREEZE_STEP_MS: u8 = 8;

/// The server's two clocks at one instant, in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub wall: u64,
    /// How far movers have come.
    pub world: u64,
}

/// One attempt's clock.
#[derive(Clone, Debug, Default)]
pub struct Timer {
    phase: Phase,
    command_ms: u32,
    /// What short commands took off freezes.
    freeze_ms: u32,
    started: Moment,
    latest: Moment,
    slow_motion: SlowMotion,
    mover_lag: MoverLag,
    frame_rate: FrameRate,
    unranked: Option<Unranked>,
    splits: Vec<RunTime>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Waiting,
    Running,
    /// Over the line, and yet to be saved.
    Finishing,
    Finished,
}

/// How a run stands by each clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub command: RunTime,
    pub wall: RunTime,
    /// The command clock with all that was charged to it.
    charged: RunTime,
    /// Whether the commands fell behind the wall clock by more than jitter explains.
    ran_slow: bool,
    pub unranked: Option<Unranked>,
}

impl Timing {
    /// The time that counts, and the clock that gave it. Practice is not policed.
    pub fn ranked(&self, team: Team) -> (RunTime, Clock) {
        match team {
            Team::Hard if self.ran_slow && self.wall >= self.charged => (self.wall, Clock::Wall),
            Team::Hard if self.charged > self.command => (self.charged, Clock::Charged),
            _ => (self.command, Clock::Command),
        }
    }
}

impl Timer {
    /// Whether the player has yet to press a key.
    pub fn is_waiting(&self) -> bool {
        self.phase == Phase::Waiting
    }

    /// Whether a run is in progress.
    pub fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    /// Whether the player has crossed the finish.
    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Finishing | Phase::Finished)
    }

    /// The command clock.
    pub fn elapsed(&self) -> RunTime {
        RunTime::from_ms(self.command_ms)
    }

    /// The timer at each checkpoint so far.
    pub fn splits(&self) -> &[RunTime] {
        &self.splits
    }

    /// Notes the time at a checkpoint.
    pub fn split(&mut self) {
        self.splits.push(self.elapsed());
    }

    /// Forgets all but the first splits, for a player who has gone back along their run.
    pub fn keep_splits(&mut self, count: usize) {
        self.splits.truncate(count);
    }

    /// Says that a mover or projectile is acting on this run, so that server frames matter to it from now on.
    /// Say so in every frame in which one carries or blocks the player, or moves because of them.
    pub fn affected_by_world(&mut self) {
        self.mover_lag.affect();
    }

    /// Says that a mover is near enough for held-back commands to gain from it, though the player is not waiting on it.
    pub fn near_mover(&mut self) {
        self.mover_lag.watch();
    }

    /// Whether server frames that pass while commands lag are charged by now.
    pub fn minds_frames(&self) -> bool {
        self.mover_lag.is_charging()
    }

    /// How much of the movers' time the next command makes up for, if it is of this length.
    pub fn covered_by(&self, msec: u8) -> Duration {
        Duration::from_micros(self.mover_lag.covered_by(msec))
    }

    /// The time that would rank if no command had lagged.
    pub fn least_time(&self) -> RunTime {
        RunTime::from_ms(self.command_ms.saturating_add(self.freeze_ms))
    }

    /// What keeps this attempt off the boards so far.
    pub fn unranked(&self) -> Option<Unranked> {
        self.unranked
    }

    /// Keeps this attempt off the boards.
    pub fn unrank(&mut self, reason: Unranked) {
        self.unranked.get_or_insert(reason);
    }

    /// Makes this a practice attempt that has come so far. With no time yet, it waits for the first key.
    pub fn resume_practice(&mut self, elapsed: RunTime, splits: &[RunTime], now_us: u64) {
        let moment = Moment { wall: now_us, ..self.latest };
        *self = Self {
            phase: if elapsed == RunTime::ZERO { Phase::Waiting } else { Phase::Running },
            command_ms: elapsed.ms(),
            started: moment,
            latest: moment,
            unranked: Some(Unranked::Practice),
            splits: splits.to_vec(),
            ..Self::default()
        };
    }

    /// Stands as after a finish, with no run to save.
    pub fn stop(&mut self) {
        self.phase = Phase::Finished;
    }

    /// Starts from zero, with a command of `msec`. What has unranked or affected the attempt still does.
    pub fn start(&mut self, msec: u8, now: Moment) {
        *self = Self {
            phase: Phase::Running,
            command_ms: msec.saturating_sub(FREE_START_MS).into(),
            started: now,
            latest: now,
            mover_lag: self.mover_lag.restarted(),
            // Or a run-up that kept touching a start line would never be judged.
            frame_rate: self.frame_rate,
            unranked: self.unranked,
            ..Self::default()
        };
    }

    /// Counts a command of `msec` that is about to move a player in `state`.
    pub fn count(&mut self, msec: u8, state: &MoveState, now: Moment) {
        self.command_ms = self.command_ms.saturating_add(msec.into());
        // A 7 ms command is ordinary at 120 fps, and a landing is too common to charge honest players for one.
        let is_short = msec < FREEZE_STEP_MS - u8::from(!state.flags.contains(MoveFlags::TIME_TELEPORT));
        if state.time > 0 && is_short {
            self.freeze_ms = self.freeze_ms.saturating_add((FREEZE_STEP_MS - msec).into());
        }
        self.frame_rate.count(msec);
        if let Some(reason) = self.frame_rate.sustained_fault() {
            self.unrank(reason);
        }
        self.pass(msec, now);
    }

    /// Stops at the finish. False if it was not running.
    pub fn finish(&mut self, now: Moment) -> bool {
        if !self.is_running() {
            return false;
        }
        // A mover can carry a player over the line while their commands are held back.
        self.pass(0, now);
        if let Some(reason) = self.frame_rate.final_fault() {
            self.unrank(reason);
        }
        self.phase = Phase::Finishing;
        true
    }

    /// How the run stands as of its latest command.
    pub fn timing(&self) -> Timing {
        let lag_ms = self.mover_lag.charged_ms().max(self.slow_motion.lasting_ms());
        Timing {
            command: self.elapsed(),
            wall: RunTime::from_ms(whole_ms(self.latest.wall.saturating_sub(self.started.wall))),
            charged: RunTime::from_ms(self.command_ms.saturating_add(self.freeze_ms).saturating_add(lag_ms)),
            ran_slow: self.slow_motion.is_evident(),
            unranked: self.unranked,
        }
    }

    /// The timing of a run that has just finished, once.
    pub(super) fn take_result(&mut self) -> Option<Timing> {
        (self.phase == Phase::Finishing).then(|| {
            self.phase = Phase::Finished;
            self.timing()
        })
    }

    fn pass(&mut self, msec: u8, now: Moment) {
        self.slow_motion.count(msec, now.wall.saturating_sub(self.latest.wall));
        self.mover_lag.count(msec, now.world.saturating_sub(self.latest.world));
        self.latest = now;
    }
}

#[cfg(test)]
mod tests;
