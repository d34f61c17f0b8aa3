//! The grapple, with which flag maps are played.

use glam::Vec3;
use jump_ffi::{Channel, Slot, Solid, SurfaceFlags, Trace};
use jump_runs::Rules;
use jump_runs::replay::Weapon;

use super::projectile::FRAME_SECONDS;
use super::{Aim, Arsenal, Tether, arsenal, contact, is_armed, looks, take_up};
use crate::game::Game;
use crate::world::{self, Condition, Missile, World};

/// Of the hook in flight, and of the player on it.
const SPEED: f32 = 650.0;

/// Hands it to a player who spawns on a flag map.
pub fn issue(game: &mut Game, slot: Slot) {
    if is_armed(game, slot) && game.states.get::<World>().is_flag_map() {
        arsenal(game, slot).inventory.set_held(Weapon::Grapple, true);
        take_up(game, slot, Weapon::Grapple);
    }
}

pub fn shoot(game: &mut Game, slot: Slot, aim: Aim) {
    looks::play(game, slot, Channel::Weapon, looks::LINE_SHOT_SOUND);
    let (line, hit) = Tether::shoot(game, slot, aim.muzzle(24.0, 8.0, -6.0), aim.forward * SPEED);
    arsenal(game, slot).grapple = after_hit(game, line, hit);
}

pub fn fly(game: &mut Game, slot: Slot) {
    let Some(mut line) = arsenal(game, slot).grapple.filter(|_| is_armed(game, slot)) else {
        return release(game, slot);
    };
    let is_flying = !line.is_anchored();
    let hit = line.fly(game, slot);
    if is_flying && game.level.rules >= Rules::V2 {
        let mut hook = Missile { origin: line.tip, velocity: Vec3::ZERO, gravity: 0.0, is_thrown_by_pads: false };
        world::act(game, |scene| scene.after_shot_moves(slot, &mut hook));
    }
    match after_hit(game, line, hit).and_then(|line| line.followed(game)) {
        None => release(game, slot),
        line => arsenal(game, slot).grapple = line,
    }
}

pub fn release(game: &mut Game, slot: Slot) {
    if arsenal(game, slot).grapple.take().is_some() {
        game.players[slot].states.get_mut::<Condition>().is_roped = false;
    }
}

/// The line stays out for as long as attack is held.
pub fn follow_trigger(game: &mut Game, slot: Slot) {
    let Arsenal { gun, grapple, .. } = arsenal(game, slot);
    if grapple.is_some() && gun.weapon() == Weapon::Grapple {
        gun.follow_grapple();
    }
    if grapple.is_some() && !(gun.is_trigger_down() && gun.weapon() == Weapon::Grapple) {
        release(game, slot);
    }
}

/// Sets the velocity with which the player's next command begins. As `CTFGrapplePull`.
pub fn pull(game: &mut Game, slot: Slot) {
    if let Some(line) = arsenal(game, slot).grapple.filter(Tether::is_anchored) {
        game.players[slot].states.get_mut::<Condition>().is_roped = true;
        let body = &mut game.players[slot].body;
        body.velocity = (line.tip - body.eyes()).normalize_or_zero() * SPEED;
        body.velocity.z -= game.level.map.msets.gravity as f32 * FRAME_SECONDS;
    }
}

/// The sky swallows the hook, what can be damaged gives it no hold, and a box holds it at its centre.
/// As `CTFGrappleTouch`.
fn after_hit(game: &mut Game, mut line: Tether, hit: Option<Trace>) -> Option<Tether> {
    let Some(hit) = hit else { return Some(line) };
    if hit.surface.contains(SurfaceFlags::SKY) {
        return None;
    }
    looks::play_at(game, line.tip, looks::LINE_HIT_SOUND);
    if let Some(bounds) = game.engine.linked_bounds(hit.entity).filter(|_| game.engine.solid(hit.entity) == Solid::Box)
    {
        line.tip = bounds.center();
    }
    line.stop(game, Some(hit.entity).filter(|&entity| !contact::is_damageable(game, entity)));
    Some(line)
}
