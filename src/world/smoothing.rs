//! Keeps a player's own movers smooth on their screen.
//!
//! Ticks and frames drift apart, so now and then a frame has no tick, or two. The movers are then shown up to a step
//! from where they are, and ease back. Nothing here moves anyone.

use glam::Vec3;
use jump_ffi::{Engine, Slot, units};
use jump_runs::WorldKind;

use super::copies::turn_to;
use super::time::FRAME;
use super::{ThingId, World};
use crate::game::Game;

/// The share of a step by which the lead shrinks in each frame.
const EASING: f32 = 0.1;

/// How many steps ahead of a player's world its movers are shown.
#[derive(Default)]
pub(super) struct Lead {
    steps: f32,
    /// The world's frame when it was last shown.
    frame: u32,
}

/// Places a player's movers for this server frame, and the player if they ride one.
pub(super) fn show(game: &mut Game, slot: Slot) {
    if game.level.world_kind != WorldKind::Own || game.players[slot].team.is_none() {
        return;
    }
    turn_to(game, slot);
    let (world, player) = (game.states.get::<World>(), &mut game.players[slot]);
    let (is_held, lead) = (player.is_held(), player.states.get_mut::<Lead>());
    let before = lead.steps;
    lead.steps = match world.frame.wrapping_sub(std::mem::replace(&mut lead.frame, world.frame)) {
        _ if is_held => 0.0,
        1 => before - before.clamp(-EASING, EASING),
        ticks @ 0..=3 => (before + 1.0 - ticks as f32).clamp(-1.0, 1.0),
        _ => 0.0,
    };
    let steps = lead.steps;
    if steps == 0.0 && before == 0.0 {
        return;
    }
    world.show_ahead(&mut game.engine, steps);
    if let Some(mover) = player.body.ground.and_then(|ground| world.thing_of(ground)) {
        let (shift, turn) = world.step_of(mover, steps);
        let origin = super::mover::carried(player.body.origin, world.things[mover.index()].origin + shift, shift, turn);
        game.engine.player_state_mut(slot).movement.origin = units::to_eighths(origin);
        game.engine.body_mut(slot).origin = origin;
    }
}

impl World {
    /// Shows each mover where so many more steps would take it.
    pub(super) fn show_ahead(&self, engine: &mut Engine, steps: f32) {
        for &id in &self.index.actors {
            if let Some(entity) = self.fixtures[id.index()].entity {
                let (shift, turn) = self.step_of(id, steps);
                engine.nudge(entity, shift, turn);
            }
        }
    }

    pub(super) fn step_of(&self, id: ThingId, steps: f32) -> (Vec3, Vec3) {
        let mut kind = self.things[id.index()].kind;
        let in_eighths = |shift: Vec3| (shift * 8.0).round() / 8.0;
        kind.motion().map_or((Vec3::ZERO, Vec3::ZERO), |motion| {
            (in_eighths(motion.velocity * FRAME as f32 * steps), motion.spin * FRAME as f32 * steps)
        })
    }
}
