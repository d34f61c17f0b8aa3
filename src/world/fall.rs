//! Things that gravity pulls on: items, falling brushes and bombs.

use glam::Vec3;
use jump_ffi::{Contents, Trace};

use super::kind::Kind;
use super::thing::Presence;
use super::time::FRAME;
use super::{Scene, ThingId, World};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fall {
    pub velocity: Vec3,
    pub footing: Footing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Footing {
    #[default]
    Air,
    Map,
    Thing(ThingId),
}

/// A surface whose normal rises more than this is a floor.
const FLOOR: f32 = 0.7;

impl Scene<'_> {
    /// Lets a thing fall for one frame, unless it is at rest, as `SV_Physics_Toss` does.
    pub(super) fn fall(&mut self, id: ThingId) {
        let thing = &self.world.things[id.index()];
        let Some(mut fall) =
            thing.fall.filter(|fall| thing.presence == Presence::Present && !self.world.supports(fall.footing))
        else {
            return;
        };
        fall.velocity = self.world.limit(fall.velocity);
        fall.velocity.z -= (f64::from(self.world.msets.gravity) * FRAME) as f32;
        let trace = self.trace_thing(id, thing.origin, thing.origin + fall.velocity * FRAME as f32);
        if trace.end != thing.origin {
            self.place(id, trace.end);
        }
        let hit = self.world.thing_of(trace.entity);
        fall = match trace.fraction < 1.0 {
            true if trace.normal.z > FLOOR => {
                Fall { velocity: Vec3::ZERO, footing: hit.map_or(Footing::Map, Footing::Thing) }
            }
            true => Fall { velocity: fall.velocity.reject_from_normalized(trace.normal), footing: Footing::Air },
            false => Fall { footing: Footing::Air, ..fall },
        };
        self.world.things[id.index()].fall = Some(fall);
        if let Some(act) = self.world.things[id.index()].kind.behaviour().fell {
            act(self, id, &trace);
        }
        self.spend_pads_under(id);
    }

    /// Moves a thing's box through what is solid to it.
    pub(super) fn trace_thing(&self, id: ThingId, from: Vec3, to: Vec3) -> Trace {
        let fixture = &self.world.fixtures[id.index()];
        let is_item = matches!(self.world.things[id.index()].kind, Kind::Item(_));
        let mask = if is_item { Contents::MASK_SOLID } else { Contents::MASK_MONSTER_SOLID };
        self.engine.trace(from, fixture.bounds, to, fixture.entity, mask)
    }
}

impl World {
    /// Whether something on this footing stays put.
    fn supports(&self, footing: Footing) -> bool {
        match footing {
            Footing::Air => false,
            Footing::Map => true,
            Footing::Thing(id) => {
                let below = &self.things[id.index()];
                below.presence == Presence::Present
                    && !below.kind.is_moving()
                    && below.fall.is_none_or(|fall| fall.footing != Footing::Air)
            }
        }
    }
}
