//! One frame of a world, in which each thing takes its turn in the order of the map's entities, and one tick of a player.

use jump_ffi::{EntityId, Slot};
use jump_runs::Rules;

use super::snapshot::SETTLED_FRAME;
use super::{Scene, ThingId, World};

impl Scene<'_> {
    /// Under the first rules it also ends the tick of these players.
    pub(super) fn run_frame(&mut self, ticking: &[Slot]) {
        self.world.frame += 1;
        self.world.fuse.reset();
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
        if self.world.frame == SETTLED_FRAME && self.world.fresh.is_none() {
            self.world.note_settled_items();
        }
        if self.world.rules < Rules::V2 {
            ticking.iter().for_each(|&slot| self.end_tick(slot));
        }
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

    pub(super) fn begin_tick(&mut self, slot: Slot) {
        if let Some(visitor) = self.players.visitor(slot) {
            visitor.condition.powers.begin_frame();
            visitor.condition.last_frame.origin = visitor.body.origin;
            visitor.body.ground = visitor.body.ground.filter(|_| !visitor.condition.last_frame.lost_footing);
        }
    }

    /// `ClientEndServerFrame`: liquids, falls, and the speed that gates go by until the next tick.
    pub(super) fn end_tick(&mut self, slot: Slot) {
        if let Some(mut meeting) = self.meet(slot, ThingId::MAP) {
            meeting.suffer_liquids();
            meeting.suffer_landing();
        }
        let Some(visitor) = self.players.visitor(slot) else { return };
        let began_at = visitor.condition.last_frame.origin;
        visitor.condition.settle(visitor.body);
        visitor.condition.last_frame.origin = began_at;
        // Under the first rules, a mover left behind a rider who sent no command for a whole frame.
        visitor.condition.last_frame.lost_footing =
            self.world.rules < Rules::V2 && visitor.body.ground.is_some_and(|ground| self.world.has_just_moved(ground));
        visitor.condition.pass_frame();
    }
}

impl World {
    pub(super) fn note_move(&mut self, id: ThingId) {
        if let Some(moved_in) = self.moved_in.get_mut(id.index()) {
            *moved_in = Some(self.frame);
        }
    }

    /// Whether an entity moved, appeared or vanished in the latest frame.
    pub(super) fn has_just_moved(&self, entity: EntityId) -> bool {
        self.thing_of(entity).is_some_and(|id| self.moved_in[id.index()] == Some(self.frame))
    }
}
