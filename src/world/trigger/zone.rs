//! Pads that throw, and zones that hurt.

use glam::Vec3;
use jump_ffi::{Bounds, Slot};
use jump_runs::Rules;

use crate::world::draft::{Built, Draft};
use crate::world::kind::{Kind, kind};
use crate::world::thing::Presence;
use crate::world::time::SECOND;
use crate::world::visitor::Blow;
use crate::world::{Cause, Notice, Pickup, Remark, Scene, Stimulus, ThingId};

const WIND: &str = "misc/windfly.wav";
const BUZZ: &str = "world/electro.wav";
const NO_PROTECTION: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pad {
    pub velocity: Vec3,
    /// A player with this many checkpoints is left alone.
    pub spares_at: Option<i32>,
    pub works_once: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hurt {
    pub damage: i32,
    /// Frames between blows.
    pub pause: u32,
    pub toggles: bool,
    pub is_silent: bool,
}

impl Pad {
    pub fn build(draft: &mut Draft) -> Built {
        const FASTEST: f32 = 320.0;
        let keys = draft.keys;
        draft.trigger_brush()?;
        draft.engine.sound(WIND);
        Ok(Kind::Pad(Self {
            velocity: draft.take_trigger_direction() * (keys.float_or("speed", FASTEST).min(FASTEST) * 10.0),
            spares_at: keys.get("target").filter(|target| target.starts_with("checkpoint")).map(|_| keys.int("count")),
            works_once: draft.flag(1),
        }))
    }
}

impl Hurt {
    pub fn build(draft: &mut Draft) -> Built {
        draft.trigger_brush()?;
        draft.hide_if(draft.flag(1));
        draft.engine.sound(BUZZ);
        let pause = if draft.flag(16) { SECOND } else { 1 };
        Ok(Kind::Hurt(Self {
            damage: draft.keys.int_or("dmg", 5),
            pause,
            toggles: draft.flag(2),
            is_silent: draft.flag(4),
        }))
    }
}

impl Scene<'_> {
    /// As `trigger_push_touch`.
    pub(in crate::world) fn touch_pad(&mut self, id: ThingId, slot: Slot) {
        const BETWEEN_GUSTS: u32 = 15;
        let pad = *kind!(self, id, Pad);
        let Some(mut meeting) = self.meet(slot, id) else { return };
        match pad.spares_at {
            Some(needed) if meeting.gains().checkpoints() >= needed => return,
            Some(needed) => meeting.refuse(Remark::BarrierNeedsCheckpoints(needed)),
            None => {}
        }
        meeting.visitor.body.velocity = pad.velocity;
        // The sudden change must not count as a landing.
        meeting.visitor.condition.last_frame.velocity = pad.velocity;
        meeting.notify(Notice::Thrown(id));
        if meeting.rest(BETWEEN_GUSTS) {
            meeting.notify(Notice::Sound(WIND));
        }
        self.interact(slot, id, Stimulus::Touch);
    }

    pub(in crate::world) fn spend_pad(&mut self, id: ThingId) -> bool {
        let works_once = kind!(self, id, Pad).works_once;
        if works_once {
            self.set_presence(id, Presence::Removed);
        }
        works_once
    }

    /// Has something of the map's own touch the one-shot pads. `trigger_push_touch` spends them on anything.
    pub(in crate::world) fn spend_pads_in(&mut self, bounds: Bounds) {
        if self.has_pads_to_spend() {
            self.for_triggers_in(None, bounds, |scene, id| _ = scene.spend_pad(id));
        }
    }

    /// The same for a thing that has moved.
    pub(in crate::world) fn spend_pads_under(&mut self, id: ThingId) {
        let entity = self.world.fixtures[id.index()].entity.filter(|_| self.has_pads_to_spend());
        if let Some(bounds) = entity.and_then(|entity| self.engine.linked_bounds(entity)) {
            self.spend_pads_in(bounds.grown(-super::REACH));
        }
    }

    fn has_pads_to_spend(&self) -> bool {
        self.world.rules >= Rules::V2 && self.world.index.has_one_shot_pads
    }

    /// As `hurt_touch`.
    pub(in crate::world) fn touch_hurt(&mut self, id: ThingId, slot: Slot) {
        let hurt = *kind!(self, id, Hurt);
        let pierces = self.world.fixtures[id.index()].flags & NO_PROTECTION != 0;
        let buzzes = !hurt.is_silent && self.world.frame.is_multiple_of(SECOND);
        let Some(mut meeting) = self.meet(slot, id) else { return };
        if hurt.damage > 0 {
            meeting.notify(Notice::InHazard);
        }
        if !meeting.rest(hurt.pause) {
            return;
        }
        if buzzes {
            meeting.notify(Notice::Sound(BUZZ));
        }
        if hurt.damage == 1 {
            meeting.notify(Notice::Pickup(Pickup::LoseRocketLauncher));
        }
        meeting.suffer(Blow { pierces, ..Blow::new(hurt.damage, Cause::Hazard) });
    }

    pub(in crate::world) fn use_hurt(&mut self, id: ThingId) {
        if kind!(self, id, Hurt).toggles {
            let is_on = self.world.things[id.index()].presence == Presence::Present;
            self.set_presence(id, if is_on { Presence::Hidden } else { Presence::Present });
        }
    }
}
