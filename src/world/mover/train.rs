//! Trains and ships, which follow chains of path corners.

use glam::Vec3;
use jump_ffi::{EntityEvent, Solid};

use super::motion::Speeds;
use super::{Goal, Motion, NextStep};
use crate::world::draft::{Built, Draft, Refusal, upright};
use crate::world::kind::{Kind, kind};
use crate::world::thing::{Activator, Presence};
use crate::world::time::frames;
use crate::world::{Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Train {
    pub motion: Motion,
    /// The corner whose `target` comes next. `None` until the train is on its track.
    pub last_passed: Option<ThingId>,
    /// The corner that it is going to, or stands at.
    pub heading: Option<ThingId>,
    /// Seconds at that corner; below 0 it stops there.
    pub wait: f32,
    pub is_running: bool,
    pub toggles: bool,
    pub damage: i32,
    pub spares_until: u32,
}

impl Train {
    pub fn build(draft: &mut Draft) -> Built {
        draft.thing.angles = Vec3::ZERO;
        draft.solid_brush()?;
        if let Some(noise) = draft.keys.bytes("noise") {
            draft.fixture.sounds.moving = draft.engine.sound(noise);
        }
        let damage = if draft.flag(4) { 0 } else { draft.keys.int_or("dmg", 100) };
        Ok(Self::start(draft, 100.0, damage))
    }

    pub fn ship(draft: &mut Draft, model: &str) -> Built {
        draft.fixture.target.ok_or(Refusal::Keys("it needs a \"target\""))?;
        draft.model(model)?;
        draft.shape(upright(16.0, 0.0, 32.0), Solid::Not)?;
        draft.hide_if(true);
        Ok(Self::start(draft, 300.0, 0))
    }

    pub fn corner(draft: &Draft) -> Kind {
        Kind::Corner { wait: draft.keys.float("wait"), speed: draft.keys.float("speed"), jumps: draft.flag(1) }
    }

    pub fn corners(&self) -> [Option<ThingId>; 2] {
        [self.last_passed, self.heading]
    }

    pub fn velocity(&self) -> Vec3 {
        self.motion.velocity
    }

    /// Its speed and its corners depend on its route.
    pub fn is_later_state_of(self, loaded: Self) -> bool {
        (self.toggles, self.damage) == (loaded.toggles, loaded.damage)
    }

    fn start(draft: &mut Draft, default_speed: f32, damage: i32) -> Kind {
        draft.thing.due = Some(1);
        Kind::Train(Self {
            motion: Motion::new(Speeds::constant(draft.keys.float_or("speed", default_speed))),
            last_passed: None,
            heading: None,
            wait: 0.0,
            is_running: draft.flag(1) || !draft.fixture.is_named,
            toggles: draft.flag(2),
            damage,
            spares_until: 0,
        })
    }
}

impl Scene<'_> {
    /// As `train_use`.
    pub(in crate::world) fn use_train(&mut self, id: ThingId, activator: Activator) {
        self.world.things[id.index()].activator = activator;
        self.set_presence(id, Presence::Present);
        let train = *kind!(self, id, Train);
        match train.heading {
            _ if train.is_running && train.toggles => self.stop_train(id),
            _ if train.is_running => {}
            Some(corner) => self.send_train(id, corner),
            None => self.leave_corner(id),
        }
    }

    /// Sends the elevator's train, if it is idle, to the `pathtarget` of whatever used the elevator.
    /// As `trigger_elevator_use`.
    pub(in crate::world) fn use_elevator(&mut self, id: ThingId, user: ThingId) {
        let train = self.world.pick(id, self.world.fixtures[id.index()].target);
        let corner = self.world.pick(id, self.world.fixtures[user.index()].path_target);
        if let Some((train, corner)) =
            train.zip(corner).filter(|(train, _)| self.world.things[train.index()].due.is_none())
        {
            self.send_train(train, corner);
        }
    }

    pub(in crate::world) fn train_is_due(&mut self, id: ThingId) {
        let is_on_track = kind!(self, id, Train).last_passed.is_some();
        match self.travel(id) {
            Some(NextStep::After(_)) => {}
            Some(NextStep::Arrived) => self.train_arrives(id),
            None if is_on_track => self.leave_corner(id),
            None => self.put_on_track(id),
        }
    }

    /// As `func_train_find`.
    fn put_on_track(&mut self, id: ThingId) {
        if let Some(first) = self.next_corner(id) {
            self.place(id, self.origin_at(id, first));
            let is_running = kind!(self, id, Train).is_running;
            self.world.schedule(id, is_running.then_some(1));
        }
    }

    fn leave_corner(&mut self, id: ThingId) {
        // A track of corners in one place would go round for ever within one frame.
        if !self.nested(|scene| scene.set_off(id)) {
            self.world.schedule(id, Some(1));
        }
    }

    /// As `train_next`.
    fn set_off(&mut self, id: ThingId) {
        for may_jump in [true, false] {
            let Some(corner) = self.next_corner(id) else { return };
            let (wait, speed, jumps) = match self.world.things[corner.index()].kind {
                Kind::Corner { wait, speed, jumps } => (wait, speed, jumps),
                _ => (0.0, 0.0, false),
            };
            let train = kind!(self, id, Train);
            if speed != 0.0 {
                train.motion.speeds = Speeds::constant(speed);
            }
            if !jumps {
                train.wait = wait;
                self.sound_departure(id);
                return self.send_train(id, corner);
            }
            if may_jump {
                let origin = self.origin_at(id, corner);
                self.place(id, origin);
                self.restyle(id, |state| (state.old_origin, state.event) = (origin, EntityEvent::OTHER_TELEPORT));
            }
        }
    }

    fn next_corner(&mut self, id: ThingId) -> Option<ThingId> {
        let last = kind!(self, id, Train).last_passed.unwrap_or(id);
        let next = self.world.pick(id, self.world.fixtures[last.index()].target)?;
        kind!(self, id, Train).last_passed = Some(next);
        Some(next)
    }

    fn send_train(&mut self, id: ThingId, corner: ThingId) {
        let train = kind!(self, id, Train);
        (train.heading, train.is_running) = (Some(corner), true);
        if self.head_for(id, Goal::Origin(self.origin_at(id, corner))) {
            self.train_arrives(id);
        }
    }

    /// As `train_wait`.
    fn train_arrives(&mut self, id: ThingId) {
        let train = *kind!(self, id, Train);
        if let Some(corner) = train.heading {
            self.fire_path_target(corner, self.world.things[id.index()].activator);
        }
        if !self.world.exists(id) {
            return;
        }
        if train.wait == 0.0 {
            return self.leave_corner(id);
        }
        if train.wait > 0.0 {
            self.world.schedule(id, Some(frames(train.wait)));
        } else if train.toggles {
            // It picks its next corner now, and goes there when used.
            self.leave_corner(id);
            self.stop_train(id);
        }
        self.sound_arrival(id);
    }

    fn stop_train(&mut self, id: ThingId) {
        let train = kind!(self, id, Train);
        train.is_running = false;
        train.motion.halt();
        self.world.schedule(id, None);
    }

    /// It is the train's lowest corner that follows the track.
    fn origin_at(&self, id: ThingId, corner: ThingId) -> Vec3 {
        self.world.things[corner.index()].origin - self.world.fixtures[id.index()].bounds.mins
    }
}
