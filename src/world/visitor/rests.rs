//! The things that ignore a player for a while.

use crate::world::ThingId;

/// Each with its frames left. They are on the heap, since `rewind` keeps 600 copies and most are empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rests(pub(in crate::world) Vec<(ThingId, u32)>);

impl Rests {
    /// One more ends the oldest.
    pub const MOST: usize = 32;

    /// Makes sure that no command allocates for one.
    pub fn make_room(&mut self) {
        self.0.reserve_exact(Self::MOST - self.0.len());
    }

    pub(super) fn things(&self) -> impl Iterator<Item = ThingId> {
        self.0.iter().map(|&(thing, _)| thing)
    }

    pub(super) fn frames_left(&self, thing: ThingId) -> u32 {
        self.0.iter().find(|rest| rest.0 == thing).map_or(0, |&(_, frames)| frames.max(1))
    }

    pub(super) fn begin(&mut self, thing: ThingId, frames: u32) {
        if self.0.len() == Self::MOST {
            self.0.remove(0);
        }
        self.0.push((thing, frames));
    }

    pub(super) fn pass_frame(&mut self) {
        self.0.retain_mut(|(_, left)| {
            *left = left.saturating_sub(1);
            *left > 0
        });
    }
}
