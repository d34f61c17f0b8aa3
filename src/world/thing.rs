//! One entity of the map, in two halves: what changes, and what does not.

use glam::Vec3;
use jump_ffi::{Bounds, EntityId, Solid, SoundIndex};
use jump_mapfile::Class;

use super::fall::{Fall, Footing};
use super::kind::Kind;

/// Names a thing for as long as the map runs. Maps with one fingerprint give the same ids to all that bears on play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ThingId(pub u16);

impl ThingId {
    /// The worldspawn.
    pub const MAP: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// The half that changes. It holds nothing of the engine's, so it means the same on any server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thing {
    pub kind: Kind,
    pub origin: Vec3,
    pub angles: Vec3,
    pub presence: Presence,
    /// The frame in which it next acts by itself.
    pub due: Option<u32>,
    /// The player who last set it off.
    pub activator: Activator,
    /// What it can still take, while it can be damaged.
    pub health: Option<i32>,
    /// Set if gravity pulls on it.
    pub fall: Option<Fall>,
}

/// The slot number of the player behind a chain of events, if there is one.
pub(super) type Activator = Option<u8>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Present,
    /// Neither seen nor touched, but it can be used.
    Hidden,
    /// Gone. It keeps its entity, so that a snapshot can bring it back.
    Removed,
}

impl Thing {
    /// The other things that it names.
    pub fn references(&self) -> impl Iterator<Item = ThingId> + use<> {
        let corners = if let Kind::Train(train) = self.kind { train.corners() } else { [None; 2] };
        let below = if let Some(Fall { footing: Footing::Thing(id), .. }) = self.fall { Some(id) } else { None };
        corners.into_iter().chain([below]).flatten()
    }
}

/// The half that is fixed when the map loads.
#[derive(Clone, Debug, Default)]
pub(super) struct Fixture {
    pub class: Option<Class>,
    /// Only things that are seen, heard or touched take one of the engine's entities.
    pub entity: Option<EntityId>,
    /// How it collides while present.
    pub solid: Solid,
    /// Whether clients get it while present.
    pub is_sent: bool,
    /// Its box around its origin.
    pub bounds: Bounds,
    /// Its spawn flags.
    pub flags: u32,
    pub is_named: bool,
    pub target: Option<Name>,
    pub kill_target: Option<Name>,
    pub path_target: Option<Name>,
    /// Frames between being set off and firing.
    pub delay: Option<u32>,
    /// The item that opens it.
    pub key: Option<Class>,
    pub message: Option<Box<[u8]>>,
    /// The movers that it moves with; the first leads.
    pub team: Option<Name>,
    pub sounds: Sounds,
}

/// A list of things that share a `targetname` or a `team`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Name(pub usize);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sounds {
    /// When it acts, or starts to move.
    pub start: SoundIndex,
    pub moving: SoundIndex,
    pub stop: SoundIndex,
}
