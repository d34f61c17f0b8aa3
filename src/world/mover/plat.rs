//! Lifts.

use glam::Vec3;
use jump_ffi::Bounds;

use super::motion::Speeds;
use super::{Goal, Motion, NextStep, Stage};
use crate::world::draft::{Built, Draft};
use crate::world::kind::{Kind, kind};
use crate::world::time::{FRAME, SECOND};
use crate::world::{Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plat {
    pub motion: Motion,
    /// Home is the bottom. `None` while a named lift waits at the top for its first use.
    pub stage: Option<Stage>,
    pub top: Vec3,
    pub bottom: Vec3,
    pub damage: i32,
    /// The space in which a player calls it.
    pub sensor: Bounds,
}

impl Plat {
    /// As `SP_func_plat`.
    pub fn build(draft: &mut Draft) -> Built {
        let keys = draft.keys;
        draft.thing.angles = Vec3::ZERO;
        let (size, lip) = (draft.solid_brush()?, keys.int_or("lip", 8) as f32);
        let rise = match keys.int("height") {
            0 => size.z - lip,
            height => height as f32,
        };
        let (top, bottom) = (draft.thing.origin, draft.thing.origin - Vec3::Z * rise);
        let stage = (!draft.fixture.is_named).then_some(Stage::Home);
        if stage.is_some() {
            draft.thing.origin = bottom;
        }
        draft.sounds(["plats/pt1_strt.wav", "plats/pt1_mid.wav", "plats/pt1_end.wav"]);
        let per_frame = |key, default| (f64::from(keys.float_or(key, default)) * FRAME) as f32;
        let speeds =
            Speeds { top: per_frame("speed", 200.0), accel: per_frame("accel", 50.0), decel: per_frame("decel", 50.0) };
        let sensor = sensor(draft.fixture.bounds, rise + lip, draft.flag(1));
        Ok(Kind::Plat(Self { motion: Motion::new(speeds), stage, top, bottom, damage: keys.int_or("dmg", 2), sensor }))
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { motion, stage, .. } = self;
        motion.speeds == loaded.motion.speeds && self == Self { motion, stage, ..loaded }
    }

    pub(super) fn ends(self) -> [Vec3; 2] {
        [self.bottom, self.top]
    }
}

/// As `plat_spawn_inside_trigger`.
fn sensor(plat: Bounds, height: f32, only_at_bottom: bool) -> Bounds {
    const INSET: f32 = 25.0;
    let mut sensor = plat.grown(-INSET);
    for axis in 0..2 {
        if sensor.size()[axis] <= 0.0 {
            sensor.mins[axis] = plat.center()[axis];
            sensor.maxs[axis] = plat.center()[axis] + 1.0;
        }
    }
    sensor.mins.z = plat.maxs.z + 8.0 - height;
    sensor.maxs.z = if only_at_bottom { sensor.mins.z } else { plat.maxs.z } + 8.0;
    sensor
}

impl Scene<'_> {
    /// A player is on the lift. True if that changed its plans. As `Touch_Plat_Center`.
    pub(in crate::world) fn sense_on_plat(&mut self, sensor: ThingId) -> bool {
        let Kind::PlatSensor { plat: id } = self.world.things[sensor.index()].kind else { return false };
        if !self.world.exists(id) {
            return false;
        }
        let due = self.world.things[id.index()].due;
        match kind!(self, id, Plat).stage {
            Some(Stage::Home) => self.move_plat(id, Stage::Leaving),
            Some(Stage::Away) => self.world.schedule(id, Some(SECOND)),
            _ => {}
        }
        self.world.things[id.index()].due != due
    }

    pub(in crate::world) fn use_plat(&mut self, id: ThingId) {
        if kind!(self, id, Plat).stage.is_none() {
            self.move_plat(id, Stage::Returning);
        }
    }

    pub(in crate::world) fn plat_is_due(&mut self, id: ThingId) {
        match self.travel(id) {
            Some(NextStep::After(_)) => {}
            Some(NextStep::Arrived) => self.plat_arrives(id),
            None => self.move_plat(id, Stage::Returning),
        }
    }

    /// As `plat_blocked`.
    pub(super) fn turn_plat_back(&mut self, id: ThingId) {
        match kind!(self, id, Plat).stage {
            Some(Stage::Leaving) => self.move_plat(id, Stage::Returning),
            Some(Stage::Returning) => self.move_plat(id, Stage::Leaving),
            _ => {}
        }
    }

    fn move_plat(&mut self, id: ThingId, stage: Stage) {
        let plat = kind!(self, id, Plat);
        plat.stage = Some(stage);
        let end = if stage == Stage::Leaving { plat.top } else { plat.bottom };
        self.sound_departure(id);
        if self.head_for(id, Goal::Origin(end)) {
            self.plat_arrives(id);
        }
    }

    /// As `plat_hit_top` and `plat_hit_bottom`.
    fn plat_arrives(&mut self, id: ThingId) {
        self.sound_arrival(id);
        let plat = kind!(self, id, Plat);
        let is_up = plat.stage == Some(Stage::Leaving);
        plat.stage = Some(if is_up { Stage::Away } else { Stage::Home });
        self.world.schedule(id, is_up.then_some(3 * SECOND));
    }
}
