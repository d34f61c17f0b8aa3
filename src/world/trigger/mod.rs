//! What happens when a player, or a player's shot, touches something.

mod barrier;
mod switch;
mod teleporter;
mod zone;

use jump_ffi::{Bounds, EntityId, Slot};

pub(super) use barrier::{Barrier, CheckpointBrush};
pub(super) use switch::Switch;
pub(super) use teleporter::Teleporter;
pub(super) use zone::{Hurt, Pad};

use super::thing::Presence;
use super::{Scene, ThingId};

/// The engine links every box this much larger on each side.
const REACH: f32 = 1.0;

impl Scene<'_> {
    /// Follows a player's move: the triggers that they now overlap, then the `solids` that they ran into.
    pub(super) fn after_move(&mut self, slot: Slot, solids: &[EntityId]) {
        let Some(visitor) = self.players.visitor(slot).filter(|visitor| visitor.condition.vitals.is_alive()) else {
            return;
        };
        visitor.condition.last_frame.lost_footing = false;

        if !self.engine.is_in_clearing(slot, visitor.body.bounds.at(visitor.body.origin).grown(REACH)) {
            self.touch_triggers(slot);
        }
        for &solid in solids {
            match self.world.thing_of(solid) {
                Some(id) => self.bump(slot, id),
                None => self.bump_bolt(slot, solid),
            }
        }
        let rules = self.world.rules;
        if let Some(mut meeting) = self.meet(slot, ThingId::MAP) {
            meeting.regain(rules);
        }
    }

    /// As `G_TouchTriggers`.
    pub(super) fn touch_triggers(&mut self, slot: Slot) {
        if let Some(body) = self.players.visitor(slot).map(|visitor| visitor.body) {
            let bounds = body.bounds.at(body.origin);
            self.for_triggers_in(Some(slot), bounds, |scene, id| scene.touch(slot, id));
        }
    }

    /// Goes by the engine's order, which decides what happens where triggers overlap.
    pub(super) fn for_triggers_in(
        &mut self,
        body_of: Option<Slot>,
        bounds: Bounds,
        mut action: impl FnMut(&mut Self, ThingId),
    ) {
        let mut found = std::mem::take(&mut self.world.found);
        match body_of {
            Some(slot) => self.engine.triggers_around(slot, bounds.grown(REACH), &mut found),
            None => self.engine.triggers_in(bounds.grown(REACH), &mut found),
        }
        for &entity in &found {
            if let Some(id) =
                self.world.thing_of(entity).filter(|id| self.world.things[id.index()].presence == Presence::Present)
            {
                action(self, id);
            }
        }
        self.world.found = found;
    }

    fn touch(&mut self, slot: Slot, id: ThingId) {
        if let Some(act) = self.world.things[id.index()].kind.behaviour().touched
            && self.meet(slot, id).is_some()
        {
            act(self, id, slot);
        }
    }

    fn bump(&mut self, slot: Slot, id: ThingId) {
        if let Some(act) = self.world.things[id.index()].kind.behaviour().bumped {
            act(self, id, slot);
        }
    }
}
