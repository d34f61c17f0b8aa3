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

    /// What is known around a player, if it still holds for all of `bounds`.
    #[inline]
    fn around(&self, slot: Slot, bounds: Bounds) -> Option<&Clearing> {
        Some(&self.by_slot[slot.index()]).filter(|known| known.changes == self.changes && known.bounds.contains(bounds))
    }
}

impl Engine {
    /// Whether [`Self::triggers_around`] is sure to find none.
    #[inline]
    pub fn is_in_clearing(&self, slot: Slot, bounds: Bounds) -> bool {
        self.layers.is_empty() && self.clearings.around(slot, bounds).is_some_and(|known| known.is_empty)
    }

    /// Does what [`Self::triggers_in`] does, and faster if `bounds` are near those last given for this player.
    #[inline]
    pub fn triggers_around(&mut self, slot: Slot, bounds: Bounds, found: &mut Vec<EntityId>) {
        if !self.layers.is_empty() {
            return self.triggers_in(bounds, found);
        }
        if self.clearings.around(slot, bounds).is_none() {
            let (wider, changes) = (bounds.grown(MARGIN), self.clearings.changes);
            self.triggers_in(wider, found);
            self.clearings.by_slot[slot.index()] = Clearing { bounds: wider, changes, is_empty: found.is_empty() };
        }
        if self.clearings.by_slot[slot.index()].is_empty { found.clear() } else { self.triggers_in(bounds, found) }
    }
}
