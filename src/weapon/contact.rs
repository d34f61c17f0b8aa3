//! Where shots meet the map.

use glam::Vec3;
use jump_ffi::{Bounds, Contents, EntityId, Slot, Trace};

use crate::game::Game;
use crate::world::{self, Condition, World};

/// Follows a player's shot, which passes other players and the walls that are open to its owner.
pub fn trace(game: &mut Game, slot: Slot, from: Vec3, to: Vec3, skip: Option<EntityId>) -> Trace {
    let gains = &game.players[slot].states.get::<Condition>().gains;
    let follow = |engine: &mut jump_ffi::Engine| engine.trace(from, Bounds::POINT, to, skip, Contents::MASK_SHOT);
    game.states.get::<World>().as_met_by(gains, &mut game.engine, follow)
}

/// What a player's damage is multiplied by.
pub fn strength(game: &Game, slot: Slot) -> i32 {
    let has_quad = game.players[slot].states.get::<Condition>().gains.has_quad;
    if has_quad { game.level.msets().quad_damage.max(1) } else { 1 }
}

pub fn is_damageable(game: &Game, entity: EntityId) -> bool {
    game.states.get::<World>().can_damage(entity)
}

pub fn damage(game: &mut Game, slot: Slot, entity: EntityId, points: i32) {
    world::act(game, |scene| scene.shoot(slot, entity, points));
}
