//! The map's own blasters, and their bolts.
//!
//! Players are not solid, so a bolt's flight passes through them. But the bolt is a solid point to `Pmove`, and hits
//! a player whose move runs into it. It is then gone for that player, and flies on for the others.

use arrayvec::ArrayVec;
use glam::Vec3;
use jump_ffi::{
    Bounds, Contents, Effects, Engine, EntityId, Impact, ServerFlags, Slot, Solid, SurfaceFlags, TempEntity, Trace,
};
use jump_runs::Rules;

use crate::world::audit::Objection;
use crate::world::draft::Draft;
use crate::world::kind::{Kind, kind};
use crate::world::time::{FRAME, SECOND};
use crate::world::visitor::Blow;
use crate::world::{Cause, Notice, Scene, ThingId, World};

const LIFE: u32 = 2 * SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gun {
    pub velocity: Vec3,
    pub damage: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bolt {
    pub origin: Vec3,
    pub velocity: Vec3,
    pub damage: i32,
    /// The frame in which it fades.
    pub ends: u32,
}

/// The latest bolts that have hit a player, each by its place in the list and the frame in which it fades.
#[derive(Default)]
pub struct SpentBolts(ArrayVec<(usize, u32), 32>);

impl Gun {
    pub fn build(draft: &mut Draft) -> Kind {
        draft.sounds(["weapons/laser2.wav", "", ""]);
        draft.show.bolt_model = draft.engine.model("models/objects/laser/tris.md2");
        let velocity = draft.take_direction() * draft.keys.float_or("speed", 1000.0);
        Kind::Gun(Self { velocity, damage: draft.keys.int_or("dmg", 15) })
    }
}

impl Scene<'_> {
    pub(in crate::world) fn use_gun(&mut self, id: ThingId) {
        let Gun { velocity, damage } = *kind!(self, id, Gun);
        let origin = self.world.things[id.index()].origin;
        let bolt = Bolt { origin, velocity: self.world.bolt_velocity(velocity), damage, ends: self.world.frame + LIFE };
        self.play(id, self.world.fixtures[id.index()].sounds.start, 1.0, 1.0);
        // As in `fire_blaster`, a muzzle in or on a solid hits it at once.
        let muzzle = self.engine.trace(origin, Bounds::POINT, origin, None, Contents::MASK_SHOT);
        if self.world.rules >= Rules::V2 && muzzle.fraction < 1.0 {
            return self.strike(bolt, &muzzle);
        }
        let most = self.world.most_bolts();
        let bolts = &mut self.world.loose.bolts;
        match bolts.iter().position(Option::is_none) {
            Some(free) => bolts[free] = Some(bolt),
            None if bolts.len() < most => bolts.push(Some(bolt)),
            None => {}
        }
        if self.world.acting.is_none() {
            self.place_bolts();
        }
    }

    pub(in crate::world) fn fly_bolts(&mut self) {
        // Not a range: a hit may fire more of them.
        for index in 0.. {
            let Some(place) = self.world.loose.bolts.get_mut(index) else { break };
            let Some(bolt) = place.take().filter(|bolt| bolt.ends > self.world.frame) else { continue };
            let to = bolt.origin + bolt.velocity * FRAME as f32;
            let hit = self.engine.trace(bolt.origin, Bounds::POINT, to, None, Contents::MASK_SHOT);
            if hit.fraction == 1.0 {
                self.world.loose.bolts[index] = Some(Bolt { origin: to, ..bolt });
                self.spend_pads_in(Bounds::POINT.at(to));
            } else if !hit.surface.contains(SurfaceFlags::SKY) {
                self.strike(bolt, &hit);
            }
        }
        while self.world.loose.bolts.pop_if(|bolt| bolt.is_none()).is_some() {}
    }

    fn strike(&mut self, bolt: Bolt, hit: &Trace) {
        self.show_effect(hit.end, TempEntity::Impact { kind: Impact::Blaster, at: hit.end, normal: hit.normal });
        if let Some(victim) = self.world.thing_of(hit.entity) {
            self.damage(victim, bolt.damage, None);
        }
    }

    /// A player's move ran into an entity, which may be a bolt. The rest is `blaster_touch`.
    pub(in crate::world) fn bump_bolt(&mut self, slot: Slot, entity: EntityId) {
        /// Units a second: one point of knockback, from a blow that is not one's own.
        const KNOCKBACK: f32 = 2.5;
        let Some((index, bolt, _)) = self.world.bolts().find(|&(.., known)| known == entity) else { return };
        let SpentBolts(spent) = self.players[slot].states.get_mut();
        if spent.contains(&(index, bolt.ends)) {
            return;
        }
        if spent.is_full() {
            spent.remove(0);
        }
        spent.push((index, bolt.ends));
        let Some(mut meeting) = self.meet(slot, ThingId::MAP) else { return };
        let push = bolt.velocity.normalize_or_zero() * KNOCKBACK;
        meeting.visitor.body.velocity += push;
        meeting.notify(Notice::Knocked(push));

        meeting.suffer(Blow { from: Some(bolt.origin), ..Blow::new(bolt.damage, Cause::Bolt) });
    }

    /// Gives each bolt an entity where it is. All copies use the same entities, which stay for the next bolts.
    pub(in crate::world) fn place_bolts(&mut self) {
        let World { loose, show, rules, .. } = &mut *self.world;
        while show.bolts.len() < loose.bolts.len()
            && let Some(entity) = self.engine.spawn()
        {
            self.engine.set_flags(entity, ServerFlags::NO_CLIENT);
            self.engine.add_to_layers(entity);
            show.bolts.push(entity);
        }
        for (index, &entity) in show.bolts.iter().enumerate() {
            let bolt = loose.bolts.get(index).copied().flatten();
            self.engine.set_flags(entity, if bolt.is_some() { ServerFlags::empty() } else { ServerFlags::NO_CLIENT });
            let Some(bolt) = bolt else { continue };
            // It is linked as a solid, so that a move can switch it on. Clients must not predict against it.
            self.engine.set_solid(entity, if *rules >= Rules::V2 { Solid::Box } else { Solid::Not });
            self.engine.place(entity, bolt.origin);
            self.engine.set_solid(entity, Solid::Not);
            if let Some(mut state) = self.engine.state_mut(entity) {
                let Vec3 { x, y, z } = bolt.velocity;
                state.angles = Vec3::new(-z.atan2(x.hypot(y)).to_degrees(), y.atan2(x).to_degrees(), 0.0);
                (state.model, state.effects) = (show.bolt_model, Effects::BLASTER);

                state.old_origin = bolt.origin - bolt.velocity * FRAME as f32;
            }
        }
    }
}

impl World {
    /// Makes the bolts solid that have not hit this player yet, or for nobody, none.
    #[inline]
    pub(in crate::world) fn set_bolts_for(&self, spent: Option<&SpentBolts>, engine: &mut Engine) {
        for (index, bolt, entity) in self.bolts() {
            let is_there = spent.is_some_and(|SpentBolts(spent)| !spent.contains(&(index, bolt.ends)));
            engine.set_solid(entity, if is_there { Solid::Box } else { Solid::Not });
        }
    }

    /// The bolts that can hit a player, each with its place in the list and its entity.
    pub(in crate::world) fn bolts(&self) -> impl Iterator<Item = (usize, Bolt, EntityId)> {
        let bolts = if self.rules >= Rules::V2 && !self.spares_players { &self.loose.bolts[..] } else { &[] };
        let placed = bolts.iter().zip(&self.show.bolts).enumerate();
        placed.filter_map(|(index, (bolt, entity))| Some((index, (*bolt)?, *entity)))
    }

    /// Checks a snapshot's bolts against the map's blasters. A forged one could be stood on, or open a door.
    pub(in crate::world) fn audit_bolts(&self, bolts: &[Option<Bolt>]) -> Result<(), Objection> {
        if bolts.len() > self.most_bolts() {
            return Err(Objection::Impossible("more bolts are in the air than a map can have".to_owned()));
        }
        for bolt in bolts.iter().flatten() {
            let fires_it = |gun: Gun| (self.bolt_velocity(gun.velocity), gun.damage) == (bolt.velocity, bolt.damage);
            let mut guns = self.as_loaded.iter().filter(|thing| matches!(thing.kind, Kind::Gun(gun) if fires_it(gun)));
            if guns.clone().next().is_none() || bolt.ends > self.frame + LIFE {
                return Err(Objection::Impossible("a bolt is in the air that no blaster fires".to_owned()));
            }
            let heading = bolt.velocity.normalize_or_zero();
            let is_ahead = |way: Vec3| way.distance(heading * way.length()) <= 1.0;
            if !guns.any(|gun| is_ahead(bolt.origin - gun.origin)) {
                return Err(Objection::Unconfirmed("a bolt had been pushed aside before the run".to_owned()));
            }
        }
        Ok(())
    }

    /// In flight on the whole map.
    pub(in crate::world) fn most_bolts(&self) -> usize {
        if self.rules >= Rules::V2 { 256 } else { 32 }
    }

    fn bolt_velocity(&self, velocity: Vec3) -> Vec3 {
        if self.rules >= Rules::V2 { self.limit(velocity) } else { velocity }
    }
}
