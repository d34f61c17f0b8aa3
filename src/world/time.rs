//! The world's clock counts server frames, and its dice depend on nothing but the seed and the moment.

use super::{ThingId, World};

/// Frames in a second.
pub(super) const SECOND: u32 = 10;
/// Seconds in a frame. Movers must round as they always have, which is with this as a double.
pub(super) const FRAME: f64 = 0.1;

/// The frames that pass until something set for `seconds` from now happens. As `SV_RunThink`.
pub(super) fn frames(seconds: f32) -> u32 {
    const EARLY: f64 = 0.001;
    /// Longer than any map runs, and short enough to add to a frame number.
    const NEVER: f64 = 1e9;
    ((f64::from(seconds) - EARLY) / FRAME).ceil().clamp(0.0, NEVER) as u32
}

/// The frames of a `wait` key, which means for ever if it is negative.
pub(super) fn wait_frames(seconds: f32) -> Option<u32> {
    (seconds >= 0.0).then(|| frames(seconds))
}

impl World {
    /// Random numbers for one thing in this frame. No other thing's draws can shift them.
    pub(super) fn dice(&self, id: ThingId) -> Dice {
        Dice(self.seed ^ (u64::from(self.frame) << 16 | u64::from(id.0)))
    }
}

/// SplitMix64. Stored runs replay through it, so it is spelled out: a crate may change its sequence.
#[derive(Debug, Default)]
pub(super) struct Dice(u64);

impl Dice {
    /// From -1 up to 1.
    pub fn signed(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// From 0 up to `count`, which is not 0.
    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
