//! Buttons.

use glam::Vec3;
use jump_ffi::Effects;

use super::motion::Speeds;
use super::{Goal, Motion, NextStep, Stage, travel_distance};
use crate::world::draft::{Built, Draft};
use crate::world::kind::{Kind, kind};
use crate::world::thing::Activator;
use crate::world::time::wait_frames;
use crate::world::{Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Button {
    pub motion: Motion,
    pub stage: Stage,
    pub released: Vec3,
    pub pressed: Vec3,
    /// Frames that it stays in; `None` is for ever.
    pub wait: Option<u32>,
    pub full_health: Option<i32>,
    pub answers_touch: bool,
}

impl Button {
    /// As `SP_func_button`.
    pub fn build(draft: &mut Draft) -> Built {
        let keys = draft.keys;
        let direction = draft.take_direction();
        let distance = travel_distance(direction, draft.solid_brush()?, keys.int_or("lip", 4));
        draft.look(|state| state.effects = Effects::ANIM01)?;
        if keys.int("sounds") != 1 {
            draft.sounds(["switches/butn2.wav", "", ""]);
        }
        let top = keys.float_or("speed", 40.0);
        let full_health = draft.take_health();
        Ok(Kind::Button(Self {
            motion: Motion::new(Speeds { top, accel: keys.float_or("accel", top), decel: keys.float_or("decel", top) }),
            stage: Stage::Home,
            released: draft.thing.origin,
            pressed: draft.thing.origin + direction * distance,
            wait: wait_frames(keys.float_or("wait", 3.0)),
            full_health,
            answers_touch: full_health.is_none() && !draft.fixture.is_named,
        }))
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { motion, stage, .. } = self;
        motion.speeds == loaded.motion.speeds && self == Self { motion, stage, ..loaded }
    }

    pub(super) fn ends(self) -> [Vec3; 2] {
        [self.released, self.pressed]
    }
}

impl Scene<'_> {
    pub(in crate::world) fn touch_button(&mut self, id: ThingId, activator: Activator) -> bool {
        kind!(self, id, Button).answers_touch && self.press_button(id, activator)
    }

    /// True if the button was out, and now moves in. As `button_fire`.
    pub(in crate::world) fn press_button(&mut self, id: ThingId, activator: Activator) -> bool {
        let button = kind!(self, id, Button);
        if matches!(button.stage, Stage::Leaving | Stage::Away) {
            return false;
        }
        button.stage = Stage::Leaving;
        let pressed = button.pressed;
        self.world.things[id.index()].activator = activator;
        self.sound_departure(id);
        self.move_button(id, pressed);
        true
    }

    pub(in crate::world) fn button_is_due(&mut self, id: ThingId) {
        match self.travel(id) {
            Some(NextStep::After(_)) => {}
            Some(NextStep::Arrived) => self.button_arrives(id),
            None => self.release_button(id),
        }
    }

    /// As `button_return`.
    fn release_button(&mut self, id: ThingId) {
        let button = kind!(self, id, Button);
        button.stage = Stage::Returning;
        let (released, health) = (button.released, button.full_health);
        self.world.things[id.index()].health = health;
        self.show_button(id);
        self.move_button(id, released);
    }

    /// A button is lit from when it is in until it is out again.
    pub(in crate::world) fn show_button(&mut self, id: ThingId) {
        let stage = kind!(self, id, Button).stage;
        let effects = if matches!(stage, Stage::Away | Stage::Returning) { Effects::ANIM23 } else { Effects::ANIM01 };
        self.restyle(id, |state| (state.effects, state.frame) = (effects, (stage == Stage::Away).into()));
    }

    fn move_button(&mut self, id: ThingId, to: Vec3) {
        if self.head_for(id, Goal::Origin(to)) {
            self.button_arrives(id);
        }
    }

    /// As `button_wait` and `button_done`.
    fn button_arrives(&mut self, id: ThingId) {
        let button = kind!(self, id, Button);
        if button.stage == Stage::Returning {
            button.stage = Stage::Home;
            return self.show_button(id);
        }
        button.stage = Stage::Away;
        let wait = button.wait;
        self.show_button(id);
        self.world.schedule(id, wait);
        self.fire(id, self.world.things[id.index()].activator);
    }
}
