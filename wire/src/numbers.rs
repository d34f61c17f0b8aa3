//! What the bytes of a server's messages stand for.

/// The protocol that every Quake 2 client speaks.
pub const PROTOCOL: i32 = 34;
/// The largest packet.
pub const MAX_PACKET: usize = 1400;

/// The first byte of each server message.
pub mod svc {
    pub const MUZZLE_FLASH: u8 = 1;
    pub const MONSTER_FLASH: u8 = 2;
    pub const TEMP_ENTITY: u8 = 3;
    pub const LAYOUT: u8 = 4;
    pub const INVENTORY: u8 = 5;
    pub const NOP: u8 = 6;
    pub const DISCONNECT: u8 = 7;
    pub const RECONNECT: u8 = 8;
    pub const SOUND: u8 = 9;
    pub const PRINT: u8 = 10;
    pub const STUFFTEXT: u8 = 11;
    pub const SERVER_DATA: u8 = 12;
    pub const CONFIGSTRING: u8 = 13;
    pub const BASELINE: u8 = 14;
    pub const CENTERPRINT: u8 = 15;
    pub const DOWNLOAD: u8 = 16;
    pub const PLAYER_STATE: u8 = 17;
    pub const ENTITIES: u8 = 18;
    pub const FRAME: u8 = 20;
}

/// Configstring indices.
pub mod cs {
    pub const NAME: u16 = 0;
    pub const CD_TRACK: u16 = 1;
    pub const SKY: u16 = 2;
    pub const SKY_AXIS: u16 = 3;
    pub const SKY_ROTATE: u16 = 4;
    pub const STATUS_BAR: u16 = 5;
    pub const MAX_CLIENTS: u16 = 30;
    pub const MAP_CHECKSUM: u16 = 31;
    pub const MODELS: u16 = 32;
    pub const SOUNDS: u16 = 288;
    pub const IMAGES: u16 = 544;
    pub const LIGHTS: u16 = 800;
    pub const ITEMS: u16 = 1056;
    pub const PLAYER_SKINS: u16 = 1312;
    pub const GENERAL: u16 = 1568;
    /// One past the last index.
    pub const END: u16 = 2080;

    /// The longest text that a slot takes without spilling into its neighbours.
    pub fn capacity(index: u16) -> usize {
        // The status bar may spill, but travels as one message, which has to fit a packet.
        if index == STATUS_BAR { 1199 } else { 63 }
    }
}

/// How much a print matters; clients can filter the lower levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrintLevel {
    Medium = 1,
    High = 2,
    Chat = 3,
}

/// Effects at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Burst {
    Explosion1 = 5,
    Explosion2 = 6,
    Rocket = 7,
    Grenade = 8,
    RocketInWater = 17,
    GrenadeInWater = 18,
    Bfg = 20,
    BigBfg = 21,
    BossTeleport = 22,
    Teleport = 48,
}

/// Effects on a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impact {
    Gunshot = 0,
    Blaster = 2,
    Shotgun = 4,
}

/// Effects between two points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beam {
    Rail = 3,
    Bubbles = 11,
    /// Green, for 100 ms.
    BfgLaser = 23,
}
