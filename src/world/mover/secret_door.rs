//! A wall that slides aside and then back.

use glam::Vec3;
use jump_ffi::units;

use super::motion::Speeds;
use super::{Goal, Motion, NextStep};
use crate::world::draft::{Built, Draft};
use crate::world::kind::{Kind, kind};
use crate::world::time::{SECOND, frames};
use crate::world::{Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SecretDoor {
    pub motion: Motion,
    /// Where each of its four slides ends, and the frames that it pauses there.
    pub slides: [(Vec3, Option<u32>); 4],
    pub slide: usize,
    pub can_be_shot: bool,
    pub damage: i32,
    pub spares_until: u32,
}

impl SecretDoor {
    /// As `SP_func_door_secret`.
    pub fn build(draft: &mut Draft) -> Built {
        let [forward, right, up] = units::axes(std::mem::take(&mut draft.thing.angles));
        let size = draft.solid_brush()?;
        let sideways = match (draft.flag(4), draft.flag(2)) {
            (true, _) => -up,
            (false, true) => -right,
            (false, false) => right,
        };
        let aside = draft.thing.origin + sideways * sideways.dot(size).abs();
        let open = aside + forward * forward.dot(size).abs();
        let wait = Some(draft.keys.float_or("wait", 5.0)).filter(|&wait| wait != -1.0).map(frames);
        let can_be_shot = !draft.fixture.is_named || draft.flag(1);
        draft.thing.health = can_be_shot.then_some(0);
        Ok(Kind::SecretDoor(Self {
            motion: Motion::new(Speeds::constant(50.0)),
            slides: [(aside, Some(SECOND)), (open, wait), (aside, Some(SECOND)), (Vec3::ZERO, None)],
            slide: 0,
            can_be_shot,
            damage: draft.keys.int_or("dmg", 2),
            spares_until: 0,
        }))
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { motion, slide, spares_until, .. } = self;
        motion.speeds == loaded.motion.speeds
            && slide < self.slides.len()
            && self == Self { motion, slide, spares_until, ..loaded }
    }

    pub(super) fn stops(self) -> [Vec3; 4] {
        self.slides.map(|(end, _)| end)
    }
}

impl Scene<'_> {
    /// As `door_secret_use`.
    pub(in crate::world) fn use_secret_door(&mut self, id: ThingId) {
        if self.world.things[id.index()].origin == Vec3::ZERO {
            self.slide_secret_door(id, 0);
            self.set_portals_of(id, true);
        }
    }

    pub(in crate::world) fn secret_door_is_due(&mut self, id: ThingId) {
        match self.travel(id) {
            Some(NextStep::After(_)) => {}
            Some(NextStep::Arrived) => self.secret_door_arrives(id),
            None => {
                let next = kind!(self, id, SecretDoor).slide + 1;
                self.slide_secret_door(id, next);
            }
        }
    }

    fn slide_secret_door(&mut self, id: ThingId, slide: usize) {
        let door = kind!(self, id, SecretDoor);
        let Some(&(end, _)) = door.slides.get(slide) else { return };
        door.slide = slide;
        if self.head_for(id, Goal::Origin(end)) {
            self.secret_door_arrives(id);
        }
    }

    fn secret_door_arrives(&mut self, id: ThingId) {
        let door = *kind!(self, id, SecretDoor);
        self.world.schedule(id, door.slides.get(door.slide).and_then(|&(_, pause)| pause));
        if door.slide + 1 == door.slides.len() {
            self.world.things[id.index()].health = door.can_be_shot.then_some(0);
            self.set_portals_of(id, false);
        }
    }
}
