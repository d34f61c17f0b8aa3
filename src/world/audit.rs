//! Checks a snapshot, which anybody can write, against what the map allows.
//!
//! Other players may have set anything off at any time, so a thing can be in any state that play leads to. What
//! cannot be is another speed, another track, or a change to something that nothing on the map acts on.

use std::collections::BTreeSet;

use glam::Vec3;
use jump_ffi::{EntityId, Slot};
use jump_mapfile::Class;

use super::fall::Footing;
use super::item::Gift;
use super::kind::{Kind, When};
use super::snapshot::Loose;
use super::target::Fuse;
use super::thing::{Fixture, Name, Presence, Thing};
use super::{Scene, ThingId, World};

/// How far something that falls may be from where it should.
const SLACK: f32 = 2.0;

/// Why a snapshot is not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objection {
    /// No play on this map leads to it.
    Impossible(String),
    /// Play may have led to it, but the map alone does not show how.
    Unconfirmed(String),
}

/// The things that something else on the map can act on.
struct Reach {
    used: BTreeSet<ThingId>,
    killed: BTreeSet<ThingId>,
    spawned: BTreeSet<ThingId>,
}

impl World {
    /// Checks the state that `things` would have in the present frame.
    pub(super) fn audit(&self, things: &[Thing], loose: &Loose) -> Result<(), Objection> {
        let reach = self.reach();
        for (id, thing) in (0..).map(ThingId).zip(things).filter(|(id, thing)| **thing != self.as_settled[id.index()]) {
            let fault = self.fault_of(id, thing, &reach);
            fault.map_or(Ok(()), |fault| Err(Objection::Impossible(format!("{} {fault}", self.describe(id)))))?;
            if thing.presence != Presence::Removed {
                self.audit_track(id, thing)?;
            }
        }
        let delay_of = |id: ThingId| self.fixtures[..self.in_play].get(id.index())?.delay;
        if loose.delayed.len() > Fuse::MOST_DELAYED || loose.delayed.iter().any(|due| delay_of(due.source).is_none()) {
            return Err(Objection::Impossible("a firing is pending from something that has no delay".to_owned()));
        }
        self.audit_bolts(&loose.bolts)
    }

    /// Whether the game can run with this state, whether or not play leads to it.
    pub(super) fn can_play(&self, things: &[Thing], loose: &Loose) -> bool {
        let is_known = |id: ThingId| id.index() < self.in_play;
        let is_sound = |(loaded, thing): (&Thing, &Thing)| {
            loaded == thing
                || ((loaded.kind.behaviour().can_become)(loaded.kind, thing.kind)
                    && thing.references().all(is_known)
                    && thing.origin.is_finite())
        };
        self.as_loaded.iter().zip(things).all(is_sound)
            && loose.delayed.iter().all(|due| is_known(due.source))
            && loose.bolts.len() <= self.most_bolts()
    }

    /// As in "the func_door at 64 0 128".
    pub(super) fn describe(&self, id: ThingId) -> String {
        let fixture = &self.fixtures[id.index()];
        let Vec3 { x, y, z } = (self.as_loaded[id.index()].origin + fixture.bounds.center()).round();
        format!("the {} at {x} {y} {z}", fixture.class.map_or("entity", Class::name))
    }

    /// The things in play that have this name, removed or not.
    pub(super) fn ever_named(&self, name: Option<Name>) -> impl Iterator<Item = ThingId> {
        name.into_iter().flat_map(|Name(list)| &self.index.lists[list]).copied().filter(|id| id.index() < self.in_play)
    }

    fn fault_of(&self, id: ThingId, thing: &Thing, reach: &Reach) -> Option<&'static str> {
        let loaded = &self.as_loaded[id.index()];
        let is_known = |id: ThingId| id.index() < self.in_play;
        let (mut kind, behaviour) = (loaded.kind, loaded.kind.behaviour());
        let can_fall = self.index.falling.contains(&id);
        let stays_put = thing.origin == loaded.origin && thing.angles == loaded.angles;
        if !(behaviour.can_become)(loaded.kind, thing.kind) || !thing.references().all(is_known) {
            Some("has settings other than the map's")
        } else if !thing.origin.is_finite() || !(stays_put || can_fall || kind.motion().is_some()) {
            Some("is not where the map puts it")
        } else if thing.health > loaded.health || (thing.fall.is_some() && !can_fall) {
            Some("is in a state that it cannot have")
        } else if thing.presence != loaded.presence && !self.can_become(id, thing.presence, reach) {
            Some("cannot appear or vanish")
        } else if !self.can_happen(behaviour.acts, id, reach)
            && *thing != (Thing { presence: thing.presence, ..*loaded })
        {
            Some("is active, but nothing sets it off")
        } else {
            None
        }
    }

    fn can_become(&self, id: ThingId, presence: Presence, reach: &Reach) -> bool {
        let behaviour = self.as_loaded[id.index()].kind.behaviour();
        match presence {
            _ if reach.spawned.contains(&id) => true,
            Presence::Removed => reach.killed.contains(&id) || self.can_happen(behaviour.vanishes, id, reach),
            Presence::Present | Presence::Hidden => self.can_happen(behaviour.toggles, id, reach),
        }
    }

    fn can_happen(&self, when: When, id: ThingId, reach: &Reach) -> bool {
        let is_unlocked = |part: ThingId| {
            !self.fixtures[part.index()].is_named
                || self.as_loaded[part.index()].health.is_some()
                || reach.used.contains(&part)
        };
        match when {
            When::Never => false,
            When::Used => reach.used.contains(&id),
            When::Unlocked => self.ever_named(self.fixtures[id.index()].team).chain([id]).any(is_unlocked),
            When::Always => true,
        }
    }

    fn reach(&self) -> Reach {
        let named_by = |name: fn(&Fixture) -> Option<Name>| {
            self.fixtures.iter().flat_map(move |fixture| self.ever_named(name(fixture)))
        };
        let made = |thing: &Thing| if let Kind::Spawner { made, .. } = thing.kind { Some(made) } else { None };
        Reach {
            used: named_by(|fixture| fixture.target).chain(named_by(|fixture| fixture.path_target)).collect(),
            killed: named_by(|fixture| fixture.kill_target).collect(),
            spawned: self.as_loaded.iter().filter_map(made).collect(),
        }
    }
}

impl Scene<'_> {
    /// What can fall and has neither fallen straight down nor rides what it began on, each with its place.
    pub(super) fn strays(&self) -> Vec<(ThingId, Vec3)> {
        let in_play = self.world.index.falling.iter().copied().filter(|id| id.index() < self.world.in_play);
        in_play.filter(|&id| !self.is_accounted_for(id)).map(|id| (id, self.world.things[id.index()].origin)).collect()
    }

    /// Runs the map from its load with nobody in it, and checks that it takes each stray to its place by itself. An item
    /// may slide down a steep face, or be wedged there and never come to rest.
    pub(super) fn audit_by_waiting(
        &mut self,
        player: Slot,
        mut strays: Vec<(ThingId, Vec3)>,
        until: u32,
    ) -> Result<(), Objection> {
        /// Twenty minutes, which is how long a map lasts by default.
        const MOST_FRAMES: u32 = 12_000;
        self.start_afresh(player);
        while let Some(&(stray, _)) = strays.first() {
            if self.world.frame > until.min(MOST_FRAMES) {
                return Err(Objection::Unconfirmed(format!(
                    "{} had been moved before the run",
                    self.world.describe(stray)
                )));
            }
            strays.retain(|&(id, origin)| self.world.things[id.index()].origin.distance(origin) > SLACK);
            self.unseen(|scene| scene.run_frame(&[]));
        }
        Ok(())
    }

    fn is_accounted_for(&self, id: ThingId) -> bool {
        let World { things, as_loaded, as_settled, .. } = &*self.world;
        let (thing, loaded, settled) = (&things[id.index()], &as_loaded[id.index()], &as_settled[id.index()]);
        let is_harmless = matches!(thing.kind, Kind::Item(item) if matches!(item.gift, Gift::Health { .. }));
        let fall = thing.fall.unwrap_or_default();
        if is_harmless
            || thing.presence != Presence::Present
            || (thing.origin, thing.fall) == (settled.origin, settled.fall)
        {
            return true;
        }
        let drop = loaded.origin - thing.origin;
        let way = self.trace_thing(id, loaded.origin, thing.origin);
        let is_clear = way.entity != EntityId::WORLD || way.end.distance(thing.origin) <= SLACK;
        let floats = fall.footing != Footing::Air
            && self.trace_thing(id, thing.origin, thing.origin - Vec3::Z * SLACK).fraction == 1.0;
        let is_straight =
            drop.truncate().length() <= SLACK && drop.z >= 0.0 && fall.velocity.truncate().length() == 0.0;
        let began_on = settled.fall.map(|fall| fall.footing);
        let rides =
            matches!(fall.footing, Footing::Thing(mover) if began_on == Some(fall.footing) && self.lies_on(id, mover));
        (is_straight && is_clear && !floats) || rides
    }

    fn lies_on(&self, id: ThingId, mover: ThingId) -> bool {
        const SLACK: f32 = 8.0;
        let bounds = |id: ThingId| self.engine.linked_bounds(self.world.fixtures[id.index()].entity?);
        bounds(id).zip(bounds(mover)).is_some_and(|(thing, mover)| thing.grown(SLACK).touches(mover))
    }
}
