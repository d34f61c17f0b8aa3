//! How things set each other off.

mod blast;
mod bolt;
mod clock;
mod hazard;
mod logic;

use jump_ffi::Slot;
use jump_mapfile::Class;

pub(super) use blast::{Blast, Spray, bomb};
pub(super) use bolt::{Bolt, Gun, SpentBolts};
pub(super) use clock::Clock;
pub(super) use hazard::{Earthquake, Laser};
pub(super) use logic::{Counter, Timer, always, key_lock, level_flags, level_flags_test};

use super::kind::{Kind, Use};
use super::thing::{Activator, Name, Presence};
use super::{Notice, Scene, ThingId, World};

/// A firing that waits out its `delay`. It happens even if its thing is removed meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delayed {
    pub source: ThingId,
    pub along_path: bool,
    pub due: u32,
    pub activator: Activator,
}

/// Keeps a map whose targets form a loop from hanging the server or overflowing its stack.
#[derive(Debug, Default)]
pub(super) struct Fuse {
    depth: u32,
    uses: u32,
    has_warned: bool,
}

impl Fuse {
    const DEEPEST: u32 = 64;
    /// For one frame, or one thing that a player does.
    const MOST_USES: u32 = 5000;
    pub const MOST_DELAYED: usize = 1024;

    pub fn reset(&mut self) {
        (self.depth, self.uses) = (0, 0);
    }

    fn spend(&mut self) -> bool {
        self.uses = self.uses.saturating_add(1);
        let holds = self.depth < Self::DEEPEST && self.uses <= Self::MOST_USES;
        if !holds {
            self.warn();
        }
        holds
    }

    fn warn(&mut self) {
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("this map's targets form a loop, which is cut short; check its \"target\" keys");
        }
    }
}

impl Scene<'_> {
    /// Shows the thing's message, removes its kill targets and uses its targets, now or after its delay.
    /// As `G_UseTargets`.
    pub(super) fn fire(&mut self, source: ThingId, activator: Activator) {
        self.fire_later_or_now(Delayed { source, along_path: false, due: 0, activator });
    }

    /// The same, with `pathtarget` in place of `target`.
    pub(super) fn fire_path_target(&mut self, source: ThingId, activator: Activator) {
        if self.world.fixtures[source.index()].path_target.is_some() {
            self.fire_later_or_now(Delayed { source, along_path: true, due: 0, activator });
        }
    }

    pub(super) fn fire_delayed(&mut self) {
        let (now, mut next) = (self.world.frame, 0);
        // What these firings add waits for the next frame, so that a loop of delays ends.
        for _ in 0..self.world.loose.delayed.len() {
            if self.world.loose.delayed[next].due <= now {
                let firing = self.world.loose.delayed.remove(next);
                self.fire_now(firing, true);
            } else {
                next += 1;
            }
        }
    }

    /// Does `action` unless things have been setting each other off for too long.
    pub(super) fn nested(&mut self, action: impl FnOnce(&mut Self)) -> bool {
        let holds = self.world.fuse.spend();
        if holds {
            self.world.fuse.depth += 1;
            action(self);
            self.world.fuse.depth = self.world.fuse.depth.saturating_sub(1);
        }
        holds
    }

    fn fire_later_or_now(&mut self, firing: Delayed) {
        match self.world.fixtures[firing.source.index()].delay {
            None => self.fire_now(firing, false),
            Some(_) if self.world.loose.delayed.len() >= Fuse::MOST_DELAYED => self.world.fuse.warn(),
            Some(delay) => {
                self.world.loose.delayed.push(Delayed { due: self.world.frame.saturating_add(delay), ..firing })
            }
        }
    }

    fn fire_now(&mut self, Delayed { source, along_path, activator, .. }: Delayed, was_delayed: bool) {
        let fixture = &self.world.fixtures[source.index()];
        let (kills, targets) = (fixture.kill_target, if along_path { fixture.path_target } else { fixture.target });
        // A door opens its area portals itself, and its message is for when it stays shut.
        let is_door = matches!(self.world.things[source.index()].kind, Kind::Door(_));
        if !is_door {
            self.show_message(source, activator);
        }
        let may_go_on = |scene: &Self| was_delayed || scene.world.exists(source);
        self.for_named(kills, |scene, victim| {
            if may_go_on(scene) {
                scene.set_presence(victim, Presence::Removed);
            }
        });
        self.for_named(targets, |scene, target| {
            let is_portal = scene.world.fixtures[target.index()].class == Some(Class::AreaPortal);
            if may_go_on(scene) && (was_delayed || (target != source && !(is_door && is_portal))) {
                scene.nested(|scene| scene.use_thing(target, source, activator));
            }
        });
    }

    /// Centres the thing's message on the activator's screen.
    fn show_message(&mut self, id: ThingId, activator: Activator) {
        if self.world.fixtures[id.index()].message.is_some()
            && let Some(slot) = self.slot_of(activator).filter(|_| !self.world.msets.cmsg)
        {
            self.world.notices.push((slot, Notice::Message(id)));
        }
    }

    pub(super) fn slot_of(&self, activator: Activator) -> Option<Slot> {
        self.engine.slot(activator?.into()).filter(|&slot| self.world.holds(slot))
    }

    /// Does `action` to each thing of that name that still exists when its turn comes.
    pub(super) fn for_named(&mut self, name: Option<Name>, mut action: impl FnMut(&mut Self, ThingId)) {
        let Some(Name(list)) = name else { return };
        for index in 0..self.world.index.lists[list].len() {
            let id = self.world.index.lists[list][index];
            if self.world.exists(id) {
                action(self, id);
            }
        }
    }

    /// Does `action` to each mover in the team of `id`, or to `id` if it has none.
    pub(super) fn for_team(&mut self, id: ThingId, mut action: impl FnMut(&mut Self, ThingId)) {
        match self.world.fixtures[id.index()].team {
            None => action(self, id),
            team => self.for_named(team, action),
        }
    }

    fn use_thing(&mut self, id: ThingId, user: ThingId, activator: Activator) {
        if let Some(act) = self.world.things[id.index()].kind.behaviour().used {
            act(self, id, Use { user, activator });
        }
    }
}

impl World {
    /// The things of that name that still exist.
    pub(super) fn named(&self, name: Option<Name>) -> impl Iterator<Item = ThingId> + Clone {
        name.map_or(&[][..], |Name(list)| &self.index.lists[list]).iter().copied().filter(|&id| self.exists(id))
    }

    /// One of the first eight things of that name, by the dice of `picker`. As `G_PickTarget`.
    pub(super) fn pick(&self, picker: ThingId, name: Option<Name>) -> Option<ThingId> {
        let mut choices = self.named(name).take(8);
        let count = Some(choices.clone().count()).filter(|&count| count > 0)?;
        choices.nth(self.dice(picker).below(count))
    }

    /// The movers that move with `id`, itself included.
    pub(super) fn team(&self, id: ThingId) -> impl Iterator<Item = ThingId> {
        let team = self.fixtures[id.index()].team;
        self.named(team).chain(team.is_none().then_some(id))
    }

    /// The mover that takes the turns of the team of `id`.
    pub(super) fn leader(&self, id: ThingId) -> ThingId {
        self.fixtures[id.index()].team.map_or(id, |Name(list)| self.index.lists[list][0])
    }
}
