//! Spares most moves the search for triggers.

use super::Engine;
use crate::{Bounds, EntityId, Slot};

/// A running player crosses this in about a frame.
const MARGIN: f32 = 48.0;

/// For each player, a box around them that has been searched.
pub(super) struct Clearings {
    by_slot: Box<[Clearing]>,
    /// Counts the times that a trigger may have appeared or moved.
    changes: u64,
}

#[derive(Clone, Copy, Default)]
struct Clearing {
    bounds: Bounds,
    changes: u64,
    is_empty: bool,
}

impl Clearings {
    pub(super) fn new(max_clients: usize) -> Self {
        Self { by_slot: vec![Clearing::default(); max_clients].into(), changes: 1 }
    }

    pub(super) fn outdate(&mut self) {
        self.changes += 1;
    }
}

impl Engine {
    /// Whether [`Self::triggers_around`] is sure to find none.
    #[inline]
    pub fn is_in_clearing(&self, slot: Slot, bounds: Bounds) -> bool {
        let known = &self.clearings.by_slot[slot.index()];
        known.is_empty
            && known.changes == self.clearings.changes
            && known.bounds.contains(bounds)
            && self.layers.is_empty()
    }

    /// Does what [`Self::triggers_in`] does, and faster if `bounds` are near those last given for this player.
    #[inline]
    pub fn triggers_around(&mut self, slot: Slot, bounds: Bounds, found: &mut Vec<EntityId>) {
        if !self.layers.is_empty() {
            return self.triggers_in(bounds, found);
        }
        let (mut known, changes) = (self.clearings.by_slot[slot.index()], self.clearings.changes);
        if known.changes != changes || !known.bounds.contains(bounds) {
            self.triggers_in(bounds.grown(MARGIN), found);
            known = Clearing { bounds: bounds.grown(MARGIN), changes, is_empty: found.is_empty() };
            self.clearings.by_slot[slot.index()] = known;
        }
        if known.is_empty { found.clear() } else { self.triggers_in(bounds, found) }
    }
}
