//! Damage to things, and blasts.

use glam::Vec3;
use jump_ffi::{Bounds, Contents, EntityId, Slot};
use jump_mapfile::Class;
use jump_runs::Rules;

use super::kind::Kind;
use super::scenery::Scenery;
use super::thing::{Activator, Presence};
use super::visitor::Blow;
use super::{Cause, Notice, Scene, Stimulus, ThingId, World};

/// What `KillBox` deals.
pub(super) const FATAL: i32 = 100_000;

/// An explosion. Of the players it reaches only the one who caused it.
#[derive(Clone, Copy, Debug)]
pub struct Explosion {
    pub center: Vec3,
    /// At the centre; it falls by half a point for each unit.
    pub damage: f32,
    pub radius: f32,
    /// What the projectile hit, which has had its share.
    pub spares: Option<EntityId>,
}

impl World {
    /// Whether a shot that hits this entity does something to it.
    pub fn can_damage(&self, entity: EntityId) -> bool {
        self.thing_of(entity).is_some_and(|id| self.things[id.index()].health.is_some())
    }

    /// Whether a grenade that hits this entity goes off.
    pub fn sets_off_grenades(&self, entity: EntityId) -> bool {
        let is_body = |id: ThingId| self.fixtures[id.index()].class == Some(Class::CommanderBody);
        let is_flesh = |id| self.is_monster(id) || self.rules >= Rules::V2 && is_body(id);
        self.can_damage(entity) || self.thing_of(entity).is_some_and(is_flesh)
    }

    /// A monster takes no damage, except that a kill box clears it away.
    fn is_monster(&self, id: ThingId) -> bool {
        self.rules >= Rules::V2 && self.things[id.index()].kind == Kind::Scenery(Scenery::Appears)
    }

    /// The middle of an entity's box, by which blasts measure.
    pub fn center_of(&self, entity: EntityId) -> Option<Vec3> {
        self.thing_of(entity).map(|id| self.center(id))
    }
}

impl Scene<'_> {
    /// A player's shot hits an entity.
    pub fn shoot(&mut self, by: Slot, entity: EntityId, damage: i32) {
        if let Some(id) = self.world.thing_of(entity).filter(|_| self.world.can_damage(entity)) {
            self.interact(by, id, Stimulus::Damage(damage));
        }
    }

    /// A player's shot explodes: it damages things, and hurts and throws that player.
    pub fn blast(&mut self, by: Slot, explosion: Explosion) {
        self.throw_player(by, explosion);
        self.for_things_in(explosion, |scene, id, points| _ = scene.interact(by, id, Stimulus::Damage(points)));
    }

    /// A BFG shot's afterglow: it damages the things that both it and its owner can see, far and wide.
    /// As `bfg_explode`.
    pub fn irradiate(&mut self, by: Slot, center: Vec3, damage: f32) {
        const REACH: f32 = 1000.0;
        let owner = self.players[by].body.origin;
        for index in 0..self.world.index.damageable.len() {
            let id = self.world.index.damageable[index];
            let points = (damage * (1.0 - (self.world.center(id).distance(center) / REACH).sqrt())) as i32;
            let is_whole = self.world.things[id.index()].health.is_some();
            if points > 0 && is_whole && self.is_exposed(id, center) && self.is_exposed(id, owner) {
                self.interact(by, id, Stimulus::Damage(points));
            }
        }
    }

    /// Damages a player. Negative damage heals.
    pub fn hurt(&mut self, slot: Slot, damage: i32, cause: Cause) {
        if let Some(mut meeting) = self.meet(slot, ThingId::MAP) {
            meeting.hurt(damage, cause);
        }
    }

    /// Kills a player, whatever the map's settings.
    pub fn kill(&mut self, slot: Slot, cause: Cause) {
        if let Some(mut meeting) = self.meet(slot, ThingId::MAP) {
            let health = meeting.vitals().health;
            meeting.lose_health(health, cause);
        }
    }

    /// Destroys what stands where a teleporter has put a player.
    pub(super) fn clear_destination(&mut self, slot: Slot) {
        self.kill_box_of(slot, |scene, victim| _ = scene.interact(slot, victim, Stimulus::Damage(FATAL)));
    }

    /// The same where they have spawned. No blast throws them, since a run begins at rest.
    pub(super) fn clear_spawn(&mut self, slot: Slot) {
        self.kill_box_of(slot, |scene, victim| {
            scene.world.fuse.reset();
            scene.damage(victim, FATAL, None);
            scene.note_interaction(slot, victim, Stimulus::Damage(FATAL));
        });
    }

    fn kill_box_of(&mut self, slot: Slot, kill: impl FnMut(&mut Self, ThingId)) {
        if let Some(&mut body) = self.players.visitor(slot).map(|visitor| visitor.body)
            && self.world.rules >= Rules::V2
        {
            self.kill_box(body.origin, body.bounds, None, kill);
        }
    }

    /// `KillBox`: gives each solid in a box to `kill`, and stops at the first that it leaves standing.
    pub(super) fn kill_box(
        &mut self,
        at: Vec3,
        bounds: Bounds,
        skip: Option<EntityId>,
        mut kill: impl FnMut(&mut Self, ThingId),
    ) {
        // A breakable's targets may show another in its place.
        let most = if self.world.rules >= Rules::V2 { 64 } else { 1 };
        for _ in 0..most {
            let inside = self.engine.trace(at, bounds, at, skip, Contents::MASK_PLAYER_SOLID).entity;
            let is_mortal = |&id: &ThingId| self.world.can_damage(inside) || self.world.is_monster(id);
            let Some(victim) = self.world.thing_of(inside).filter(is_mortal) else { return };
            kill(self, victim);
            if self.world.exists(victim) {
                return;
            }
        }
    }

    /// One of the map's own explosions.
    pub(super) fn explode(&mut self, center: Vec3, damage: i32, activator: Activator) {
        if damage <= 0 {
            return;
        }
        let explosion = Explosion { center, damage: damage as f32, radius: damage as f32 + 40.0, spares: None };
        if let Some(slot) = self.slot_of(activator) {
            self.throw_player(slot, explosion);
        }
        self.for_things_in(explosion, |scene, id, points| scene.damage(id, points, activator));
    }

    /// `T_Damage`, for a thing.
    pub(super) fn damage(&mut self, id: ThingId, points: i32, activator: Activator) {
        if points >= FATAL && self.world.msets.damage && self.world.is_monster(id) {
            return self.blow_up(id);
        }
        let thing = &mut self.world.things[id.index()];
        let takes_it = self.world.msets.damage && points != 0 && thing.presence == Presence::Present;
        let Some(health) = thing.health.as_mut().filter(|_| takes_it) else { return };
        *health = health.saturating_sub(points);
        if *health > 0 {
            return;
        }
        thing.health = None;
        if let Some(act) = thing.kind.behaviour().destroyed {
            self.nested(|scene| act(scene, id, activator));
        }
    }

    pub(super) fn for_things_in(&mut self, explosion: Explosion, mut action: impl FnMut(&mut Self, ThingId, i32)) {
        for index in 0..self.world.index.damageable.len() {
            let id = self.world.index.damageable[index];
            let (thing, entity) = (&self.world.things[id.index()], self.world.fixtures[id.index()].entity);
            let center = self.world.center(id);
            let Some(points) =
                self.points_at(center, explosion).filter(|_| thing.health.is_some() && entity != explosion.spares)
            else {
                continue;
            };
            if self.is_exposed(id, explosion.center) {
                action(self, id, points as i32);
            }
        }
    }

    /// `CanDamage`.
    fn is_exposed(&self, id: ThingId, to: Vec3) -> bool {
        let thing = &self.world.things[id.index()];
        // The original looks for a button at its origin, which for most is the middle of the map.
        if matches!(thing.kind, Kind::Button(_)) {
            return self.reaches_around(to, thing.origin);
        }
        let line = self.engine.trace(to, Bounds::POINT, self.world.center(id), None, Contents::MASK_SOLID);
        line.fraction == 1.0 || Some(line.entity) == self.world.fixtures[id.index()].entity
    }

    /// As `T_RadiusDamage` and `T_Damage`.
    fn throw_player(&mut self, slot: Slot, explosion: Explosion) {
        /// Units a second for each point of one's own blast.
        const KNOCKBACK: f32 = 8.0;
        let Some(visitor) = self.players.visitor(slot).filter(|visitor| visitor.condition.vitals.is_alive()) else {
            return;
        };
        let (origin, center) = (visitor.body.origin, visitor.body.origin + visitor.body.bounds.center());
        let points = self.points_at(center, explosion).filter(|_| self.reaches_around(explosion.center, origin));
        let Some(points) = points.map(|points| (points * 0.5) as i32).filter(|&points| points > 0) else { return };
        let push = (origin - explosion.center).normalize_or_zero() * (KNOCKBACK * points as f32);
        if let Some(visitor) = self.players.visitor(slot) {
            visitor.body.velocity += push;
        }
        self.world.notices.push((slot, Notice::Knocked(push)));
        if let Some(mut meeting) = self.meet(slot, ThingId::MAP) {
            meeting.suffer(Blow { from: Some(explosion.center), ..Blow::new(points, Cause::Blast) });
        }
    }

    /// The fall-off of `T_RadiusDamage`.
    fn points_at(&self, victim: Vec3, explosion: Explosion) -> Option<f32> {
        const SWEET_SPOT: std::ops::Range<f32> = 28.1..48.3;
        let distance = Some(victim.distance(explosion.center)).filter(|&distance| distance <= explosion.radius)?;
        let is_evened = self.world.msets.rocketjump_fix && SWEET_SPOT.contains(&distance);
        Some(explosion.damage - 0.5 * if is_evened { SWEET_SPOT.start } else { distance })
            .filter(|&points| points > 0.0)
    }

    /// Whether a clear line leads to the point, or to one of four beside it.
    fn reaches_around(&self, from: Vec3, to: Vec3) -> bool {
        [(0.0, 0.0), (15.0, 15.0), (15.0, -15.0), (-15.0, 15.0), (-15.0, -15.0)].into_iter().any(|(x, y)| {
            self.engine.trace(from, Bounds::POINT, to + Vec3::new(x, y, 0.0), None, Contents::MASK_SOLID).fraction
                == 1.0
        })
    }
}
