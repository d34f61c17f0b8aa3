//! Brushes that appear, vanish, fall or break.

use glam::Vec3;
use jump_ffi::{Solid, Trace};
use jump_runs::Rules;

use super::damage::FATAL;
use super::draft::{Built, Draft};
use super::fall::Fall;
use super::kind::{Kind, kind};
use super::thing::{Activator, Presence};
use super::{Scene, ThingId};

/// A wall that use shows or hides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub toggles: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breakable {
    pub blast: i32,
    pub breaks_when_used: bool,
}

pub(super) fn still(draft: &mut Draft) -> Built {
    draft.solid_brush().and(Ok(Kind::Inert))
}

pub(super) fn wall(draft: &mut Draft) -> Built {
    draft.solid_brush()?;
    draft.animate(8, 16)?;
    if !draft.flag(1 | 2 | 4) {
        return Ok(Kind::Inert);
    }
    draft.hide_if(!draft.flag(4));
    Ok(Kind::Wall(Wall { toggles: draft.flag(2 | 4) }))
}

pub(super) fn weight(draft: &mut Draft) -> Built {
    draft.solid_brush()?;
    draft.shape(draft.fixture.bounds.grown(-1.0), Solid::Brush)?;
    draft.animate(2, 4)?;
    let waits = draft.flag(u32::MAX);
    draft.hide_if(waits);
    draft.thing.due = (!waits).then_some(2);
    Ok(Kind::Weight { damage: draft.keys.int_or("dmg", 100) })
}

pub(super) fn breakable(draft: &mut Draft) -> Built {
    draft.solid_brush()?;
    draft.animate(2, 4)?;
    draft.hide_if(draft.flag(1));
    let breaks_when_used = draft.fixture.is_named && !draft.flag(1);
    draft.thing.health = (!breaks_when_used).then(|| draft.keys.int_or("health", 100));
    Ok(Kind::Breakable(Breakable { blast: draft.keys.int("dmg"), breaks_when_used }))
}

pub(super) fn kill_box(draft: &mut Draft) -> Built {
    draft.brush(Solid::Not).and(Ok(Kind::KillBox))
}

impl Scene<'_> {
    /// As `func_wall_use`.
    pub(super) fn use_wall(&mut self, id: ThingId) {
        if !kind!(self, id, Wall).toggles {
            self.world.things[id.index()].kind = Kind::Inert;
        }
        if !self.appear(id) {
            self.set_presence(id, Presence::Hidden);
        }
    }

    pub(super) fn drop_weight(&mut self, id: ThingId) {
        self.appear(id);
        self.world.things[id.index()].fall.get_or_insert(Fall::default());
    }

    /// As `func_object_touch`, it damages only what it lands flat on.
    pub(super) fn weight_fell(&mut self, id: ThingId, way: &Trace) {
        let Kind::Weight { damage } = self.world.things[id.index()].kind else { return };
        self.world.note_move(id);
        if let Some(hit) = self.world.thing_of(way.entity).filter(|_| way.normal.z >= 1.0) {
            self.damage(hit, damage, None);
        }
    }

    pub(super) fn use_breakable(&mut self, id: ThingId) {
        if !self.appear(id) && kind!(self, id, Breakable).breaks_when_used {
            self.shatter(id, None);
        }
    }

    pub(super) fn shatter(&mut self, id: ThingId, activator: Activator) {
        let blast = kind!(self, id, Breakable).blast;
        self.world.things[id.index()].health = None;
        self.set_presence(id, Presence::Hidden);
        // `func_explosive_explode` measures from the linked box, which begins a unit lower on each axis.
        let offset = if self.world.rules >= Rules::V2 { Vec3::NEG_ONE } else { Vec3::ZERO };
        self.explode(self.world.center(id) + offset, blast, activator);
        self.fire(id, activator);
        if blast == 0 { self.set_presence(id, Presence::Removed) } else { self.blow_up(id) }
    }

    /// Destroys what can be damaged inside the thing's box.
    pub(super) fn kill_inside(&mut self, id: ThingId) {
        let (at, fixture) = (self.world.things[id.index()].origin, &self.world.fixtures[id.index()]);
        self.kill_box(at, fixture.bounds, fixture.entity, |scene, victim| scene.damage(victim, FATAL, None));
    }

    /// Shows a hidden thing. False if it was not hidden.
    fn appear(&mut self, id: ThingId) -> bool {
        let was_hidden = self.world.things[id.index()].presence == Presence::Hidden;
        if was_hidden {
            self.kill_inside(id);
            self.set_presence(id, Presence::Present);
        }
        was_hidden
    }
}
