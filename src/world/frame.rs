//! One server frame: each thing takes its turn, in the order of the map's entities.

use glam::Vec3;
use jump_ffi::{EntityId, Slot};
use jump_runs::Rules;

use super::kind::Kind;
use super::snapshot::SETTLED_FRAME;
use super::target::Bolt;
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
        self.players.unheld_slots().for_each(|slot| self.begin_frame(slot));

        for index in 0..self.world.index.actors.len() {
            self.take_turn(self.world.index.actors[index]);
        }
        self.world.acting = None;
        // In `G_RunFrame` a new bolt comes after whatever fired it, and so flies in the same frame.
        if self.world.rules >= Rules::V2 {
            self.fire_delayed();
            self.fly_bolts();
        } else {
            self.fly_bolts();
            self.fire_delayed();
        }
        if now == SETTLED_FRAME {
            self.world.note_settled_items();
        }

        if self.world.rules < Rules::V2 {
            self.end_players_frames();
        }
        self.put_on_show();
        self.replay_interactions_during(ThingId::MAP, true);
        self.world.script.clear();
    }

    /// `ClientEndServerFrames`: liquids, falls, and the speed that gates go by until the next frame.
    pub(super) fn end_players_frames(&mut self) {
        self.players.unheld_slots().for_each(|slot| self.end_frame(slot));
    }

    fn take_turn(&mut self, id: ThingId) {
        let (thing, has_team) = (&self.world.things[id.index()], self.world.fixtures[id.index()].team.is_some());
        let is_idle = thing.due.is_none() && thing.fall.is_none() && !has_team && !thing.kind.is_moving();
        if is_idle || !self.world.exists(id) || self.world.leader(id) != id {
            return;
        }
        // `G_RunEntity` picks the physics before the turn, so a thing that lets go in it falls from the next one.
        let may_fall = thing.fall.is_some() || self.world.rules < Rules::V2;
        self.world.acting = Some(id);
        if self.move_team(id) {
            self.for_team(id, Self::act_if_due);
        }
        if may_fall {
            self.fall(id);
        }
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
    fn begin_frame(&mut self, slot: Slot) {
        if let Some(visitor) = self.players.visitor(slot) {
            visitor.condition.powers.begin_frame();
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
        let is_around = |bolt: Bolt| (bolt.origin - origin).abs().max_element() < AROUND;
        let mut notice = self.bolts().any(|(_, bolt, _)| is_around(bolt)).then_some(Notice::NearMover);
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
    pub(super) fn has_just_moved(&self, entity: EntityId) -> bool {
        self.thing_of(entity).is_some_and(|id| self.activity.contains(&(id, self.frame)))
    }
}
