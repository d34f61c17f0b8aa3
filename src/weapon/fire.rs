//! What leaves each weapon when it fires.

use glam::{Vec2, Vec3};
use jump_ffi::{Channel, Impact, MuzzleFlash, Slot, units};
use jump_mapfile::Msets;
use jump_runs::replay::Weapon;

use super::gun::Action;
use super::hitscan::{self, Pellets};
use super::projectile::{self, Launch, ROCKET_FRAMES};
use super::{Arsenal, arsenal, grapple, looks, power_armor};
use crate::game::Game;
use crate::player::{self, Gesture, flash_from_player};
use crate::world::Condition;

const BULLET_SPREAD: Vec2 = Vec2::new(300.0, 500.0);

/// Which side of the eyes a shot leaves from: the client's `hand` setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hand {
    #[default]
    Right,
    Left,
    Centre,
}

/// Where a player is pointing.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub forward: Vec3,
    right: Vec3,
    origin: Vec3,
    view_height: f32,
    hand: Hand,
}

impl Aim {
    /// Along a player's view.
    pub fn of(game: &Game, slot: Slot) -> Self {
        let (body, arsenal) = (&game.players[slot].body, game.players[slot].states.get::<Arsenal>());
        let [forward, right, _] = units::axes(angles(game, slot));
        Self { forward, right, origin: body.origin, view_height: body.view_height, hand: arsenal.hand }
    }

    /// The point so far ahead of the eyes, toward the weapon hand, and straight up. As `P_ProjectSource`.
    pub fn muzzle(&self, ahead: f32, aside: f32, up: f32) -> Vec3 {
        let aside = match self.hand {
            Hand::Right => aside,
            Hand::Left => -aside,
            Hand::Centre => 0.0,
        };
        self.origin + self.forward * ahead + self.right * aside + Vec3::Z * (self.view_height + up)
    }

    /// The axes by which a shot is scattered or lobbed. The original game rounds them down to whole degrees.
    /// As `vectoangles`.
    pub(super) fn coarse_axes(&self) -> [Vec3; 3] {
        let Vec3 { x, y, z } = self.forward;
        let degrees = |rise: f32, run: f32| f64::from(rise).atan2(run.into()).to_degrees().trunc() as f32;
        units::axes(Vec3::new(-degrees(z, x.hypot(y)), degrees(y, x), 0.0))
    }
}

/// The angles that a player aims by.
pub(super) fn angles(game: &Game, slot: Slot) -> Vec3 {
    game.players[slot].states.get::<Condition>().aim(&game.players[slot].body)
}

/// Does what the gun's step asks.
pub(super) fn act(game: &mut Game, slot: Slot, weapon: Weapon, action: Action) {
    let rounds = match action {
        Action::Empty => return looks::play(game, slot, Channel::Voice, looks::EMPTY_SOUND),
        Action::Charge => return flash(game, slot, weapon, 1),
        Action::Fire { rounds, .. } => rounds,
        Action::Throw { .. } => 1,
    };
    if !has_endless_ammo(weapon, game.level.msets()) {
        arsenal(game, slot).inventory.spend(weapon, rounds);
        power_armor::count_cells(game, slot);
    }
    if !works(weapon, game.level.msets()) {
        return;
    }

    player::gesture(game, slot, Gesture::Attack);
    match action {
        Action::Fire { frame, .. } => fire(game, slot, weapon, rounds, frame),
        Action::Throw { fuse } => throw(game, slot, fuse),
        Action::Empty | Action::Charge => {}
    }
}

/// Whether a map lets a weapon do more than go through the motions.
pub(super) fn works(weapon: Weapon, msets: &Msets) -> bool {
    match weapon {
        Weapon::RocketLauncher | Weapon::HandGrenade | Weapon::Grapple => true,
        Weapon::Blaster => msets.blaster,
        Weapon::GrenadeLauncher => msets.rocket || msets.grenadelauncher || msets.weapons,
        Weapon::Bfg => msets.bfg || msets.weapons,
        _ => msets.weapons,
    }
}

pub(super) fn has_endless_ammo(weapon: Weapon, msets: &Msets) -> bool {
    match weapon {
        Weapon::RocketLauncher | Weapon::HandGrenade => msets.rocket,
        Weapon::GrenadeLauncher => msets.rocket || msets.grenadelauncher,
        Weapon::Bfg => msets.bfg,
        _ => false,
    }
}

fn fire(game: &mut Game, slot: Slot, weapon: Weapon, rounds: u16, frame: u8) {
    let aim = Aim::of(game, slot);
    let launch = |origin, velocity, frames| Launch { weapon, origin, velocity, frames };
    let pellets = |count, damage, spread, impact| Pellets { weapon, count, damage, spread, impact };
    let muzzle = aim.muzzle(8.0, 8.0, -8.0);
    match weapon {
        Weapon::Blaster => {
            projectile::launch(game, slot, launch(aim.muzzle(24.0, 8.0, -8.0), aim.forward * 1000.0, 20));
        }
        Weapon::Hyperblaster => {
            let (sin, cos) = (f32::from(frame - 5) * 60.0).to_radians().sin_cos();
            let barrel = aim.muzzle(24.0 - 4.0 * sin, 8.0, 4.0 * cos - 8.0);
            projectile::launch(game, slot, launch(barrel, aim.forward * 1000.0, 20));
        }
        Weapon::RocketLauncher => projectile::launch(game, slot, launch(muzzle, aim.forward * 650.0, ROCKET_FRAMES)),
        Weapon::GrenadeLauncher => {
            projectile::launch(game, slot, launch(muzzle, aim.forward * 600.0 + aim.coarse_axes()[2] * 210.0, 25));
        }
        Weapon::Shotgun => hitscan::spray(game, slot, aim, pellets(12, 4, Vec2::splat(500.0), Impact::Shotgun)),
        Weapon::SuperShotgun => {
            for degrees in [-5.0, 5.0] {
                let [forward, ..] = units::axes(angles(game, slot) + Vec3::Y * degrees);
                let barrel = pellets(10, 6, Vec2::new(1000.0, 500.0), Impact::Shotgun);
                hitscan::spray(game, slot, Aim { forward, ..aim }, barrel);
            }
        }
        Weapon::Machinegun => hitscan::spray(game, slot, aim, pellets(1, 8, BULLET_SPREAD, Impact::Gunshot)),
        Weapon::Chaingun => hitscan::spray(game, slot, aim, pellets(rounds, 6, BULLET_SPREAD, Impact::Gunshot)),
        Weapon::Railgun => hitscan::rail(game, slot, aim),
        // Its flash came when it began to charge.
        Weapon::Bfg => return projectile::launch(game, slot, launch(muzzle, aim.forward * 400.0, 200)),
        Weapon::Grapple => return grapple::shoot(game, slot, aim),
        Weapon::HandGrenade => return,
    }
    flash(game, slot, weapon, rounds);
}

fn flash(game: &mut Game, slot: Slot, weapon: Weapon, rounds: u16) {
    let flash = match weapon {
        Weapon::Chaingun => Some(MuzzleFlash::CHAINGUN[usize::from(rounds - 1)]),
        _ => weapon.looks().flash.map(MuzzleFlash),
    };
    if let Some(MuzzleFlash(flash)) = flash {
        const SILENCED: u8 = 128;
        let left = &mut game.players[slot].states.get_mut::<Condition>().powers.silenced_shots;
        let is_silenced = std::mem::replace(left, left.saturating_sub(1)) > 0;
        flash_from_player(game, slot, MuzzleFlash(if is_silenced { flash | SILENCED } else { flash }));
    }
}

/// The longer a grenade is held, the harder it is thrown. As `weapon_grenade_fire`.
fn throw(game: &mut Game, slot: Slot, fuse: u8) {
    let aim = Aim::of(game, slot);
    let [_, right, up] = aim.coarse_axes();
    let speed = (2400 - 40 * u16::from(fuse)) / 3;
    let random = &mut arsenal(game, slot).random;
    let velocity = aim.forward * f32::from(speed) + up * (200.0 + random.within(10.0)) + right * random.within(10.0);
    looks::play(game, slot, Channel::Weapon, looks::THROW_SOUND);
    let origin = aim.muzzle(8.0, 8.0, -8.0);
    projectile::launch(game, slot, Launch { weapon: Weapon::HandGrenade, origin, velocity, frames: fuse.into() });
}
