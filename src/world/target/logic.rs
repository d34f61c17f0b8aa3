//! Counters, timers, locks and spawners.

use jump_mapfile::Class;

use crate::world::draft::Draft;
use crate::world::fall::Fall;
use crate::world::kind::{Kind, kind};
use crate::world::thing::{Activator, Presence};
use crate::world::time::{FRAME, SECOND, frames};
use crate::world::{Notice, Remark, Scene, Stimulus, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counter {
    pub left: i32,
    pub is_silent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timer {
    /// Seconds between firings, give or take `spread`.
    pub period: f32,
    pub spread: f32,
    /// Seconds before the first firing, when it starts with the map.
    pub head_start: Option<f32>,
}

/// A relay that the map's start uses.
pub fn always(draft: &mut Draft) -> Kind {
    draft.thing.due = Some(1);
    draft.fixture.delay = Some(frames(draft.keys.float("delay").max(0.2)) - 1);
    Kind::LevelFlagsTest { needs: 0 }
}

pub fn level_flags(draft: &Draft) -> Kind {
    Kind::LevelFlags { sets: draft.keys.flags() as u8 }
}

/// Its delay passes twice: before the test, and before the firing.
pub fn level_flags_test(draft: &mut Draft) -> Kind {
    draft.fixture.delay = Some(frames(draft.keys.float_or("delay", 1.0)));
    draft.thing.due = draft.fixture.delay;
    Kind::LevelFlagsTest { needs: draft.keys.flags() }
}

pub fn key_lock(draft: &mut Draft) -> Kind {
    draft.fixture.key = draft.keys.get("item").and_then(|name| Class::from_name(&name.to_ascii_lowercase()));
    Kind::KeyLock { quiet_until: 0 }
}

impl Counter {
    pub fn build(draft: &Draft) -> Kind {
        Kind::Counter(Self { left: draft.keys.int_or("count", 2), is_silent: draft.flag(1) })
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { left, .. } = self;
        left <= loaded.left && self == Self { left, ..loaded }
    }
}

impl Timer {
    pub fn build(draft: &mut Draft) -> Kind {
        let keys = draft.keys;
        let period = keys.float_or("wait", 1.0);
        let spread = Some(keys.float("random")).filter(|&spread| spread < period).unwrap_or(period - FRAME as f32);
        let head_start = draft.flag(1).then(|| 1.0 + keys.float("pausetime") + keys.float("delay"));
        draft.thing.due = head_start.and(Some(1));
        Kind::Timer(Self { period, spread, head_start })
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        self == loaded || self == Self { head_start: None, ..loaded }
    }
}

impl Scene<'_> {
    /// As `trigger_counter_use`.
    pub(in crate::world) fn use_counter(&mut self, id: ThingId, activator: Activator) {
        let counter = kind!(self, id, Counter);
        if counter.left <= 0 {
            return;
        }
        counter.left -= 1;
        let Counter { left, is_silent } = *counter;
        if !is_silent {
            self.remark_to(activator, Remark::MoreToGo(left));
        }
        if left == 0 {
            self.fire(id, activator);
        }
    }

    /// As `trigger_key_use`.
    pub(in crate::world) fn use_key_lock(&mut self, id: ThingId, activator: Activator) {
        let Some(key) = self.world.fixtures[id.index()].key else { return };
        // A replay does not say which keys its runner held, so for its viewer every lock gives way.
        if self.is_on_show() {
            self.unlock(id, None);
            return;
        }
        let slot = self.slot_of(activator);
        let Some(visitor) = slot.and_then(|slot| self.players.visitor(slot)) else { return };
        let items = &mut visitor.condition.gains.items;
        if let Some(held) = items.iter().position(|&item| self.world.class_of(item) == Some(key)) {
            items.remove(held);
            let slot = visitor.slot;
            self.note_interaction(slot, id, Stimulus::Touch);
            self.unlock(id, activator);
        } else if let Kind::KeyLock { quiet_until } = &mut self.world.things[id.index()].kind
            && self.world.frame >= *quiet_until
        {
            *quiet_until = self.world.frame + 5 * SECOND;
            self.remark_to(activator, Remark::NeedsItem(key));
        }
    }

    pub(in crate::world) fn unlock(&mut self, id: ThingId, activator: Activator) -> bool {
        self.world.things[id.index()].kind = Kind::Inert;
        self.fire(id, activator);
        true
    }

    /// As `func_timer_use`.
    pub(in crate::world) fn use_timer(&mut self, id: ThingId, activator: Activator) {
        let timer = &mut self.world.things[id.index()];
        timer.activator = activator;
        match (timer.due, self.world.fixtures[id.index()].delay) {
            (Some(_), _) => self.world.schedule(id, None),
            (None, Some(delay)) => self.world.schedule(id, Some(delay)),
            (None, None) => self.timer_is_due(id),
        }
    }

    /// As `func_timer_think`.
    pub(in crate::world) fn timer_is_due(&mut self, id: ThingId) {
        let timer = kind!(self, id, Timer);
        let (head_start, timer) = (timer.head_start.take(), *timer);
        let period = timer.period + self.world.dice(id).signed() * timer.spread;
        match head_start {
            Some(seconds) => self.world.things[id.index()].due = Some(frames(seconds + period)),
            None => {
                self.fire(id, self.world.things[id.index()].activator);
                self.world.schedule(id, Some(frames(period)));
            }
        }
    }

    pub(in crate::world) fn set_level_flags(&mut self, id: ThingId) {
        if let Kind::LevelFlags { sets } = self.world.things[id.index()].kind {
            self.world.loose.level_flags |= sets;
        }
    }

    pub(in crate::world) fn test_level_flags(&mut self, id: ThingId) {
        let Kind::LevelFlagsTest { needs } = self.world.things[id.index()].kind else { return };
        if needs & !u32::from(self.world.loose.level_flags) == 0 {
            self.fire(id, None);
        }
    }

    /// A spawner has one thing, which each use puts back in its place.
    pub(in crate::world) fn use_spawner(&mut self, id: ThingId) {
        let Kind::Spawner { made, velocity } = self.world.things[id.index()].kind else { return };
        self.place(made, self.world.things[id.index()].origin);
        self.world.things[made.index()].presence = Presence::Hidden;
        self.set_presence(made, Presence::Present);
        if let Some(fall) = &mut self.world.things[made.index()].fall {
            *fall = Fall { velocity, ..Fall::default() };
        }
    }

    fn remark_to(&mut self, activator: Activator, remark: Remark) {
        if let Some(slot) = self.slot_of(activator).filter(|_| !self.world.msets.cmsg) {
            self.world.notices.push((slot, Notice::Hint(remark)));
        }
    }
}
