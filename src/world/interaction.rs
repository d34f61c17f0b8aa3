//! The only way in which a player changes a world, so that a verifier can do the same without the player.

use jump_ffi::Slot;

use super::kind::Kind;
use super::thing::Activator;
use super::{Notice, Scene, ThingId, World};

/// What a player did to a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interaction {
    pub thing: ThingId,
    pub stimulus: Stimulus,
    /// The mover that was pushing the player, if it happened within a frame.
    pub during: Option<ThingId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stimulus {
    Touch,
    Damage(i32),
    /// The player stood in a mover's way.
    Block,
    /// Their projectile did.
    Jam,
}

impl Scene<'_> {
    /// Does what another player once did. What happened within a frame is given before that frame, and waits for
    /// its moment; `is_ahead` says that movers came to that player before the one who is here.
    pub fn replay(&mut self, interaction: Interaction, is_ahead: bool) {
        match interaction.during {
            _ if interaction.thing.index() >= self.world.in_play => {}
            Some(_) => self.world.script.push((interaction, is_ahead)),
            None => {
                self.world.fuse.reset();
                self.stimulate(interaction.thing, interaction.stimulus, None);
            }
        }
    }

    /// True if it changed anything.
    pub(super) fn interact(&mut self, by: Slot, thing: ThingId, stimulus: Stimulus) -> bool {
        if self.world.acting.is_none() {
            self.world.fuse.reset();
        }
        let changed = self.stimulate(thing, stimulus, Some(by.index() as u8));
        if changed {
            self.note_interaction(by, thing, stimulus);
        }
        changed
    }

    pub(super) fn note_interaction(&mut self, by: Slot, thing: ThingId, stimulus: Stimulus) {
        let interaction = Interaction { thing, stimulus, during: self.world.pushing };
        self.world.notices.push((by, Notice::Interacted(interaction)));
        self.world.remember(interaction);
    }

    pub(super) fn replay_interactions_during(&mut self, mover: ThingId, ahead: bool) {
        let is_due = |&(interaction, is_ahead): &(Interaction, bool)| {
            (interaction.during, is_ahead) == (Some(mover), ahead)
                && !matches!(interaction.stimulus, Stimulus::Block | Stimulus::Jam)
        };
        while let Some(index) = self.world.script.iter().position(is_due) {
            let (interaction, _) = self.world.script.remove(index);
            self.stimulate(interaction.thing, interaction.stimulus, None);
        }
    }

    pub(super) fn stimulate(&mut self, id: ThingId, stimulus: Stimulus, activator: Activator) -> bool {
        match stimulus {
            _ if !self.world.exists(id) => false,
            Stimulus::Touch => {
                self.world.things[id.index()].kind.behaviour().set_off.is_some_and(|act| act(self, id, activator))
            }
            Stimulus::Damage(points) => {
                self.damage(id, points, activator);
                true
            }
            Stimulus::Block | Stimulus::Jam => false,
        }
    }
}

impl World {
    /// Whether an interaction can change another player's run.
    pub fn bears_on_others(&self, interaction: Interaction) -> bool {
        matches!(self.things[interaction.thing.index()].kind, Kind::Pad(_)) || self.can_move_anything(interaction.thing)
    }

    pub(super) fn take_scripted(&mut self, mover: ThingId, stimulus: Stimulus, ahead: bool) -> bool {
        let wanted = (mover, stimulus, ahead);
        let index = self
            .script
            .iter()
            .position(|&(interaction, is_ahead)| (interaction.thing, interaction.stimulus, is_ahead) == wanted);
        index.map(|index| self.script.remove(index)).is_some()
    }

    /// A trigger that only shows a message or plays a sound has no bearing on a time.
    pub fn can_move_anything(&self, id: ThingId) -> bool {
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
