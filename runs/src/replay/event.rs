//! What happened during a run. `format/frozen.rs` stores it; `Serialize` gives the JSON that `jumpctl` prints.

use serde::{Deserialize, Serialize};

/// Something that happened during the command of one sample, or between it and the next.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Event {
    /// The index of that sample.
    pub sample: u32,
    pub kind: EventKind,
}

/// The kinds of [`Event`]. Positions are in eighths of a unit, and velocities in eighths a second.
/// `entity` is the number of the map's entity that caused it, and `shot` tells the player's projectiles apart.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// The frame rate or `cl_async` changed. The first one gives their values at the beginning.
    Rates(Rates),
    /// The number of checkpoints held changed. `total` is how many the finish needs, or 0 if unknown.
    Checkpoint {
        entity: u16,
        held: u16,
        total: u16,
    },
    /// A lap was completed.
    Lap {
        entity: u16,
        done: u16,
        total: u16,
    },
    Teleport {
        entity: u16,
    },
    /// A pad set the player's velocity.
    Push {
        entity: u16,
        velocity: [i16; 3],
    },
    /// A blast or hit added to the player's velocity.
    Knockback {
        velocity: [i16; 3],
    },
    /// Another weapon, or none, is now in hand.
    Equip {
        weapon: Option<Weapon>,
    },
    /// A projectile was launched.
    Shot {
        shot: u16,
        weapon: Weapon,
        origin: [i16; 3],
        velocity: [i16; 3],
    },
    /// A projectile changed course.
    Bounce {
        shot: u16,
        origin: [i16; 3],
        velocity: [i16; 3],
    },
    /// A projectile exploded or hit something. `origin` is where that is drawn, a little clear of the wall.
    Explosion {
        shot: u16,
        weapon: Weapon,
        origin: [i16; 3],
    },
    /// A projectile ended without a trace, in the sky for example.
    Vanish {
        shot: u16,
    },
    /// A weapon without a projectile was fired.
    Hitscan {
        weapon: Weapon,
        origin: [i16; 3],
        end: [i16; 3],
    },
    /// Somebody else set off one of the map's entities. `turn` counts the attempt's commands and server frames before it.
    Outside {
        turn: u32,
        entity: u16,
        action: u8,
        /// The damage done.
        points: i32,
        /// The mover that was pushing them, if it happened within a server frame.
        during: Option<u16>,
        /// Whether movers come to them before they come to this player.
        is_ahead: bool,
    },
    /// The player's gravity changed.
    Gravity {
        gravity: i16,
    },
    /// The player gave a console command that affects the run. The game defines the codes for its rules version.
    Order {
        turn: u32,
        code: u8,
        argument: i32,
    },
    /// A recall took back all that followed an earlier command, which is counted from the starting one as 0.
    Recall {
        command: u32,
    },
    /// Comes before the explosion of a projectile that lay still or was under water. Version 1 of the rules lacks it.
    Surroundings {
        shot: u16,
        is_at_rest: bool,
        is_under_water: bool,
    },
}

/// How fast the client sends commands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Rates {
    /// `cl_maxfps`, or 0 if the client did not say.
    pub declared_fps: u16,
    /// Commands a second, by their durations; 0 if not measured.
    pub measured_fps: u16,
    /// `cl_async`, if the client said.
    pub is_async: Option<bool>,
}

/// The game's weapons.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weapon {
    Blaster,
    Shotgun,
    SuperShotgun,
    Machinegun,
    Chaingun,
    HandGrenade,
    GrenadeLauncher,
    RocketLauncher,
    Hyperblaster,
    Railgun,
    Bfg,
    Grapple,
}
