//! One entity of the map, in two halves: what changes, and what does not.

use glam::Vec3;
use jump_ffi::{Bounds, EntityId, Solid, SoundIndex};
use jump_mapfile::Class;
use serde::{Deserialize, Serialize};

use super::brush::{Breakable, Wall};
use super::fall::{Fall, Footing};
use super::item::{Gift, Item};
use super::mover::{Button, Door, DoorSensor, Motion, Plat, Rotator, SecretDoor, Train};
use super::scenery::Scenery;
use super::target::{Blast, Clock, Counter, Earthquake, Gun, Laser, Timer};
use super::trigger::{Barrier, CheckpointBrush, Hurt, Pad, Switch, Teleporter};

/// Names a thing for as long as the map runs. Maps with one fingerprint give the same ids to all that bears on play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ThingId(pub u16);

impl ThingId {
    /// The worldspawn.
    pub const MAP: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// The half that changes. It holds nothing of the engine's, so it means the same on any server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Thing {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Presence {
    Present,
    /// Neither seen nor touched, but it can be used.
    Hidden,
    /// Gone. It keeps its entity, so that a snapshot can bring it back.
    Removed,
}

/// What a thing does, with the fields that it needs for that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    /// A place or a still solid.
    Inert,
    Door(Door),
    DoorSensor(DoorSensor),
    SecretDoor(SecretDoor),
    Plat(Plat),
    PlatSensor {
        plat: ThingId,
    },
    Button(Button),
    Train(Train),
    Corner {
        wait: f32,
        speed: f32,
        jumps: bool,
    },
    Elevator,
    Rotator(Rotator),
    Wall(Wall),
    Weight {
        damage: i32,
    },
    Breakable(Breakable),
    KillBox,
    Switch(Switch),
    Relay,
    Counter(Counter),
    KeyLock {
        quiet_until: u32,
    },
    Timer(Timer),
    Clock(Clock),
    LevelFlags {
        sets: u8,
    },
    LevelFlagsTest {
        needs: u32,
    },
    Blast(Blast),
    Gun(Gun),
    Laser(Laser),
    Earthquake(Earthquake),
    Spawner {
        made: ThingId,
        velocity: Vec3,
    },
    Bomb {
        damage: i32,
    },
    Pad(Pad),
    Hurt(Hurt),
    Teleporter(Teleporter),
    Barrier(Barrier),
    CheckpointBrush(CheckpointBrush),
    /// A trigger that does something for the player alone.
    Giver(Gift),
    Item(Item),
    Scenery(Scenery),
}

impl Thing {
    /// The other things that it names.
    pub fn references(&self) -> impl Iterator<Item = ThingId> + use<> {
        let corners = if let Kind::Train(train) = self.kind { train.corners() } else { [None; 2] };
        let below = if let Some(Fall { footing: Footing::Thing(id), .. }) = self.fall { Some(id) } else { None };
        corners.into_iter().chain([below]).flatten()
    }
}

impl Kind {
    /// Whether play can turn `loaded` into this. A kind whose fields change in play needs an arm here, or honest
    /// replays will not verify.
    pub fn is_later_state_of(self, loaded: Self) -> bool {
        match (self, loaded) {
            (Self::Door(now), Self::Door(then)) => now.is_later_state_of(then),
            (Self::SecretDoor(now), Self::SecretDoor(then)) => now.is_later_state_of(then),
            (Self::Plat(now), Self::Plat(then)) => now.is_later_state_of(then),
            (Self::Button(now), Self::Button(then)) => now.is_later_state_of(then),
            (Self::Train(now), Self::Train(then)) => now.is_later_state_of(then),
            (Self::Rotator(now), Self::Rotator(then)) => now.is_later_state_of(then),
            (Self::Counter(now), Self::Counter(then)) => now.is_later_state_of(then),
            (Self::Timer(now), Self::Timer(then)) => now.is_later_state_of(then),
            (Self::Clock(now), Self::Clock(then)) => now.is_later_state_of(then),
            (Self::Laser(now), Self::Laser(then)) => now.is_later_state_of(then),
            (Self::Earthquake(now), Self::Earthquake(then)) => now.is_later_state_of(then),
            (Self::Item(now), Self::Item(then)) => now.is_later_state_of(then),
            (Self::DoorSensor(now), Self::DoorSensor(then)) => now.door == then.door,
            (Self::Inert, Self::Wall(_)) | (Self::Inert | Self::KeyLock { .. }, Self::KeyLock { .. }) => true,
            _ => self == loaded,
        }
    }

    pub fn is_moving(&self) -> bool {
        let mut copy = *self;
        copy.motion().is_some_and(|motion| motion.is_moving())
    }

    /// Whether it can ever take a turn in a frame.
    pub fn can_act(&self) -> bool {
        use Kind::*;
        !matches!(
            self,
            Inert
                | DoorSensor(_)
                | PlatSensor { .. }
                | Corner { .. }
                | Relay
                | Pad(_)
                | Teleporter(_)
                | Barrier(_)
                | Giver(_)
                | Scenery(_)
        )
    }

    /// How it is moving, if it is a mover.
    pub fn motion(&mut self) -> Option<&mut Motion> {
        match self {
            Self::Door(Door { motion, .. })
            | Self::SecretDoor(SecretDoor { motion, .. })
            | Self::Plat(Plat { motion, .. })
            | Self::Button(Button { motion, .. })
            | Self::Train(Train { motion, .. })
            | Self::Rotator(Rotator { motion, .. }) => Some(motion),
            _ => None,
        }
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

/// The `$variant` of thing `$id`, or a return from the function if it is another kind.
macro_rules! kind {
    ($scene:expr, $id:expr, $variant:ident) => {
        match &mut $scene.world.things[$id.index()].kind {
            $crate::world::thing::Kind::$variant(kind) => kind,
            _ => return Default::default(),
        }
    };
}
pub(super) use kind;
