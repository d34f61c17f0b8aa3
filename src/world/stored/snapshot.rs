//! The shared world at one moment, as a replay holds it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::things::{Thing, ThingId};
use super::{Frozen, frozen};
use crate::world::{self, snapshot, target, thing};

/// Everything about a map that has changed since it loaded, and bears on play. It fits any server that has a map of
/// the same fingerprint, and plays by the same rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(in crate::world) frame: u32,
    pub(in crate::world) seed: u64,
    /// The slot of the player that it was taken for.
    pub(in crate::world) player: u8,
    pub(in crate::world) changes: Vec<Change>,
    pub(in crate::world) shared: SharedState,
}

/// A thing's bytes, without the start and the end that they have in common with those that it loaded with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    id: ThingId,
    same_start: usize,
    same_end: usize,
    middle: Vec<u8>,
}

/// What belongs to no one thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SharedState {
    AsLoaded,
    /// Only version 1 of the rules wrote this.
    With32Bolts {
        delayed: Vec<Delayed>,
        bolts: Box<[Option<Bolt>; 32]>,
        level_flags: u8,
    },
    Changed(Shared),
}

frozen! {
    struct Shared of snapshot::Loose { delayed: Vec<Delayed>, bolts: Vec<Option<Bolt>>, level_flags: u8 };
    struct Delayed of target::Delayed { source: ThingId, along_path: bool, due: u32, activator: Option<u8> };
    struct Bolt of target::Bolt { origin: Vec3, velocity: Vec3, damage: i32, ends: u32 };
}

impl Frozen for SharedState {
    type Live = snapshot::Loose;

    fn freeze(live: &Self::Live) -> Self {
        if *live == snapshot::Loose::default() { Self::AsLoaded } else { Self::Changed(Shared::freeze(live)) }
    }

    fn thaw(&self) -> Self::Live {
        match self {
            Self::AsLoaded => snapshot::Loose::default(),
            Self::With32Bolts { delayed, bolts, level_flags } => {
                snapshot::Loose { delayed: delayed.thaw(), bolts: bolts.thaw().into(), level_flags: *level_flags }
            }
            Self::Changed(shared) => shared.thaw(),
        }
    }
}

impl Change {
    pub fn between(id: world::ThingId, loaded: &thing::Thing, now: &thing::Thing) -> Self {
        let (old, new) = (bytes_of(loaded), bytes_of(now));
        let same_start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
        let same_end = ends.take_while(|(old, new)| old == new).count();
        Self { id: ThingId::freeze(&id), same_start, same_end, middle: new[same_start..new.len() - same_end].to_vec() }
    }

    pub fn id(&self) -> world::ThingId {
        self.id.thaw()
    }

    pub fn apply(&self, loaded: &thing::Thing) -> Option<thing::Thing> {
        let old = bytes_of(loaded);
        let (start, end) = (old.get(..self.same_start)?, old.get(old.len().checked_sub(self.same_end)?..)?);
        Some(postcard::from_bytes::<Thing>(&[start, &self.middle, end].concat()).ok()?.thaw())
    }
}

pub(super) fn bytes_of(thing: &thing::Thing) -> Vec<u8> {
    postcard::to_stdvec(&Thing::freeze(thing)).expect("plain data always serializes")
}
