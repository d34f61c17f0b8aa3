//! The timer's rule. `docs/timer.md` explains it, and what it leaves possible.

use jump_ffi::{Buttons, UserCmd};
use jump_runs::replay::FREE_START_MS;
use jump_runs::{Clock, Rules, RunTime, Team, Unranked};

use super::frame_rate::{FrameRate, is_idle};
use super::freeze::Freezes;
use super::lag::{Lag, whole_ms};
use crate::player::Body;

/// The server's two clocks at one instant, in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub wall: u64,
    /// The same without the times in which the server stood still.
    pub awake: u64,
}

/// One attempt's clock.
#[derive(Clone, Debug, Default)]
pub struct Timer {
    phase: Phase,
    attack: Attack,
    command_ms: u32,
    /// How many commands have come since the start, and the number of the last that a recall has not taken back.
    commands: u32,
    last_kept: u32,
    recalls: u32,
    freezes: Freezes,
    started: Moment,
    latest: Moment,
    lag: Lag,
    /// What shared movers have spared the player in waiting.
    spared_ms: u32,
    frame_rate: FrameRate,
    /// Whether the latest command touched something that hurts once a command at most.
    is_in_hazard: bool,
    unranked: Option<Unranked>,
    /// The rate that unranked the run, if one did.
    faulty_fps: Option<u32>,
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

/// The attack button before the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Attack {
    #[default]
    Up,
    HeldThroughKill,
    /// A command had attack alone, so the next one starts the clock.
    Pressed,
}

/// How a run stands by each clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub command: RunTime,
    pub wall: RunTime,
    /// The command clock with all that was charged to it.
    charged: RunTime,
    /// Whether the commands fell behind the wall clock for most of the run.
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

/// Whether a command has movement or attack.
pub fn has_keys(command: &UserCmd) -> bool {
    has_movement(command) || command.buttons.contains(Buttons::ATTACK)
}

fn has_movement(command: &UserCmd) -> bool {
    command.forward != 0 || command.side != 0 || command.up != 0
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

    /// Charges a wait that a shared mover spared the player, since it moved on while their commands lagged.
    pub fn charge_wait(&mut self, ms: u32) {
        self.spared_ms = self.spared_ms.saturating_add(ms);
    }

    /// Says that the player is in a trigger that hurts, where a long command is spared blows.
    pub fn in_hazard(&mut self) {
        self.is_in_hazard = true;
    }

    /// The least time that the run can rank with, whatever the wall clock says.
    pub fn least_time(&self) -> RunTime {
        // Less than a frame is within the jitter of an honest link.
        self.charged_with(if self.spared_ms < 100 { 0 } else { self.spared_ms })
    }

    fn charged_with(&self, lag_ms: u32) -> RunTime {
        RunTime::from_ms(self.command_ms.saturating_add(self.freezes.charged_ms()).saturating_add(lag_ms))
    }

    /// What keeps this attempt off the boards so far.
    pub fn unranked(&self) -> Option<Unranked> {
        self.unranked
    }

    /// The measured frame rate that keeps this attempt off the boards, if one does.
    pub fn faulty_fps(&self) -> Option<u32> {
        self.faulty_fps
    }

    /// How many times the clock has been put back.
    pub fn recalls(&self) -> u32 {
        self.recalls
    }

    /// The clock to keep with a store. It has the lag since the latest command.
    pub fn stored(&self, now: Moment) -> Self {
        let mut stored = self.clone();
        stored.pass(0, now);
        stored
    }

    /// Puts a running clock back to what it was at a store, with all that it had measured by then. Returns the number of
    /// the command that the run now goes on from, where the starting one is 0.
    pub fn go_back_to(&mut self, stored: &Self, now: Moment) -> u32 {
        let wall = now.wall.saturating_sub(stored.latest.wall.saturating_sub(stored.started.wall));
        *self = Self {
            commands: self.commands,
            recalls: self.recalls.saturating_add(1),
            started: Moment { wall, ..stored.started },
            latest: now,

            unranked: self.unranked,
            faulty_fps: self.faulty_fps,
            ..stored.clone()
        };
        self.last_kept
    }

    /// Makes this a practice attempt that has come so far. With no time yet, it waits for the first key.
    pub fn resume_practice(&mut self, elapsed: RunTime, splits: &[RunTime], moment: Moment) {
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

    /// Says that attack was down when `kill` began this attempt.
    pub fn hold_attack(&mut self) {
        self.attack = Attack::HeldThroughKill;
    }

    /// Takes a command while the clock waits. True if the clock starts with it.
    ///
    /// Classic's `ClientThink` goes by this command's movement, but by the buttons of the one before.
    pub fn is_started_by(&mut self, command: &UserCmd, rules: Rules) -> bool {
        let attacks = command.buttons.contains(Buttons::ATTACK);
        if self.attack == Attack::Pressed || has_movement(command) {
            return true;
        }
        if attacks && (rules < Rules::V2 || self.attack == Attack::HeldThroughKill) {
            return true;
        }
        self.attack = if attacks { Attack::Pressed } else { Attack::Up };
        false
    }

    /// Starts from zero, with a command of `msec`. What has unranked the attempt still does.
    pub fn start(&mut self, msec: u8, now: Moment) {
        *self = Self {
            phase: Phase::Running,
            command_ms: msec.saturating_sub(FREE_START_MS).into(),
            started: now,
            latest: now,
            // Or a run-up that kept touching a start line would never be judged.
            frame_rate: self.frame_rate,
            unranked: self.unranked,
            faulty_fps: self.faulty_fps,
            ..Self::default()
        };
    }

    /// Counts a command that is about to move `body`.
    #[inline]
    pub fn count(&mut self, command: &UserCmd, body: &Body, now: Moment, rules: Rules) {
        /// A minimised client's commands come once a frame, give or take, and so miss no blows.
        const LONGEST_IN_HAZARD_MS: u8 = 110;
        let msec = command.msec;
        self.command_ms = self.command_ms.saturating_add(msec.into());
        self.commands = self.commands.saturating_add(1);
        self.last_kept = self.commands;
        self.freezes.count(msec, &body.movement, rules);
        let is_spared_blows = std::mem::take(&mut self.is_in_hazard) && msec > LONGEST_IN_HAZARD_MS;
        if rules >= Rules::V2 && is_idle(command, body) && !is_spared_blows {
            self.frame_rate.count_idle(msec);
        } else {
            self.frame_rate.count(msec);
        }
        self.judge_rate(self.frame_rate.sustained_fault());
        self.pass(msec, now);
    }

    /// Stops at the finish. False if it was not running.
    pub fn finish(&mut self, now: Moment) -> bool {
        if !self.is_running() {
            return false;
        }
        // A mover can carry a player over the line while their commands are held back.
        self.pass(0, now);
        self.judge_rate(self.frame_rate.final_fault());
        self.phase = Phase::Finishing;
        true
    }

    /// Forgets lag that came just before the finish.
    pub(super) fn forgive_latest_lag(&mut self) {
        self.lag.forgive_latest();
    }

    /// How the run stands as of its latest command.
    pub fn timing(&self) -> Timing {
        Timing {
            command: self.elapsed(),
            wall: RunTime::from_ms(whole_ms(self.latest.wall.saturating_sub(self.started.wall))),
            // The lag that spared a wait is the lag that was lost, so only the greater counts.
            charged: self.least_time().max(self.charged_with(self.lag.lost_ms())),
            ran_slow: self.lag.is_slow_motion(),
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

    fn judge_rate(&mut self, fault: Option<Unranked>) {
        if fault.is_some() && self.unranked.is_none() {
            (self.unranked, self.faulty_fps) = (fault, Some(self.frame_rate.judged_fps()));
        }
    }

    fn pass(&mut self, msec: u8, now: Moment) {
        self.lag.count(msec, now.awake.saturating_sub(self.latest.awake));
        self.latest = now;
    }
}

#[cfg(test)]
mod tests;
