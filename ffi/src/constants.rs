//! The numbers of game API 3 and protocol 34.

use bitflags::bitflags;
pub use jump_wire::{PrintLevel, cs};
use serde::{Deserialize, Serialize};

/// Entities that the protocol can number, the world and the players included.
pub const MAX_EDICTS: usize = 1024;
/// Players that the protocol can number.
pub const MAX_CLIENTS: usize = 256;

/// Declares flags that C reads in place.
macro_rules! c_flags {
    ($($(#[$doc:meta])* $name:ident: $bits:ty { $($flag:ident = $value:expr),* $(,)? })*) => {
        bitflags! {$(
            $(#[$doc])*
            #[repr(transparent)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
            pub struct $name: $bits { $(const $flag = $value;)* }
        )*}
    };
}

c_flags! {
    /// The buttons held during a command.
    Buttons: u8 { ATTACK = 1, USE = 2, ANY = 128 }

    /// What `Pmove` remembers between commands.
    MoveFlags: u8 {
        DUCKED = 1, JUMP_HELD = 2, ON_GROUND = 4, TIME_WATERJUMP = 8, TIME_LAND = 16, TIME_TELEPORT = 32,
        NO_PREDICTION = 64, TELEPORT_BIT = 128,
    }

    /// How the server treats an entity.
    ServerFlags: i32 { NO_CLIENT = 1, DEAD_MONSTER = 2, MONSTER = 4 }

    /// How a cvar behaves.
    CvarFlags: i32 { ARCHIVE = 1, USERINFO = 2, SERVERINFO = 4, NO_SET = 8, LATCH = 16 }

    /// What fills a volume, and the masks that traces use.
    Contents: i32 {
        SOLID = 1, WINDOW = 1 << 1, AUX = 1 << 2, LAVA = 1 << 3, SLIME = 1 << 4, WATER = 1 << 5, MIST = 1 << 6,
        AREA_PORTAL = 1 << 15, PLAYER_CLIP = 1 << 16, MONSTER_CLIP = 1 << 17,
        CURRENT_0 = 1 << 18, CURRENT_90 = 1 << 19, CURRENT_180 = 1 << 20, CURRENT_270 = 1 << 21,
        CURRENT_UP = 1 << 22, CURRENT_DOWN = 1 << 23, ORIGIN = 1 << 24, MONSTER = 1 << 25, DEAD_MONSTER = 1 << 26,
        DETAIL = 1 << 27, TRANSLUCENT = 1 << 28, LADDER = 1 << 29,
        MASK_ALL = -1, MASK_SOLID = 3, MASK_PLAYER_SOLID = 0x201_0003, MASK_DEAD_SOLID = 0x1_0003,
        MASK_MONSTER_SOLID = 0x202_0003, MASK_WATER = 0x38, MASK_OPAQUE = 0x19, MASK_SHOT = 0x600_0003,
    }

    /// What a face is like.
    SurfaceFlags: i32 {
        LIGHT = 1, SLICK = 2, SKY = 4, WARP = 8, TRANS33 = 16, TRANS66 = 32, FLOWING = 64, NO_DRAW = 128,
    }

    /// Trails, lights and animation that clients add to an entity.
    Effects: u32 {
        ROTATE = 1, GIB = 1 << 1, BLASTER = 1 << 3, ROCKET = 1 << 4, GRENADE = 1 << 5, HYPERBLASTER = 1 << 6,
        BFG = 1 << 7, COLOR_SHELL = 1 << 8, POWER_SCREEN = 1 << 9, ANIM01 = 1 << 10, ANIM23 = 1 << 11,
        ANIM_ALL = 1 << 12, ANIM_ALL_FAST = 1 << 13, FLIES = 1 << 14, QUAD = 1 << 15, PENT = 1 << 16,
        TELEPORTER = 1 << 17, FLAG1 = 1 << 18, FLAG2 = 1 << 19, BLUE_HYPERBLASTER = 1 << 22, TRACKER = 1 << 26,
        DOUBLE = 1 << 27, SPHERE_TRANS = 1 << 28, TAG_TRAIL = 1 << 29, HALF_DAMAGE = 1 << 30,
    }

    /// How an entity is drawn.
    RenderFlags: i32 {
        MIN_LIGHT = 1, VIEWER_MODEL = 1 << 1, WEAPON_MODEL = 1 << 2, FULL_BRIGHT = 1 << 3, DEPTH_HACK = 1 << 4,
        TRANSLUCENT = 1 << 5, FRAME_LERP = 1 << 6, BEAM = 1 << 7, GLOW = 1 << 9, SHELL_RED = 1 << 10,
        SHELL_GREEN = 1 << 11, SHELL_BLUE = 1 << 12, IR_VISIBLE = 1 << 15, SHELL_DOUBLE = 1 << 16,
        SHELL_HALF_DAMAGE = 1 << 17,
    }

    /// How a player's whole view is drawn.
    ViewFlags: i32 { UNDERWATER = 1, NO_WORLD_MODEL = 2, IR_GOGGLES = 4 }

    /// Optional engine behaviour, as in `sv_features` and `g_features`.
    Features: i32 {
        CLIENT_NUM = 1, PROPER_IN_USE = 2, MVD_SPECTATOR = 4, ALL_DISCONNECTS = 8, VARIABLE_FPS = 0x800,
        EXTRA_USERINFO = 0x1000, IPV6 = 0x2000, INDEX_OVERFLOW = 0x4000, PROTOCOL_EXTENSIONS = 0x8000,
    }
}

/// Declares a C enum as an integer with named values, since C may store any value in it.
macro_rules! c_enums {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $value:expr),* $(,)? })*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub struct $name(i32);

        impl $name {
            $(pub const $variant: Self = Self($value);)*

            /// The number that C uses.
            pub fn get(self) -> i32 {
                self.0
            }
        }

        impl From<u8> for $name {
            fn from(on_the_wire: u8) -> Self {
                Self(on_the_wire.into())
            }
        }
    )*};
}

c_enums! {
    /// How `Pmove` treats a player.
    MoveKind { NORMAL = 0, SPECTATOR = 1, DEAD = 2, GIB = 3, FREEZE = 4 }

    /// Something that happens to an entity for one frame.
    EntityEvent {
        NONE = 0, ITEM_RESPAWN = 1, FOOTSTEP = 2, FALL_SHORT = 3, FALL = 4, FALL_FAR = 5, PLAYER_TELEPORT = 6,
        OTHER_TELEPORT = 7,
    }
}

/// How an entity collides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Solid {
    #[default]
    Not = 0,
    Trigger = 1,
    Box = 2,
    /// By its inline model's brushes.
    Brush = 3,
}

/// A sound replaces the one playing on the same entity and channel, except on `Auto`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Auto = 0,
    Weapon = 1,
    Voice = 2,
    Item = 3,
}

/// Who gets a multicast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    All = 0,
    InEarshot = 1,
    InSight = 2,
}

/// The flash and sound of a shot, by its `MZ_` number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MuzzleFlash(pub u8);

impl MuzzleFlash {
    /// For one, two and three rounds in a frame.
    pub const CHAINGUN: [Self; 3] = [Self(3), Self(4), Self(5)];
}
