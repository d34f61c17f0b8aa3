//! What the world keeps about a player. A replay holds a hash of some of it, and a store holds all of it as JSON.

use arrayvec::ArrayVec;
use glam::Vec3;
use jump_runs::RunTime;
use serde::{Deserialize, Serialize};

use super::things::ThingId;
use super::{Frozen, frozen};
use crate::world::visitor;

frozen! {
    struct Condition of visitor::Condition {
        #[serde(rename = "progress")]
        gains: Gains,
        vitals: Vitals, is_roped: bool, rests: Rests, last_frame: LastFrame, quiet_frames: u32,
        #[serde(default)]
        powers: Powers,
    } without { has_lost_aim };
    #[derive(Default)]
    struct Powers of visitor::Powers {
        invulnerability: u32, breather: u32, suit: u32, silenced_shots: u32, has_screen: bool, has_shield: bool,
        is_armor_on: bool, cells: i32,
    };
    struct Gains of visitor::Gains {
        checkpoints: u128, lap_checkpoints: u64, laps: u16, has_quad: bool, lap_began: RunTime, side: Side,
        has_flag: bool, items: ArrayVec<ThingId, 16>, lasting_gravity: Option<f32>, passing_gravity: Option<f32>,
    };
    enum Side of visitor::Side { Red, Blue };
    struct Vitals of visitor::Vitals {
        health: i32, armor: Option<(Armor, i32)>, frames_to_regain: u32, frames_dead: u32, breath: Breath,
    };
    enum Armor of visitor::Armor { Jacket, Combat, Body };
    struct Breath of visitor::Breath { water_level: u8, frames_under: u32 };
    struct LastFrame of visitor::LastFrame { origin: Vec3, velocity: Vec3, view: Vec3, speed: f32, lost_footing: bool };
    struct UsedTriggers of visitor::UsedTriggers { numbers: u32 };

    #[serde(rename_all = "snake_case")]
    enum Weapon of jump_runs::replay::Weapon {
        Blaster, Shotgun, SuperShotgun, Machinegun, Chaingun, HandGrenade, GrenadeLauncher, RocketLauncher,
        Hyperblaster, Railgun, Bfg, Grapple,
    };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rests(ArrayVec<(ThingId, u32), { visitor::Rests::MOST }>);

impl Frozen for Rests {
    type Live = visitor::Rests;

    fn freeze(live: &Self::Live) -> Self {
        Self(live.0.iter().map(Frozen::freeze).collect())
    }

    fn thaw(&self) -> Self::Live {
        visitor::Rests(self.0.iter().map(Frozen::thaw).collect())
    }
}
