//! The plain structs that the game and the engine share. They hold no pointers, and every bit pattern is valid.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::constants::{Buttons, Effects, EntityEvent, MoveFlags, MoveKind, RenderFlags, ViewFlags};
use crate::units;

/// One slice of a player's input (`usercmd_t`).
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UserCmd {
    /// How long the command lasts. The client chooses it.
    pub msec: u8,
    pub buttons: Buttons,
    pub angles: [i16; 3],
    pub forward: i16,
    pub side: i16,
    pub up: i16,
    pub impulse: u8,
    pub light_level: u8,
}

/// What the client predicts from (`pmove_state_t`).
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveState {
    pub kind: MoveKind,
    /// Eighths of a unit.
    pub origin: [i16; 3],
    /// Eighths of a unit a second.
    pub velocity: [i16; 3],
    pub flags: MoveFlags,
    /// What is left of the timed flag, in steps of 8 ms.
    pub time: u8,
    pub gravity: i16,
    /// Added to a command's angles to give the view.
    pub delta_angles: [i16; 3],
}

impl MoveState {
    /// Stores a position and a velocity the way C does, so that a pad too strong for 16 bits acts as it always has.
    #[inline]
    pub fn set_motion(&mut self, origin: Vec3, velocity: Vec3) {
        self.origin = units::to_eighths(origin);
        self.velocity = units::to_eighths(velocity);
    }
}

/// What one client sees (`player_state_t`).
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerState {
    pub movement: MoveState,
    pub view_angles: Vec3,
    pub view_offset: Vec3,
    pub kick_angles: Vec3,
    pub gun_angles: Vec3,
    pub gun_offset: Vec3,
    pub gun: ModelIndex,
    pub gun_frame: i32,
    pub blend: [f32; 4],
    pub fov: f32,
    pub view_flags: ViewFlags,
    pub stats: [i16; 32],
}

/// How an entity looks to every client (`entity_state_t`).
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EntityState {
    pub(crate) number: i32,
    pub origin: Vec3,
    pub angles: Vec3,
    pub old_origin: Vec3,
    pub model: ModelIndex,
    pub model2: ModelIndex,
    pub model3: ModelIndex,
    pub model4: ModelIndex,
    pub frame: i32,
    pub skin: i32,
    pub effects: Effects,
    pub render: RenderFlags,
    pub(crate) packed_solid: i32,
    pub sound: SoundIndex,
    pub event: EntityEvent,
}

impl EntityState {
    /// The entity's number on the wire.
    pub fn number(&self) -> i32 {
        self.number
    }

    /// The bounds that clients predict against, as the engine packed them; 0 if they pass through.
    pub fn packed_solid(&self) -> i32 {
        self.packed_solid
    }

    /// Keeps clients from predicting against the entity, until its next link.
    pub fn hide_solid(&mut self) {
        self.packed_solid = 0;
    }

    /// For a client's decoder: the same state with the two fields that, on a server, only the engine sets.
    pub fn as_received(self, number: u16, packed_solid: i32) -> Self {
        Self { number: number.into(), packed_solid, ..self }
    }
}

macro_rules! asset_index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(from = "u8", into = "u8")]
        pub struct $name(pub(crate) i32);

        impl $name {
            /// Nothing; also what a full table gives.
            pub const NONE: Self = Self(0);

            /// The index on the wire.
            pub fn get(self) -> u8 {
                self.0 as u8
            }
        }

        impl From<u8> for $name {
            fn from(index: u8) -> Self {
                Self(index.into())
            }
        }

        impl From<$name> for u8 {
            fn from(index: $name) -> u8 {
                index.get()
            }
        }
    };
}

asset_index! {
    /// A model registered for the current map.
    ModelIndex
}
asset_index! {
    /// A sound registered for the current map.
    SoundIndex
}
asset_index! {
    /// A picture registered for the current map.
    ImageIndex
}

impl ModelIndex {
    /// Draws the player model, or held weapon, that the entity's `skin` selects.
    pub const PLAYER: Self = Self(255);
}
