//! Triggers that fire targets.

use glam::Vec3;
use jump_ffi::{Slot, units};
use jump_mapfile::Class;
use jump_runs::Team;

use crate::world::draft::{Built, Draft};
use crate::world::kind::{Kind, kind};
use crate::world::thing::{Activator, Presence};
use crate::world::time::frames;
use crate::world::{Notice, Scene, Stimulus, ThingId, UsedTriggers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch {
    /// Frames until it can fire again; `None` if it fires once.
    pub rest: Option<u32>,
    /// The way that a player must face, or zero.
    pub facing: Vec3,
    pub answers_touch: bool,
    /// From 1 to 10, each player sets off only one trigger of that number.
    pub number: Option<u8>,
    /// Its message goes to everyone when the first Hard player arrives.
    pub announces: bool,
}

impl Switch {
    pub fn build(draft: &mut Draft) -> Built {
        let (keys, once) = (draft.keys, draft.is(Class::TriggerOnce));
        draft.trigger_brush()?;
        draft.hide_if(draft.flag(4) || (once && draft.flag(1)));
        match keys.int("sounds") {
            1 => draft.sounds(["misc/secret.wav", "", ""]),
            2 => draft.sounds(["misc/talk.wav", "", ""]),
            3 => draft.sounds(["misc/trigger1.wav", "", ""]),
            _ => {}
        }
        let count = keys.int("count");
        Ok(Kind::Switch(Self {
            rest: Some(keys.float_or("wait", 0.2)).filter(|&wait| wait > 0.0 && !once).map(frames),
            facing: draft.take_trigger_direction(),
            answers_touch: !draft.flag(2),
            number: (1..=10).contains(&count).then_some(count as u8),
            announces: (11..=20).contains(&count),
        }))
    }

    pub fn fires_once(self) -> bool {
        self.rest.is_none()
    }
}

impl Scene<'_> {
    pub(in crate::world) fn touch_switch(&mut self, id: ThingId, slot: Slot) {
        let switch = *kind!(self, id, Switch);
        let bit = switch.number.and_then(|number| 1_u32.checked_shl(number.into())).unwrap_or(0);
        let UsedTriggers { numbers } = self.players[slot].states.get_mut();
        if !switch.answers_touch || *numbers & bit != 0 {
            return;
        }
        *numbers |= bit;
        let Some(visitor) = self.players.visitor(slot) else { return };
        // In `Touch_Multi` it is the body that must face the right way.
        let angles = visitor.condition.last_frame.body_angles();
        if switch.facing != Vec3::ZERO && units::axes(angles)[0].dot(switch.facing) < 0.0 {
            return;
        }
        let announces = switch.announces && self.world.msets.announcements;
        if announces && visitor.team == Team::Hard && self.world.show.announce_once(id) {
            self.world.notices.push((slot, Notice::Announcement(id)));
        }
        self.interact(slot, id, Stimulus::Touch);
    }

    pub(in crate::world) fn use_switch(&mut self, id: ThingId, activator: Activator) {
        if self.world.things[id.index()].presence == Presence::Hidden {
            self.set_presence(id, Presence::Present);
        } else {
            self.trip_switch(id, activator);
        }
    }

    /// Fires, unless it is resting. As `multi_trigger`.
    pub(in crate::world) fn trip_switch(&mut self, id: ThingId, activator: Activator) -> bool {
        let rest = kind!(self, id, Switch).rest;
        let is_ready = self.world.things[id.index()].due.is_none();
        if is_ready {
            self.world.schedule(id, rest.or(Some(1)));
            self.fire(id, activator);
        }
        is_ready
    }

    pub(in crate::world) fn switch_is_due(&mut self, id: ThingId) {
        if kind!(self, id, Switch).rest.is_none() {
            self.set_presence(id, Presence::Removed);
        }
    }
}
