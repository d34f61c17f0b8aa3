//! A line that is shot out and holds on to what it hits, as the grapple and the practice hook are.

use glam::Vec3;
use jump_ffi::{EntityId, Slot, Solid, Trace};

use super::contact;
use super::projectile::FRAME_SECONDS;
use crate::game::Game;

/// The far end of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tether {
    pub tip: Vec3,
    velocity: Vec3,
    anchor: Option<Anchor>,
}

/// A point that moves along with a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    entity: EntityId,
    offset: Vec3,
}

impl Tether {
    /// A line leaving a muzzle, and what it hits at once if that is inside a wall.
    pub fn shoot(game: &mut Game, slot: Slot, muzzle: Vec3, velocity: Vec3) -> (Self, Option<Trace>) {
        let hit = contact::trace(game, slot, game.players[slot].body.origin, muzzle, None);
        let hit = Some(hit).filter(|hit| hit.fraction < 1.0);
        let tip = if hit.is_some() { muzzle - velocity.normalize_or_zero() * 10.0 } else { muzzle };
        (Self { tip, velocity, anchor: None }, hit)
    }

    /// Moves on by one tick unless it is anchored, and returns what it hit.
    pub fn fly(&mut self, game: &mut Game, slot: Slot) -> Option<Trace> {
        if self.velocity == Vec3::ZERO {
            return None;
        }
        let hit = contact::trace(game, slot, self.tip, self.tip + self.velocity * FRAME_SECONDS, None);
        self.tip = hit.end;
        Some(hit).filter(|hit| hit.fraction < 1.0)
    }

    /// Stops where it is, and holds on to `entity` if there is one.
    pub fn stop(&mut self, game: &Game, entity: Option<EntityId>) {
        (self.velocity, self.anchor) = (Vec3::ZERO, entity.map(|entity| Anchor::on(game, entity, self.tip)));
    }

    /// Whether it holds on to something.
    pub fn is_anchored(&self) -> bool {
        self.anchor.is_some()
    }

    /// The same line after its anchor has moved; `None` if that is gone.
    pub fn followed(self, game: &Game) -> Option<Self> {
        let tip = self.anchor.map_or(Some(self.tip), |anchor| anchor.place(game))?;
        Some(Self { tip, ..self })
    }
}

impl Anchor {
    pub(super) fn on(game: &Game, entity: EntityId, place: Vec3) -> Self {
        Self { entity, offset: place - origin_of(game, entity) }
    }

    pub(super) fn entity(self) -> EntityId {
        self.entity
    }

    /// Where it is now, unless the solid has gone.
    pub(super) fn place(self, game: &Game) -> Option<Vec3> {
        let is_there = self.entity == EntityId::WORLD || game.engine.solid(self.entity) != Solid::Not;
        is_there.then(|| origin_of(game, self.entity) + self.offset)
    }
}

fn origin_of(game: &Game, entity: EntityId) -> Vec3 {
    game.engine.state(entity).map_or(Vec3::ZERO, |state| state.origin)
}
