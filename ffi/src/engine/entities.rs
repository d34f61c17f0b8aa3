//! Making, placing and freeing entities. Anything asked of a stale id does nothing.

use std::ops::{Deref, DerefMut};

use glam::Vec3;

use super::Engine;
use crate::constants::{MAX_EDICTS, ServerFlags, Solid};
use crate::{Bounds, EntityId, EntityState, ModelIndex, Slot, abi};

/// A freed number rests this many frames, or clients would blend the old entity into the new.
const REST_FRAMES: u32 = 5;
/// No client has seen a map's first frames, so nothing rests in them.
const UNSEEN_FRAMES: u32 = 2;

/// What the engine does not keep about each entity number.
pub(super) struct Registry {
    entries: Box<[Entry]>,
    frame: u32,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    generation: u32,
    free_from_frame: u32,
    inline_model: Option<ModelIndex>,
}

impl Registry {
    pub(super) fn new() -> Self {
        Self { entries: vec![Entry::default(); MAX_EDICTS].into(), frame: 0 }
    }
}

/// An entity's looks, open for change. Dropping it puts back what the engine would not survive without.
pub struct StateMut<'a> {
    state: &'a mut EntityState,
    number: i32,
    brush_model: Option<ModelIndex>,
}

impl Deref for StateMut<'_> {
    type Target = EntityState;

    fn deref(&self) -> &EntityState {
        self.state
    }
}

impl DerefMut for StateMut<'_> {
    fn deref_mut(&mut self) -> &mut EntityState {
        self.state
    }
}

impl Drop for StateMut<'_> {
    fn drop(&mut self) {
        self.state.number = self.number;
        // Tracing against a brush entity without its inline model is fatal.
        self.state.model = self.brush_model.unwrap_or(self.state.model);
    }
}

impl Engine {
    /// A new entity, with the lowest free number; `None` when the engine holds no more.
    pub fn spawn(&mut self) -> Option<EntityId> {
        let index = (self.max_clients() + 1..MAX_EDICTS).find(|&index| {
            self.edict_at(index).inuse == 0 && self.registry.entries[index].free_from_frame <= self.registry.frame
        })?;
        self.edict_at_mut(index).inuse = 1;
        // SAFETY: the export table outlives the engine.
        unsafe { (*self.export).num_edicts = (*self.export).num_edicts.max(index as i32 + 1) };
        Some(self.id_at(index))
    }

    /// Removes an entity. The world, players and layered entities stay.
    pub fn free(&mut self, id: EntityId) {
        if id.index() > self.max_clients() && self.exists(id) && !self.is_layered(id) {
            self.unlink(id);
            let frame = self.registry.frame;
            self.retire(id.index(), if frame < UNSEEN_FRAMES { 0 } else { frame + REST_FRAMES });
        }
    }

    /// Removes an entity, and lets its number be used again without a rest.
    pub fn free_at_once(&mut self, id: EntityId) {
        if self.exists(id) {
            self.free(id);
            self.registry.entries[id.index()].free_from_frame = 0;
        }
    }

    /// Whether the id still names an entity.
    #[inline]
    pub fn exists(&self, id: EntityId) -> bool {
        self.registry.entries.get(id.index()).is_some_and(|entry| entry.generation == id.generation)
            && (id.index() <= self.max_clients() || self.edict_at(id.index()).inuse != 0)
    }

    /// Takes a player's entity out of the map and blanks it, with everything that the client sees.
    pub fn reset_player(&mut self, slot: Slot) {
        self.unlink(slot.entity());
        self.edicts.wipe(slot.entity().index());
        *self.player_state_mut(slot) = crate::PlayerState::default();
        self.set_eyes(slot, slot);
        self.visibility.forget_entity(slot.entity().index());
    }

    /// Blanks a player's entity and marks it as in the game, so that it can be linked.
    pub fn enter_player(&mut self, slot: Slot) {
        self.reset_player(slot);
        self.edict_at_mut(slot.entity().index()).inuse = 1;
    }

    /// How an entity looks.
    pub fn state(&self, id: EntityId) -> Option<&EntityState> {
        self.exists(id)
            .then(|| self.layers.form(id.index()).map_or_else(|| &self.edict_at(id.index()).s, |form| &form.state))
    }

    /// Changes how an entity looks. Call [`Self::link`] after moving it.
    pub fn state_mut(&mut self, id: EntityId) -> Option<StateMut<'_>> {
        self.exists(id).then(|| self.state_at_mut(id.index()))
    }

    /// How a player's body looks to others.
    pub fn body(&self, slot: Slot) -> &EntityState {
        &self.edict_at(slot.entity().index()).s
    }

    /// Changes how a player's body looks to others.
    #[inline]
    pub fn body_mut(&mut self, slot: Slot) -> StateMut<'_> {
        let index = slot.entity().index();
        StateMut { state: &mut self.edict_at_mut(index).s, number: index as i32, brush_model: None }
    }

    /// Moves a player's body and sets its box. It counts from the next link.
    #[inline]
    pub fn place_body(&mut self, slot: Slot, origin: Vec3, bounds: Bounds) {
        let edict = self.edict_at_mut(slot.entity().index());
        (edict.s.origin, edict.mins, edict.maxs) = (origin, bounds.mins, bounds.maxs);
    }

    /// Moves an entity and links it there.
    pub fn place(&mut self, id: EntityId, origin: Vec3) {
        if let Some(mut state) = self.state_mut(id) {
            state.origin = origin;
        }
        self.link(id);
    }

    /// Moves and turns an entity at once, and links it there.
    #[inline]
    pub fn pose(&mut self, id: EntityId, origin: Vec3, angles: Vec3) {
        if self.exists(id) {
            let (state, ..) = self.parts_mut(id.index());
            (state.origin, state.old_origin, state.angles) = (origin, origin, angles);
            self.link(id);
        }
    }

    /// Gives an entity inline model `*number` and its bounds, and links it. False if the map has no such model.
    pub fn set_inline_model(&mut self, id: EntityId, number: usize) -> bool {
        if id.index() <= self.max_clients() || !self.exists(id) || !(1..=self.inline_models()).contains(&number) {
            return false;
        }
        let name = crate::text::CText::<8>::new(format!("*{number}").as_bytes());
        // SAFETY: the edict is ours, and the map has that model.
        unsafe { (self.import.setmodel)(self.edicts.edict(id.index()), name.as_ptr()) };
        self.note_if_trigger(id);
        self.registry.entries[id.index()].inline_model = Some(self.edict_at(id.index()).s.model);
        true
    }

    /// An entity's box around its own origin.
    pub fn bounds(&self, id: EntityId) -> Option<Bounds> {
        self.edict(id).map(|edict| Bounds::new(edict.mins, edict.maxs))
    }

    /// An entity's box in the map as of its last link, one unit larger on every side.
    #[inline]
    pub fn linked_bounds(&self, id: EntityId) -> Option<Bounds> {
        self.edict(id).map(|edict| self.layers.reach(id.index()).unwrap_or(Bounds::new(edict.absmin, edict.absmax)))
    }

    /// Sets an entity's box around its own origin. It counts from the next link.
    pub fn set_bounds(&mut self, id: EntityId, bounds: Bounds) {
        if self.exists(id) && !self.is_layered(id) {
            let edict = self.edict_at_mut(id.index());
            (edict.mins, edict.maxs) = (bounds.mins, bounds.maxs);
        }
    }

    /// How an entity collides.
    pub fn solid(&self, id: EntityId) -> Solid {
        let solid =
            self.edict(id).map_or(0, |edict| self.layers.form(id.index()).map_or(edict.solid, |form| form.solid));
        [Solid::Trigger, Solid::Box, Solid::Brush].into_iter().find(|&kind| kind as i32 == solid).unwrap_or_default()
    }

    /// Sets how an entity collides. Traces skip a `Not` at once; all else counts from the next link.
    /// `Brush` without an inline model gives `Not`.
    pub fn set_solid(&mut self, id: EntityId, solid: Solid) {
        if !self.exists(id) {
            return;
        }
        let inline_model = self.registry.entries[id.index()].inline_model.filter(|_| solid == Solid::Brush);
        let solid = if solid == Solid::Brush && inline_model.is_none() { Solid::Not } else { solid };
        let (state, kept, _) = self.parts_mut(id.index());
        state.model = inline_model.unwrap_or(state.model);
        if std::mem::replace(kept, solid as i32) != solid as i32 {
            self.layers.note_change();
        }
        self.note_if_trigger(id);
    }

    /// How the server treats an entity.
    pub fn flags(&self, id: EntityId) -> ServerFlags {
        let flags = |edict: &abi::Edict| self.layers.form(id.index()).map_or(edict.svflags, |form| form.flags);
        ServerFlags::from_bits_retain(self.edict(id).map_or(0, flags))
    }

    /// Sets how the server treats an entity.
    pub fn set_flags(&mut self, id: EntityId, flags: ServerFlags) {
        if self.exists(id) {
            *self.parts_mut(id.index()).2 = flags.bits();
        }
    }

    /// Tells the engine where an entity is. Needed after any change of origin, bounds or solidity.
    #[inline]
    pub fn link(&mut self, id: EntityId) {
        let Some(edict) = self.edict(id).filter(|edict| id != EntityId::WORLD && edict.inuse != 0) else { return };
        if !self.layers.link(id.index(), Bounds::new(edict.mins, edict.maxs)) {
            // SAFETY: the edict is ours and in use.
            unsafe { (self.import.linkentity)(self.edicts.edict(id.index())) };
            self.note_if_trigger(id);
        }
    }

    /// Takes an entity out of collision.
    pub(crate) fn unlink(&mut self, id: EntityId) {
        if self.edict(id).is_some_and(|edict| !edict.area[0].is_null()) {
            // SAFETY: the edict is ours and linked in this map.
            unsafe { (self.import.unlinkentity)(self.edicts.edict(id.index())) };
        }
    }

    /// Counts a frame, for the numbers that rest.
    pub(crate) fn begin_frame(&mut self) {
        self.registry.frame = self.registry.frame.saturating_add(1);
    }

    /// Blanks every edict without unlinking it: the engine has rebuilt its lists and left our links dangling.
    pub(super) fn forget_entities(&mut self) {
        let players = self.max_clients();
        (0..=players).for_each(|index| self.edicts.wipe(index));
        (players + 1..MAX_EDICTS).for_each(|index| self.retire(index, 0));
        self.registry.frame = 0;
        // SAFETY: the export table outlives the engine.
        unsafe { (*self.export).num_edicts = players as i32 + 1 };
    }

    fn note_if_trigger(&mut self, id: EntityId) {
        if self.edict(id).is_some_and(|edict| edict.solid == Solid::Trigger as i32) {
            self.clearings.outdate();
        }
    }

    fn retire(&mut self, index: usize, free_from_frame: u32) {
        self.edicts.wipe(index);
        self.visibility.forget_entity(index);
        let entry = &mut self.registry.entries[index];
        *entry = Entry { generation: entry.generation.wrapping_add(1), free_from_frame, inline_model: None };
    }

    fn state_at_mut(&mut self, index: usize) -> StateMut<'_> {
        let inline_model = self.registry.entries[index].inline_model;
        let (state, solid, _) = self.parts_mut(index);
        StateMut { state, number: index as i32, brush_model: inline_model.filter(|_| *solid == Solid::Brush as i32) }
    }

    /// An entity's state, solidity and flags: its form's if it is layered.
    #[inline]
    fn parts_mut(&mut self, index: usize) -> (&mut EntityState, &mut i32, &mut i32) {
        match self.layers.form_mut(index) {
            Some(form) => (&mut form.state, &mut form.solid, &mut form.flags),
            None => {
                // SAFETY: as in `edict_at_mut`.
                let edict = unsafe { &mut *self.edicts.edict(index) };
                (&mut edict.s, &mut edict.solid, &mut edict.svflags)
            }
        }
    }

    #[inline]
    pub(super) fn id_at(&self, index: usize) -> EntityId {
        EntityId { index: index as u16, generation: self.registry.entries[index].generation }
    }

    /// The entity behind a pointer that the engine gave.
    #[inline]
    pub(super) fn id_of(&self, pointer: *const abi::Edict) -> Option<EntityId> {
        self.edicts.index_of(pointer).map(|index| self.id_at(index))
    }

    /// A pointer for the engine; null for nothing or a stale id.
    pub(super) fn pointer(&self, id: Option<EntityId>) -> *mut abi::Edict {
        id.filter(|&id| self.exists(id)).map_or(std::ptr::null_mut(), |id| self.edicts.edict(id.index()))
    }

    #[inline]
    fn edict(&self, id: EntityId) -> Option<&abi::Edict> {
        self.exists(id).then(|| self.edict_at(id.index()))
    }

    #[inline]
    pub(super) fn edict_at(&self, index: usize) -> &abi::Edict {
        // SAFETY: within our calls the engine writes to edicts only in imports that take `&mut self`.
        unsafe { &*self.edicts.edict(index) }
    }

    #[inline]
    pub(super) fn edict_at_mut(&mut self, index: usize) -> &mut abi::Edict {
        // SAFETY: as in `edict_at`, and `&mut self` rules out another reference.
        unsafe { &mut *self.edicts.edict(index) }
    }
}
