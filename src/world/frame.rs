//! One server frame: each thing takes its turn, in the order of the map's entities.

use glam::Vec3;
use jump_ffi::{EntityId, Slot};

use super::kind::Kind;
use super::snapshot::SETTLED_FRAME;
use super::time::SECOND;
use super::{Notice, Scene, ThingId, World};

/// How long a thing counts as active after it last moved.
const LATELY: u32 = 2 * SECOND;

impl Scene<'_> {
    pub(super) fn run_frame(&mut self) {
        self.world.frame += 1;
        self.world.fuse.reset();
        let now = self.world.frame;
        self.world.activity.retain(|&(_, frame)| now.wrapping_sub(frame) < LATELY);
        let slots = self.players.unheld_slots();
        slots.clone().for_each(|slot| self.greet_frame(slot));

        for index in 0..self.world.index.actors.len() {
            self.take_turn(self.world.index.actors[index]);
        }
        self.world.acting = None;
        self.fly_bolts();
        self.fire_delayed();
        if now == SETTLED_FRAME {
            self.world.note_settled_items();
        }

        slots.for_each(|slot| self.end_frame(slot));
        self.put_on_show();
        self.replay_interactions_during(ThingId::MAP, true);
        self.world.script.clear();
    }

    fn take_turn(&mut self, id: ThingId) {
        let (thing, has_team) = (&self.world.things[id.index()], self.world.fixtures[id.index()].team.is_some());
        let is_idle = thing.due.is_none() && thing.fall.is_none() && !has_team && !thing.kind.is_moving();
        if is_idle || !self.world.exists(id) || self.world.leader(id) != id {
            return;
        }
        self.world.acting = Some(id);
        if self.move_team(id) {
            self.for_team(id, Self::act_if_due);
        }
        self.fall(id);
    }

    fn act_if_due(&mut self, id: ThingId) {
        let thing = &mut self.world.things[id.index()];
        if thing.due.take_if(|due| *due <= self.world.frame).is_none() {
            return;
        }
        if let Some(act) = thing.kind.behaviour().due {
            act(self, id);
        }
    }

    /// As in the original, a mover leaves behind a rider who sent no command for a whole frame.
    fn greet_frame(&mut self, slot: Slot) {
        if let Some(visitor) = self.players.visitor(slot) {
            visitor.condition.last_frame.origin = visitor.body.origin;
            visitor.body.ground = visitor.body.ground.filter(|_| !visitor.condition.last_frame.lost_footing);
        }
    }

    fn end_frame(&mut self, slot: Slot) {
        if let Some(mut meeting) = self.meet(slot, ThingId::MAP) {
            meeting.suffer_liquids();
            meeting.suffer_landing();
        }
        let Some(visitor) = self.players.visitor(slot) else { return };
        let began_at = visitor.condition.last_frame.origin;
        visitor.condition.settle(visitor.body);
        visitor.condition.last_frame.origin = began_at;
        visitor.condition.last_frame.lost_footing =
            visitor.body.ground.is_some_and(|ground| self.world.has_just_moved(ground));
        visitor.condition.pass_frame();
    }
}

impl World {
    pub(super) fn note_activity(&mut self, id: ThingId) {
        match self.activity.iter_mut().find(|(active, _)| *active == id) {
            Some((_, frame)) => *frame = self.frame,
            None => self.activity.push((id, self.frame)),
        }
    }

    /// What the timer needs to know of the movers around a player.
    pub(super) fn activity_near(&self, origin: Vec3) -> Option<Notice> {
        /// Within this of a door or lift under way, a player may be waiting for it.
        const BESIDE: f32 = 96.0;
        /// Within this, holding commands back could time a passage.
        const AROUND: f32 = 256.0;
        let mut notice = None;
        for &(id, frame) in &self.activity {
            let thing = &self.things[id.index()];
            let bounds = self.fixtures[id.index()].bounds.at(thing.origin);
            let distance = (bounds.mins - origin).max(origin - bounds.maxs).max_element();
            if distance < BESIDE && frame == self.frame && !matches!(thing.kind, Kind::Rotator(_)) {
                return Some(Notice::MetMover);
            }
            if distance < AROUND {
                notice = Some(Notice::NearMover);
            }
        }
        notice
    }

    /// Whether an entity moved, appeared or vanished in the latest frame.
    fn has_just_moved(&self, entity: EntityId) -> bool {
        self.thing_of(entity).is_some_and(|id| self.activity.contains(&(id, self.frame)))
    }
}
