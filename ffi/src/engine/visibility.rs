//! Entities that only some clients get. Q2PRO asks for each pair; other engines send everything to everyone.

use super::Engine;
use crate::constants::{MAX_CLIENTS, MAX_EDICTS};
use crate::{EntityId, Slot};

/// A set of clients.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewers([u64; MAX_CLIENTS / 64]);

impl Viewers {
    pub const ALL: Self = Self([u64::MAX; MAX_CLIENTS / 64]);
    pub(crate) const NONE: Self = Self([0; MAX_CLIENTS / 64]);

    /// One client.
    pub fn only(slot: Slot) -> Self {
        Self::NONE.with(slot, true)
    }

    /// This set, with or without one client.
    pub fn with(mut self, slot: Slot, included: bool) -> Self {
        let (word, bit) = (&mut self.0[slot.index() / 64], 1 << (slot.index() % 64));
        *word = if included { *word | bit } else { *word & !bit };
        self
    }

    /// Whether the client is in the set.
    pub fn contains(&self, slot: Slot) -> bool {
        self.0[slot.index() / 64] & (1 << (slot.index() % 64)) != 0
    }
}

pub(super) struct Visibility(Box<[Viewers]>);

impl Visibility {
    pub(super) fn new() -> Self {
        Self(vec![Viewers::ALL; MAX_EDICTS].into())
    }

    pub(super) fn forget_entity(&mut self, index: usize) {
        self.0[index] = Viewers::ALL;
    }
}

impl Engine {
    /// Whether [`Self::show_to`] and [`Self::show_layer`] have any effect on this engine.
    pub fn has_private_entities(&self) -> bool {
        self.extensions.filters_entities
    }

    /// Sends an entity to these clients alone, where the engine allows it.
    pub fn show_to(&mut self, id: EntityId, viewers: Viewers) {
        if self.exists(id) {
            self.visibility.0[id.index()] = viewers;
        }
    }

    /// The clients that an entity is meant for.
    pub fn viewers(&self, id: EntityId) -> Viewers {
        if self.exists(id) { self.visibility.0[id.index()] } else { Viewers::NONE }
    }

    pub(crate) fn is_visible(&self, viewer: usize, entity: usize) -> bool {
        let is_meant = self.edicts.slot_at(viewer).is_none_or(|slot| self.visibility.0[entity].contains(slot));
        viewer == entity || (is_meant && self.is_in_viewed_layer(viewer, entity))
    }
}
