//! The arrays that the engine reads entities and players from, and the ids that name their elements.

use std::cell::UnsafeCell;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::abi;
use crate::constants::MAX_EDICTS;

/// A player's place on the server, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub(crate) u8);

impl Slot {
    /// The slot's number.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The slot's entity, which is never freed.
    pub fn entity(self) -> EntityId {
        EntityId { index: u16::from(self.0) + 1, generation: 0 }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Names an entity until it is freed or the map changes. After that it names nothing, even if its number is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId {
    pub(crate) index: u16,
    pub(crate) generation: u32,
}

impl EntityId {
    /// The map itself.
    pub const WORLD: Self = Self { index: 0, generation: 0 };

    /// The entity's number on the wire, below [`MAX_EDICTS`].
    pub fn index(self) -> usize {
        self.index.into()
    }
}

/// The engine keeps pointers into both arrays, so they never move and are reached through raw pointers alone.
pub(crate) struct Edicts {
    edicts: Box<[UnsafeCell<abi::Edict>]>,
    clients: Box<[UnsafeCell<abi::Client>]>,
}

impl Edicts {
    pub(crate) fn new(max_clients: usize) -> Self {
        let edicts = Self {
            edicts: (0..MAX_EDICTS).map(|_| UnsafeCell::new(blank())).collect(),
            clients: (0..max_clients).map(|_| UnsafeCell::default()).collect(),
        };
        (0..MAX_EDICTS).for_each(|index| edicts.wipe(index));
        edicts
    }

    pub(crate) fn max_clients(&self) -> usize {
        self.clients.len()
    }

    #[inline]
    pub(crate) fn edict(&self, index: usize) -> *mut abi::Edict {
        assert!(index < MAX_EDICTS);
        // From the whole slice, since the engine steps from one edict to the next.
        UnsafeCell::raw_get(self.edicts.as_ptr().wrapping_add(index))
    }

    #[inline]
    pub(crate) fn client(&self, slot: Slot) -> *mut abi::Client {
        self.clients[slot.index()].get()
    }

    /// The number of the edict at `pointer`, if it is one of ours.
    #[inline]
    pub(crate) fn index_of(&self, pointer: *const abi::Edict) -> Option<usize> {
        let index = pointer.addr().checked_sub(self.edicts.as_ptr().addr())? / size_of::<abi::Edict>();
        (index < MAX_EDICTS).then_some(index)
    }

    #[inline]
    pub(crate) fn slot_at(&self, index: usize) -> Option<Slot> {
        (1..=self.max_clients()).contains(&index).then(|| Slot((index - 1) as u8))
    }

    /// Blanks an edict without unlinking it. A player's keeps its client, which status queries follow unchecked.
    pub(crate) fn wipe(&self, index: usize) {
        let mut edict = blank();
        edict.s.number = index as i32;
        edict.inuse = (index == 0).into();
        edict.client = self.slot_at(index).map_or(std::ptr::null_mut(), |slot| self.client(slot));
        // SAFETY: the pointer is in bounds, and the only references into the array borrow the `Engine`.
        unsafe { self.edict(index).write(edict) };
    }
}

fn blank() -> abi::Edict {
    // SAFETY: an edict is integers, floats and raw pointers.
    unsafe { std::mem::zeroed() }
}
