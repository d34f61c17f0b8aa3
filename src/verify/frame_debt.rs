//! The least that the first rules charged for server frames that passed while commands lagged.
//!
//! Without this, a replay that names those rules could have lifts rise faster for free, with more frames between its
//! commands. It does not hold the moment within a frame at which each command came, so this is a bound.

use crate::level::FRAME_US;
use crate::run::claimed_with_fraction;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FrameDebt {
    /// Whether a mover has had a part in the run.
    pub has_met_mover: bool,
    lag_us: u64,
    owed_us: u64,
}

impl FrameDebt {
    pub fn count_frame(&mut self) {
        self.lag_us += FRAME_US;
    }

    pub fn count_command(&mut self, msec: u8) {
        self.lag_us = self.lag_us.saturating_sub(claimed_with_fraction(msec));
        if self.has_met_mover {
            // One frame for where in their frames two commands fell, and one that the timer had yet to round up to.
            self.owed_us = self.owed_us.max(self.lag_us.saturating_sub(2 * FRAME_US));
        }
    }

    pub fn restart(&mut self) {
        (self.lag_us, self.owed_us) = (0, 0);
    }

    pub fn owed_ms(&self) -> u32 {
        (self.owed_us / 1000).try_into().unwrap_or(u32::MAX)
    }
}
