//! Shots that arrive at once. They can only set off the map's entities.

use glam::Vec2;
use jump_ffi::{Beam, Impact, Slot, Solid, SurfaceFlags, TempEntity, units};
use jump_runs::replay::{EventKind, Weapon};

use super::{Aim, arsenal, contact, looks};
use crate::game::Game;

const RANGE: f32 = 8192.0;
const RAIL_DAMAGE: i32 = 100;
/// More boxes than this in one line stop a slug.
const MOST_PIERCED: usize = 16;

/// One discharge of bullets or shot.
#[derive(Clone, Copy, Debug)]
pub struct Pellets {
    pub weapon: Weapon,
    pub count: u16,
    pub damage: i32,
    /// How far one may stray sideways and vertically at full range.
    pub spread: Vec2,
    pub impact: Impact,
}

/// As `fire_lead`.
pub fn spray(game: &mut Game, slot: Slot, aim: Aim, pellets: Pellets) {
    let (muzzle, [forward, right, up]) = (aim.muzzle(0.0, 8.0, -8.0), aim.coarse_axes());
    let damage = pellets.damage * contact::strength(game, slot);
    let to_muzzle = contact::trace(game, slot, game.players[slot].body.origin, muzzle, None);
    let mut end = muzzle;
    for _ in 0..pellets.count {
        let random = &mut arsenal(game, slot).random;
        let stray = right * random.within(pellets.spread.x) + up * random.within(pellets.spread.y);
        let hit = match to_muzzle.fraction < 1.0 {
            true => to_muzzle,
            false => contact::trace(game, slot, muzzle, muzzle + forward * RANGE + stray, None),
        };
        if hit.fraction < 1.0 && !hit.surface.contains(SurfaceFlags::SKY) {
            contact::damage(game, slot, hit.entity, damage);
            looks::effect(game, hit.end, TempEntity::Impact { kind: pellets.impact, at: hit.end, normal: hit.normal });
        }
        end = hit.end;
    }
    let (origin, end) = (units::to_eighths(muzzle), units::to_eighths(end));
    game.raise(slot, EventKind::Hitscan { weapon: pellets.weapon, origin, end });
}

/// A slug goes through boxes, and stops at the first brush. As `fire_rail`.
pub fn rail(game: &mut Game, slot: Slot, aim: Aim) {
    let muzzle = aim.muzzle(0.0, 7.0, -8.0);
    let damage = RAIL_DAMAGE * contact::strength(game, slot);
    let (mut reached, mut pierced) = (muzzle, None);
    for _ in 0..MOST_PIERCED {
        let hit = contact::trace(game, slot, reached, muzzle + aim.forward * RANGE, pierced);
        let goes_on = game.engine.solid(hit.entity) == Solid::Box;
        contact::damage(game, slot, hit.entity, damage);
        (reached, pierced) = (hit.end, Some(hit.entity));
        if !goes_on {
            break;
        }
    }
    looks::effect(game, muzzle, TempEntity::Beam { kind: Beam::Rail, from: muzzle, to: reached });
    let (origin, end) = (units::to_eighths(muzzle), units::to_eighths(reached));
    game.raise(slot, EventKind::Hitscan { weapon: Weapon::Railgun, origin, end });
}
