//! The only way in which a player changes the shared world, so that a verifier can do the same without the player.

use jump_ffi::Slot;
use serde::{Deserialize, Serialize};

use super::thing::{Activator, Kind};
use super::{Notice, Scene, ThingId, World};

/// What a player did to a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stir {
    pub thing: ThingId,
    pub stimulus: Stimulus,
    /// The mover that was pushing the player, if it happened within a frame.
    pub during: Option<ThingId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stimulus {
    Touch,
    Damage(i32),
    /// The player stood in a mover's way.
    Block,
}

impl Scene<'_> {
    /// Does what another player once did. What happened within a frame is given before that frame, and waits for
    /// its moment; `is_ahead` says that movers came to that player before the one who is here.
    pub fn replay(&mut self, stir: Stir, is_ahead: bool) {
        match stir.during {
            _ if stir.thing.index() >= self.world.in_play => {}
            Some(_) => self.world.script.push((stir, is_ahead)),
            None => {
                self.world.fuse.reset();
                self.stimulate(stir.thing, stir.stimulus, None);
            }
        }
    }

    /// True if it changed anything.
    pub(super) fn stir(&mut self, by: Slot, thing: ThingId, stimulus: Stimulus) -> bool {
        if self.world.acting.is_none() {
            self.world.fuse.reset();
        }
        let changed = self.stimulate(thing, stimulus, Some(by.index() as u8));
        if changed {
            self.note_stir(by, thing, stimulus);
        }
        changed
    }

    pub(super) fn note_stir(&mut self, by: Slot, thing: ThingId, stimulus: Stimulus) {
        let stir = Stir { thing, stimulus, during: self.world.pushing };
        self.world.notices.push((by, Notice::Stirred(stir)));
        if self.world.can_move_anything(thing) {
            self.world.notices.push((by, Notice::MetMover));
        }
    }

    pub(super) fn replay_stirs_during(&mut self, mover: ThingId, ahead: bool) {
        let is_due = |&(stir, is_ahead): &(Stir, bool)| {
            (stir.during, is_ahead) == (Some(mover), ahead) && stir.stimulus != Stimulus::Block
        };
        while let Some(index) = self.world.script.iter().position(is_due) {
            let (stir, _) = self.world.script.remove(index);
            self.stimulate(stir.thing, stir.stimulus, None);
        }
    }

    fn stimulate(&mut self, id: ThingId, stimulus: Stimulus, activator: Activator) -> bool {
        match (stimulus, self.world.things[id.index()].kind) {
            _ if !self.world.exists(id) => return false,
            (Stimulus::Damage(points), _) => self.damage(id, points, activator),
            (Stimulus::Touch, Kind::DoorSensor(_)) => return self.sense_at_door(id, activator),
            (Stimulus::Touch, Kind::PlatSensor { plat }) => return self.world.exists(plat) && self.sense_on_plat(plat),
            (Stimulus::Touch, Kind::Button(button)) => return button.answers_touch && self.press_button(id, activator),
            (Stimulus::Touch, Kind::Switch(_)) => return self.trip_switch(id, activator),
            (Stimulus::Touch, Kind::Item(_)) => return self.fire_item_once(id, activator),
            (Stimulus::Touch, Kind::Pad(_)) => return self.spend_pad(id),
            (Stimulus::Touch, Kind::KeyLock { .. }) => self.unlock(id, activator),
            _ => return false,
        }
        true
    }
}

impl World {
    /// Whether a stir can change another player's run.
    pub fn bears_on_others(&self, stir: Stir) -> bool {
        matches!(self.things[stir.thing.index()].kind, Kind::Pad(_)) || self.can_move_anything(stir.thing)
    }

    pub(super) fn take_scripted_block(&mut self, mover: ThingId, ahead: bool) -> bool {
        let wanted = (mover, Stimulus::Block, ahead);
        let index = self.script.iter().position(|&(stir, is_ahead)| (stir.thing, stir.stimulus, is_ahead) == wanted);
        index.map(|index| self.script.remove(index)).is_some()
    }

    /// A trigger that only shows a message or plays a sound has no bearing on a time.
    fn can_move_anything(&self, id: ThingId) -> bool {
        let fixture = &self.fixtures[id.index()];
        match self.things[id.index()].kind {
            Kind::Switch(_) | Kind::Item(_) | Kind::Pad(_) => {
                let mut targets = [fixture.target, fixture.kill_target]
                    .into_iter()
                    .flatten()
                    .flat_map(|name| &self.index.lists[name.0]);
                targets.any(|target| target.index() < self.in_play)
            }
            _ => true,
        }
    }
}
