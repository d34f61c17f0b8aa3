//! What a player has gained in a run.

use arrayvec::ArrayVec;
use jump_runs::RunTime;

use crate::world::ThingId;

/// Checkpoints, laps and the like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gains {
    /// A bit for each box id, then for each class of key.
    pub checkpoints: u128,
    pub lap_checkpoints: u64,
    pub laps: u16,
    pub has_quad: bool,
    /// The timer when the latest lap ended.
    pub lap_began: RunTime,
    pub side: Side,
    /// Whether the player carries the other side's flag.
    pub has_flag: bool,
    /// One pickup of each class taken, for locks that ask for an item.
    pub items: ArrayVec<ThingId, 16>,
    /// What multiplies the map's gravity: from now on, and for the next command.
    pub lasting_gravity: Option<f32>,
    pub passing_gravity: Option<f32>,
}

/// Whose spawn points a player starts at, and on a flag map, which flag is theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    Red,
    #[default]
    Blue,
}

impl Gains {
    /// How many checkpoints are held.
    pub fn checkpoints(&self) -> i32 {
        self.checkpoints.count_ones().cast_signed()
    }

    /// What the map's `gravity` comes to for the command about to run.
    pub(in crate::world) fn take_gravity(&mut self, gravity: f32) -> f32 {
        gravity * self.passing_gravity.take().unwrap_or(1.0) * self.lasting_gravity.unwrap_or(1.0)
    }

    pub(in crate::world) fn holds(&self, id: i32) -> bool {
        u32::try_from(id).ok().and_then(|id| self.checkpoints.checked_shr(id)).is_some_and(|bits| bits & 1 == 1)
    }

    pub(in crate::world) fn lap_checkpoints(&self) -> i32 {
        self.lap_checkpoints.count_ones().cast_signed()
    }

    pub(in crate::world) fn clear_course(&mut self) {
        (self.checkpoints, self.lap_checkpoints, self.laps, self.has_quad) = (0, 0, 0, false);
        self.lap_began = RunTime::ZERO;
    }
}
