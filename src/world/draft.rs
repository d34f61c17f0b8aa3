//! A thing being made from its entity's keys.

use std::ops::Range;

use glam::Vec3;
use jump_ffi::{Bounds, Effects, Engine, EntityId, EntityState, Solid, SoundIndex, units};
use jump_mapfile::{Class, Entity, Msets};
use jump_runs::Rules;

use super::kind::Kind;
use super::scenery::Show;
use super::thing::{Fixture, Presence, Sounds, Thing, ThingId};

/// Why an entity is left out.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("is left out: the engine holds no more entities")]
    NoRoom,
    #[error("is left out: its \"model\" is not one of the map's first 253 brush models")]
    NoBrush,
    #[error("is left out: {0}")]
    Keys(&'static str),
    /// Only a class that is declared and not yet written gets this. The test of all classes reports it.
    #[error("is left out: it is missing from the game's table of {0}")]
    Unlisted(&'static str),
}

pub(super) type Built = Result<Kind, Refusal>;

pub(super) struct Draft<'a> {
    pub keys: &'a Entity,
    pub msets: &'a Msets,
    pub engine: &'a mut Engine,
    pub thing: Thing,
    pub fixture: Fixture,
    pub rules: Rules,
    pub is_flag_map: bool,
    pub id: ThingId,
    pub show: &'a mut Show,
    /// How many more entities the map may take.
    pub room: &'a mut usize,
}

impl Draft<'_> {
    pub fn is(&self, class: Class) -> bool {
        self.fixture.class == Some(class)
    }

    /// Whether any of these spawn flags is set.
    pub fn flag(&self, bits: u32) -> bool {
        self.keys.flags() & bits != 0
    }

    /// The direction that its angles give. They no longer turn it. As `G_SetMovedir`.
    pub fn take_direction(&mut self) -> Vec3 {
        match std::mem::take(&mut self.thing.angles).to_array() {
            [0.0, -1.0, 0.0] => Vec3::Z,
            [0.0, -2.0, 0.0] => Vec3::NEG_Z,
            angles => units::axes(angles.into())[0],
        }
    }

    /// A trigger has no direction at all if its angles are zero. As `InitTrigger`.
    pub fn take_trigger_direction(&mut self) -> Vec3 {
        if self.thing.angles == Vec3::ZERO { Vec3::ZERO } else { self.take_direction() }
    }

    /// Makes it its inline model, seen and solid. Returns the model's size.
    pub fn solid_brush(&mut self) -> Result<Vec3, Refusal> {
        self.fixture.is_sent = true;
        self.brush(Solid::Brush)
    }

    /// Makes it an unseen trigger with the bounds of its inline model.
    pub fn trigger_brush(&mut self) -> Result<(), Refusal> {
        self.brush(Solid::Trigger).map(drop)
    }

    pub fn brush(&mut self, solid: Solid) -> Result<Vec3, Refusal> {
        let (number, entity) = (self.keys.inline_model().ok_or(Refusal::NoBrush)?, self.entity()?);
        if !self.engine.set_inline_model(entity, number as usize) {
            return Err(Refusal::NoBrush);
        }
        self.shape(self.engine.bounds(entity).unwrap_or_default(), solid)?;
        Ok(self.fixture.bounds.size())
    }

    /// Gives it a box.
    pub fn shape(&mut self, bounds: Bounds, solid: Solid) -> Result<(), Refusal> {
        let entity = self.entity()?;
        self.engine.set_bounds(entity, bounds);
        (self.fixture.bounds, self.fixture.solid) = (bounds, solid);
        Ok(())
    }

    /// Shows it as a model file.
    pub fn model(&mut self, file: impl AsRef<[u8]>) -> Result<(), Refusal> {
        self.entity()?;
        let model = self.engine.model(file);
        self.look(|state| state.model = model)
    }

    /// Changes how it looks or sounds, and has it sent to clients.
    pub fn look(&mut self, change: impl FnOnce(&mut EntityState)) -> Result<(), Refusal> {
        let entity = self.entity()?;
        self.fixture.is_sent = true;
        if let Some(mut state) = self.engine.state_mut(entity) {
            change(&mut state);
        }
        Ok(())
    }

    /// Animates its textures if one of the two flags is set.
    pub fn animate(&mut self, slow_flag: u32, fast_flag: u32) -> Result<(), Refusal> {
        let (slow, fast) = (self.flag(slow_flag), self.flag(fast_flag));
        self.look(|state| {
            state.effects.set(Effects::ANIM_ALL, slow);
            state.effects.set(Effects::ANIM_ALL_FAST, fast);
        })
    }

    /// Registers the sounds of its start, travel and stop. An empty name is silence.
    pub fn sounds(&mut self, files: [&str; 3]) {
        let [start, moving, stop] =
            files.map(|file| if file.is_empty() { SoundIndex::NONE } else { self.engine.sound(file) });
        self.fixture.sounds = Sounds { start, moving, stop };
    }

    /// Has its model run through these frames for ever, a step every `period` server frames.
    pub fn loop_frames(&mut self, frames: Range<u32>, period: u32) {
        self.show.animate(self.id, frames, period);
    }

    pub fn hide_if(&mut self, hidden: bool) {
        if hidden {
            self.thing.presence = Presence::Hidden;
        }
    }

    /// Its `health` key, which lets it be shot.
    pub fn take_health(&mut self) -> Option<i32> {
        self.thing.health = Some(self.keys.int("health")).filter(|&health| health != 0);
        self.thing.health
    }

    pub fn entity(&mut self) -> Result<EntityId, Refusal> {
        if let Some(entity) = self.fixture.entity {
            return Ok(entity);
        }
        *self.room = self.room.checked_sub(1).ok_or(Refusal::NoRoom)?;
        Ok(*self.fixture.entity.insert(self.engine.spawn().ok_or(Refusal::NoRoom)?))
    }
}

/// A box that is `half_width` to each side, from `bottom` to `top`.
pub(super) const fn upright(half_width: f32, bottom: f32, top: f32) -> Bounds {
    Bounds::new(Vec3::new(-half_width, -half_width, bottom), Vec3::new(half_width, half_width, top))
}
