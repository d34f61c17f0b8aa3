//! What is recorded for each command and each server frame.

use serde::{Deserialize, Serialize};

/// A usercmd exactly as the engine delivered it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Command {
    pub msec: u8,
    pub buttons: u8,
    /// Pitch, yaw and roll in 65,536ths of a turn, before the server's offset.
    pub angles: [i16; 3],
    pub forward: i16,
    pub side: i16,
    pub up: i16,
    pub impulse: u8,
    pub light_level: u8,
}

/// The player's state at one moment, in the engine's own units.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// Milliseconds on the recording's command clock. The timer reads zero at [`super::Span::zero_at`].
    pub at: u32,
    /// In eighths of a unit.
    pub origin: [i16; 3],
    /// In eighths of a unit a second.
    pub velocity: [i16; 3],
    /// Pitch, yaw and roll in 65,536ths of a turn.
    pub view: [i16; 3],
    pub keys: Keys,
    pub stance: Stance,
}

impl Sample {
    /// The origin in map units.
    pub fn position(&self) -> [f32; 3] {
        self.origin.map(from_eighths)
    }

    /// The velocity in map units a second.
    pub fn units_per_second(&self) -> [f32; 3] {
        self.velocity.map(from_eighths)
    }

    /// The horizontal speed in map units a second.
    pub fn speed(&self) -> f32 {
        let [x, y, _] = self.units_per_second();
        x.hypot(y)
    }

    /// Pitch, yaw and roll in degrees, from -180 to 180.
    pub fn view_degrees(&self) -> [f32; 3] {
        self.view.map(|angle| f32::from(angle) * DEGREES_PER_STEP)
    }
}

pub(super) const DEGREES_PER_STEP: f32 = 360.0 / 65536.0;

pub(super) fn from_eighths(eighths: i16) -> f32 {
    f32::from(eighths) / 8.0
}

/// One server frame.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameMark {
    /// How many of the recording's commands had run before it.
    pub commands: u32,
    /// The server's monotonic clock in milliseconds; only differences mean anything.
    pub wall_ms: u32,
}

bitflags::bitflags! {
    /// The keys held. The bits are those of both earlier mods' demos.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Keys: u8 {
        const JUMP = 1;
        const CROUCH = 2;
        const LEFT = 4;
        const RIGHT = 8;
        const FORWARD = 16;
        const BACK = 32;
        const ATTACK = 64;
    }

    /// How the player stands, and how they came here from the sample before.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Stance: u8 {
        const ON_GROUND = 1;
        const DUCKED = 2;
        /// Waist deep or more.
        const SWIMMING = 4;
        /// Held still after a teleport or a spawn.
        const FROZEN = 8;
        /// Teleported here: nothing lies between this sample and the one before.
        const SNAPPED = 16;
        /// A mover shifted the player since the sample before.
        const CARRIED = 32;
    }
}

impl Keys {
    /// The keys that a command shows as held.
    pub fn of(command: &Command) -> Self {
        let axis = |speed: i16, negative, positive| match speed.signum() {
            -1 => negative,
            1 => positive,
            _ => Self::empty(),
        };
        axis(command.forward, Self::BACK, Self::FORWARD)
            | axis(command.side, Self::LEFT, Self::RIGHT)
            | axis(command.up, Self::CROUCH, Self::JUMP)
            | if command.buttons & 1 != 0 { Self::ATTACK } else { Self::empty() }
    }
}
