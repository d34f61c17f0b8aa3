//! How far a run's commands have fallen behind the server's clock.
//!
//! Lag grows by the time that passed less the time that a command claims, and never goes below zero. So jitter cannot
//! add up, and running ahead, or behaving for a long time, saves up nothing.
//!
//! Times here are microseconds: every command passes through, and `Duration` costs several times as much.

const MS: u64 = 1000;
/// More lag than this is not ordinary jitter.
const JITTER: u64 = 200 * MS;
/// Lag that is still there after this much play has lasted. A stall's is gone with the burst that ends it.
const STRETCH: u64 = 500 * MS;
/// A gap between two commands counts as this much play at most.
const LONGEST_STEP: u64 = 100 * MS;

/// Yamagi's client drops the fraction of each `msec`, so a command may have lasted up to 1 ms longer than it says.
/// Short commands get less, or sending many would buy time.
pub fn claimed_with_fraction(msec: u8) -> u64 {
    u64::from(msec) * MS + 125 * u64::from(msec.min(8))
}

pub(super) fn whole_ms(microseconds: u64) -> u32 {
    (microseconds / MS).try_into().unwrap_or(u32::MAX)
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lag {
    now: u64,
    /// How much of this stretch of play has passed, the least lag in it, and the same of the one before.
    stretch: u64,
    least: u64,
    least_before: u64,
    lasting: u64,
    /// How many stretches there have been, and in how many of them the lag grew.
    stretches: u32,
    slow_stretches: u32,
}

impl Lag {
    pub(super) fn count(&mut self, msec: u8, passed: u64) {
        self.now = (self.now + passed).saturating_sub(claimed_with_fraction(msec));
        self.least = self.least.min(self.now);
        self.stretch += passed.min(LONGEST_STEP);
        if self.stretch >= STRETCH {
            self.lasting = self.lasting.max(self.least);
            self.stretches += 1;
            self.slow_stretches += u32::from(self.least > self.least_before);
            (self.stretch, self.least_before, self.least) = (0, self.least, self.now);
        }
    }

    /// Forgets lag that has not lasted yet, since the burst that ends its stall may be on its way.
    pub(super) fn forgive_latest(&mut self) {
        self.now = 0;
    }

    /// Whether the commands fell behind for most of the run. An outage sets them back only once.
    pub(super) fn is_slow_motion(&self) -> bool {
        self.lost_ms() > 0 && self.slow_stretches >= 3 && 2 * self.slow_stretches > self.stretches
    }

    /// The lag that lasted or is still there, if it is beyond jitter. Catching up later does not give it back.
    pub(super) fn lost_ms(&self) -> u32 {
        Some(self.lasting.max(self.now)).filter(|&lag| lag > JITTER).map_or(0, whole_ms)
    }
}
