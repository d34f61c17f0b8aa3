//! Plays a scene: the map's things and settings at each moment of the demo.

use std::array;
use std::collections::BTreeMap;
use std::iter::Peekable;
use std::slice;

use glam::Vec3;
use jump_runs::scene::{Change, Changed, Look, Scene};
use jump_wire::cs;

use crate::FRAME_MS;
use crate::frame::{Entity, from_eighths};

/// Clients draw 128 models, and projectiles need some.
const THINGS_PER_FRAME: usize = 100;
const MAX_ENTITIES: u16 = 1024;
/// A longer step is a jump, as it is to a client.
const LONGEST_STEP: f32 = 512.0;

pub struct Surroundings<'a> {
    coming: Peekable<slice::Iter<'a, Change>>,
    /// Each thing's entity, and its first look.
    cast: BTreeMap<u16, Entity>,
    present: BTreeMap<u16, Step>,
    /// The settings that the client has yet to be sent.
    pub unsent: BTreeMap<u16, &'a str>,
    models: u8,
    sounds: u8,
}

/// A thing's latest change. Clients spread it over the frame that follows, and so does the path of one who rides it.
struct Step {
    from: Look,
    to: Look,
    ms: f64,
}

impl<'a> Surroundings<'a> {
    pub fn new(scene: &'a Scene, first_entity: u16, (models, sounds): (u8, u8)) -> Self {
        let coming = scene.changes.iter().peekable();
        let mut all =
            Self { coming, cast: BTreeMap::new(), present: BTreeMap::new(), unsent: BTreeMap::new(), models, sounds };
        for change in &scene.changes {
            let number = first_entity + all.cast.len() as u16;
            if let (&Changed::Thing(thing, Some(look)), ..MAX_ENTITIES) = (&change.what, number) {
                let look = all.on_the_wire(look);
                all.cast.entry(thing).or_insert((number, look));
            }
        }
        all
    }

    pub fn baselines(&self) -> impl Iterator<Item = Entity> {
        self.cast.values().copied()
    }

    pub fn advance_to(&mut self, ms: f64) {
        while let Some(change) = self.coming.next_if(|change| f64::from(change.ms) <= ms) {
            match change.what {
                Changed::Thing(thing, None) => _ = self.present.remove(&thing),
                Changed::Thing(thing, Some(to)) => {
                    let ms = change.ms.into();
                    let from = self.present.get(&thing).map_or(to, |step| step.at(ms));
                    self.present.insert(thing, Step { from, to, ms });
                }
                Changed::Setting(index @ (cs::NAME | cs::SKY..=cs::SKY_ROTATE | cs::LIGHTS..cs::ITEMS), ref text) => {
                    self.unsent.insert(index, text);
                }
                Changed::Setting(..) => {}
            }
        }
    }

    /// The things around a place, nearest first.
    pub fn near(&self, place: Vec3, ms: f64) -> impl Iterator<Item = Entity> {
        let mut things: Vec<_> =
            self.present.iter().filter_map(|(thing, step)| Some((self.cast.get(thing)?.0, step))).collect();
        // One whose place is unknown could be right here.
        let distance =
            |look: &Look| if look.centre == [0; 3] { 0 } else { from_eighths(look.centre).distance(place) as u32 };
        things.sort_by_cached_key(|(_, step)| distance(&step.to));
        things.into_iter().take(THINGS_PER_FRAME).map(move |(number, step)| (number, self.on_the_wire(step.at(ms))))
    }

    /// The map itself is the demo's first model, and a beam needs any model at all.
    fn on_the_wire(&self, look: Look) -> Look {
        let model = if (1..=self.models).contains(&look.model) { look.model + 1 } else { look.end.is_some().into() };
        Look { model, sound: if look.sound <= self.sounds { look.sound } else { 0 }, centre: [0; 3], ..look }
    }
}

impl Step {
    fn at(&self, ms: f64) -> Look {
        let Self { from, to, .. } = *self;
        let is_jump = from_eighths(from.origin).distance(from_eighths(to.origin)) > LONGEST_STEP;
        let share = if is_jump { 1.0 } else { ((ms - self.ms) / FRAME_MS).clamp(0.0, 1.0) };
        let blend = |from: [i16; 3], to: [i16; 3]| {
            array::from_fn(|axis| {
                from[axis].wrapping_add((f64::from(to[axis].wrapping_sub(from[axis])) * share) as i16)
            })
        };
        Look { origin: blend(from.origin, to.origin), angles: blend(from.angles, to.angles), ..to }
    }
}
