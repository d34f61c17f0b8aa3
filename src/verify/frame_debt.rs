//! The least that the timer must have charged for server frames that passed while commands lagged.
//!
//! Without this, a replay with more frames between its commands would have lifts rise faster for free. A replay does
//! not hold the moment within a frame at which each command came, so this is a bound and not the timer's own sum.

use std::time::Duration;

use crate::level::FRAME;
use crate::run::Timer;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FrameDebt {
    lag: Duration,
    owed: Duration,
}

impl FrameDebt {
    pub fn count_frame(&mut self) {
        self.lag += FRAME;
    }

    /// Counts a command that `timer` is about to count.
    pub fn count_command(&mut self, msec: u8, timer: &Timer) {
        self.lag = self.lag.saturating_sub(timer.covered_by(msec));
        if timer.minds_frames() {
            // One frame for where in their frames two commands fell, and one that the timer has yet to round up to.
            self.owed = self.owed.max(self.lag.saturating_sub(2 * FRAME));
        }
    }

    /// The debt to go on with after a recall to a store with this one. The two fall at any two points within frames.
    pub fn recalled(self) -> Self {
        Self { lag: self.lag.saturating_sub(FRAME), ..self }
    }

    pub fn owed_ms(&self) -> u32 {
        self.owed.as_millis().try_into().unwrap_or(u32::MAX)
    }
}
