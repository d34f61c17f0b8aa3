//! How far a run's commands have fallen behind the server.
//!
//! Lag grows by the time that passed less the time that a command claims, and never goes below zero. So jitter cannot
//! add up, and running ahead, or behaving for a long time, saves up nothing.
//!
//! Times here are microseconds: every command passes through, and `Duration` costs several times as much.

use crate::level::FRAME_US;

const MS: u64 = 1000;

/// More lag than this is not ordinary jitter.
const JITTER: u64 = 200 * MS;
/// Lag that is still there after this much play is slow motion. A stall's is gone with the burst that ends it.
const LASTING: u64 = 500 * MS;
/// A gap between two commands counts as this much play at most.
const LONGEST_STEP: u64 = 100 * MS;
/// How long after a mover's last word the player is taken to be waiting on it.
const WAITING: u64 = 300 * MS;
/// Q2PRO at a low `cl_maxpackets` sends a frame's commands at once, so with jitter each packet's first can be this late.
const LONG_PACKET: u64 = 130 * MS;

fn claimed(msec: u8) -> u64 {
    u64::from(msec) * MS
}

/// Yamagi's client drops the fraction of each `msec`, so a command may have lasted up to 1 ms longer than it says.
/// Short commands get less, or sending many would buy time.
fn claimed_with_fraction(msec: u8) -> u64 {
    claimed(msec) + 125 * u64::from(msec.min(8))
}

pub(super) fn whole_ms(microseconds: u64) -> u32 {
    (microseconds / MS).try_into().unwrap_or(u32::MAX)
}

/// Lag behind the wall clock.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SlowMotion {
    lag: u64,
    /// How much of this stretch of play has passed, and the least lag in it.
    stretch: u64,
    least: u64,
    lasting: u64,
}

impl SlowMotion {
    pub(super) fn count(&mut self, msec: u8, passed: u64) {
        self.lag = (self.lag + passed).saturating_sub(claimed_with_fraction(msec));
        self.least = self.least.min(self.lag);
        self.stretch += passed.min(LONGEST_STEP);
        if self.stretch >= LASTING {
            self.lasting = self.lasting.max(self.least);
            (self.stretch, self.least) = (0, self.lag);
        }
    }

    /// Whether the clocks disagree now, or have done so for a whole stretch.
    pub(super) fn is_evident(&self) -> bool {
        self.lag.max(self.lasting) > JITTER
    }

    /// The most lag that lasted, if it was beyond jitter. Catching up later does not give it back.
    pub(super) fn lasting_ms(&self) -> u32 {
        if self.lasting > JITTER { whole_ms(self.lasting) } else { 0 }
    }
}

/// Lag behind the server's frames, which is time that doors and lifts gave the player for free.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MoverLag {
    lag: u64,
    /// `None` until a mover or projectile has affected the run.
    waiting_left: Option<u64>,
    charged: u64,
    /// What long packets have been charged during this wait.
    paid: u64,
}

impl MoverLag {
    pub(super) fn affect(&mut self) {
        self.waiting_left = Some(WAITING);
    }

    pub(super) fn watch(&mut self) {
        self.waiting_left.get_or_insert(0);
    }

    pub(super) fn restarted(&self) -> Self {
        Self { waiting_left: self.waiting_left, ..Self::default() }
    }

    /// Goes back to an `earlier` state. A mover that has affected the run since still counts as having done so.
    pub(super) fn back_to(&self, earlier: &Self) -> Self {
        Self { waiting_left: earlier.waiting_left.or(self.waiting_left), ..*earlier }
    }

    pub(super) fn is_charging(&self) -> bool {
        self.waiting_left.is_some()
    }

    /// While a player waits on a mover, even a dropped fraction is time saved.
    pub(super) fn covered_by(&self, msec: u8) -> u64 {
        let waiting = self.waiting_left.is_some_and(|left| left > 0);
        if waiting { claimed(msec) } else { claimed_with_fraction(msec) }
    }

    pub(super) fn count(&mut self, msec: u8, passed: u64) {
        self.lag = (self.lag + passed).saturating_sub(self.covered_by(msec));
        let Some(left) = self.waiting_left else { return };
        self.waiting_left = Some(left.saturating_sub(claimed(msec)));
        if self.lag >= LONG_PACKET {
            self.charged += self.lag / FRAME_US * FRAME_US - std::mem::take(&mut self.paid);
            self.lag %= FRAME_US;
        } else if left > 0 {
            // The lag comes again with every packet, but a wait is shortened by it only once.
            let unpaid = self.lag.saturating_sub(FRAME_US + self.paid);
            (self.charged, self.paid) = (self.charged + unpaid, self.paid + unpaid);
        } else {
            self.paid = self.paid.min(self.lag.saturating_sub(FRAME_US));
        }
    }

    pub(super) fn charged_ms(&self) -> u32 {
        whole_ms(self.charged)
    }
}
