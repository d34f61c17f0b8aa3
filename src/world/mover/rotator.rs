//! Brushes that spin.

use glam::Vec3;
use jump_ffi::Slot;

use super::Motion;
use super::motion::Speeds;
use crate::world::draft::{Built, Draft};
use crate::world::kind::{Kind, kind};
use crate::world::{Cause, Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotator {
    pub motion: Motion,
    pub axis: Vec3,
    pub damage: i32,
    pub hurts_on_touch: bool,
    /// It carries riders, but pushes nothing.
    pub yields: bool,
}

impl Rotator {
    /// As `SP_func_rotating`.
    pub fn build(draft: &mut Draft) -> Built {
        draft.solid_brush()?;
        draft.animate(64, 128)?;
        let mut rotator = Self {
            motion: Motion::new(Speeds::constant(draft.keys.float_or("speed", 100.0))),
            axis: axis(draft.flag(4), draft.flag(8), draft.flag(2)),
            damage: draft.keys.int_or("dmg", 2),
            hurts_on_touch: draft.flag(16),
            yields: draft.flag(32),
        };
        if draft.flag(1) {
            rotator.toggle();
        }
        Ok(Kind::Rotator(rotator))
    }

    fn toggle(&mut self) {
        self.motion.spin = if self.motion.is_moving() { Vec3::ZERO } else { self.axis * self.motion.speeds.top };
    }

    pub fn is_later_state_of(self, mut loaded: Self) -> bool {
        let is_unchanged = self == loaded;
        loaded.toggle();
        is_unchanged || self == loaded
    }

    pub(super) fn can_turn_by(self, angles: Vec3) -> bool {
        angles.cross(self.axis) == Vec3::ZERO
    }
}

impl Scene<'_> {
    pub(in crate::world) fn use_rotator(&mut self, id: ThingId) {
        kind!(self, id, Rotator).toggle();
    }

    /// As `rotating_touch`.
    pub(in crate::world) fn bump_rotator(&mut self, id: ThingId, slot: Slot) {
        let rotator = *kind!(self, id, Rotator);
        if rotator.hurts_on_touch && rotator.motion.is_moving() {
            self.hurt(slot, rotator.damage, Cause::Crushed);
        }
    }
}

/// The angle that turns, as pitch, yaw and roll.
pub(super) fn axis(rolls: bool, pitches: bool, reversed: bool) -> Vec3 {
    let axis = match (rolls, pitches) {
        (true, _) => Vec3::Z,
        (false, true) => Vec3::X,
        (false, false) => Vec3::Y,
    };
    if reversed { -axis } else { axis }
}
