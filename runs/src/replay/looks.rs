//! The stock models, frames and effects that show a weapon, in the game and in an exported demo alike.

use jump_wire::Burst;

use super::{Event, EventKind, Playback, Projectile, Weapon};
use crate::Rules;

/// How a weapon appears.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Looks {
    /// The model in the player's hands.
    pub view_model: &'static str,
    /// The frame that follows a shot.
    pub shot_frame: u8,
    /// The frame at rest, to which the animation runs on.
    pub idle_frame: u8,
    pub projectile: Option<ProjectileLooks>,
    /// The engine's `MZ_` number for the flash and sound of a shot. The chaingun's is that of two rounds.
    pub flash: Option<u8>,
}

/// How a projectile appears.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ProjectileLooks {
    pub model: &'static str,
    /// The engine's `EF_` bits for its trail and light.
    pub effects: u32,
}

impl Weapon {
    /// Every weapon.
    pub const ALL: [Self; 12] = [
        Self::Blaster,
        Self::Shotgun,
        Self::SuperShotgun,
        Self::Machinegun,
        Self::Chaingun,
        Self::HandGrenade,
        Self::GrenadeLauncher,
        Self::RocketLauncher,
        Self::Hyperblaster,
        Self::Railgun,
        Self::Bfg,
        Self::Grapple,
    ];

    /// How the weapon appears.
    pub fn looks(self) -> Looks {
        let flies = |model, effect_bit: u32| Some(ProjectileLooks { model, effects: 1 << effect_bit });
        let (view_model, shot_frame, idle_frame, projectile) = match self {
            Self::Blaster => ("models/weapons/v_blast/tris.md2", 6, 9, flies("models/objects/laser/tris.md2", 3)),
            Self::Shotgun => ("models/weapons/v_shotg/tris.md2", 9, 19, None),
            Self::SuperShotgun => ("models/weapons/v_shotg2/tris.md2", 8, 18, None),
            Self::Machinegun => ("models/weapons/v_machn/tris.md2", 4, 6, None),
            Self::Chaingun => ("models/weapons/v_chain/tris.md2", 16, 32, None),
            Self::HandGrenade => {
                ("models/weapons/v_handgr/tris.md2", 13, 16, flies("models/objects/grenade2/tris.md2", 5))
            }
            Self::GrenadeLauncher => {
                ("models/weapons/v_launch/tris.md2", 7, 17, flies("models/objects/grenade/tris.md2", 5))
            }
            Self::RocketLauncher => {
                ("models/weapons/v_rocket/tris.md2", 6, 13, flies("models/objects/rocket/tris.md2", 4))
            }
            Self::Hyperblaster => {
                ("models/weapons/v_hyperb/tris.md2", 7, 21, flies("models/objects/laser/tris.md2", 6))
            }
            Self::Railgun => ("models/weapons/v_rail/tris.md2", 5, 19, None),
            Self::Bfg => ("models/weapons/v_bfg/tris.md2", 18, 33, flies("sprites/s_bfg1.sp2", 7)),
            Self::Grapple => ("models/weapons/grapple/tris.md2", 7, 10, None),
        };
        let flash = match self {
            Self::Blaster => Some(0),
            Self::Machinegun => Some(1),
            Self::Shotgun => Some(2),
            Self::Chaingun => Some(4),
            Self::Railgun => Some(6),
            Self::RocketLauncher => Some(7),
            Self::GrenadeLauncher => Some(8),
            Self::Bfg => Some(12),
            Self::SuperShotgun => Some(13),
            Self::Hyperblaster => Some(14),
            Self::HandGrenade | Self::Grapple => None,
        };
        Looks { view_model, shot_frame, idle_frame, projectile, flash }
    }

    /// How its projectile explodes, as in `Grenade_Explode` and `rocket_touch`. A bolt only makes sparks.
    pub fn burst(self, is_at_rest: bool, is_under_water: bool) -> Option<Burst> {
        Some(match (self, is_at_rest, is_under_water) {
            (Self::Blaster | Self::Hyperblaster, ..) => return None,
            (Self::Bfg, ..) => Burst::BigBfg,
            (_, true, true) => Burst::GrenadeInWater,
            (_, true, false) => Burst::Grenade,
            (_, false, true) => Burst::RocketInWater,
            (_, false, false) => Burst::Rocket,
        })
    }
}

impl Playback {
    /// The [`Weapon::burst`] that an explosion in this replay had.
    pub fn burst_of(&self, explosion: &Event) -> Option<Burst> {
        /// No grenade lives longer.
        const LONGEST_FUSE_MS: f64 = 4000.0;
        let EventKind::Explosion { shot: exploded, weapon, .. } = explosion.kind else { return None };
        // Without the surroundings, a bounce that left a grenade no speed is the only sign that it lay still.
        let goes_by_bounces = self.header.setup.as_ref().is_none_or(|setup| setup.rules() == Ok(Rules::V1));
        let (ms, mut surroundings) = (self.moment_of(explosion.sample as usize), (false, false));
        for event in self.events_between(ms - LONGEST_FUSE_MS, ms) {
            surroundings = match event.kind {
                EventKind::Surroundings { shot, is_at_rest, is_under_water } if shot == exploded => {
                    (is_at_rest, is_under_water)
                }
                EventKind::Bounce { shot, velocity, .. } if shot == exploded && goes_by_bounces => {
                    (velocity == [0; 3], false)
                }
                _ => continue,
            };
        }
        weapon.burst(surroundings.0, surroundings.1)
    }
}

impl Projectile {
    /// Pitch, yaw and roll in degrees that point its model along its flight.
    pub fn angles(&self) -> [f32; 3] {
        let [x, y, z] = self.velocity;
        [-z.atan2(x.hypot(y)).to_degrees(), y.atan2(x).to_degrees(), 0.0]
    }
}
