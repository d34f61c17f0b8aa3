//! Brushes that move, and push whatever is in their way.

mod button;
mod door;
mod motion;
mod plat;
mod push;
mod rotator;
mod secret_door;
mod track;
mod train;

use glam::Vec3;
use jump_ffi::SoundIndex;

pub(super) use button::Button;
pub(super) use door::{Door, DoorSensor};
use motion::NextStep;
pub(super) use motion::{Goal, Leg, Motion, Ramp, Speeds, Way};
pub(super) use plat::Plat;
pub(super) use push::{Displaced, carried};
pub(super) use rotator::Rotator;
pub(super) use secret_door::SecretDoor;
pub(super) use train::Train;

use super::{Scene, ThingId};

/// Where a mover with two ends is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Home,
    Leaving,
    Away,
    Returning,
}

/// Sounds of movers fade fast.
const NEARBY: f32 = 3.0;

impl Scene<'_> {
    /// Sends a mover on its way. True if it is there already.
    fn head_for(&mut self, id: ThingId, goal: Goal) -> bool {
        // Any order but the mover's own waits for its next turn, so the motion shows a frame later.
        let at_once = self.world.acting == Some(self.world.leader(id));
        self.drive(id, |motion, origin, angles| motion.begin(goal, origin, angles, at_once)) == Some(NextStep::Arrived)
    }

    /// Takes a mover's next step. `None` if it is at rest, and so is due for something else.
    fn travel(&mut self, id: ThingId) -> Option<NextStep> {
        self.drive(id, |motion, _, angles| motion.step(angles))
    }

    fn drive(
        &mut self,
        id: ThingId,
        step: impl FnOnce(&mut Motion, Vec3, Vec3) -> Option<NextStep>,
    ) -> Option<NextStep> {
        let thing = &mut self.world.things[id.index()];
        let next = step(thing.kind.motion()?, thing.origin, thing.angles)?;
        thing.due = match next {
            NextStep::After(frames) => Some(self.world.frame.saturating_add(frames)),
            NextStep::Arrived => None,
        };
        Some(next)
    }

    fn sound_departure(&mut self, id: ThingId) {
        let sounds = self.world.fixtures[id.index()].sounds;
        self.sound_of_travel(id, sounds.start, sounds.moving);
    }

    fn sound_arrival(&mut self, id: ThingId) {
        self.sound_of_travel(id, self.world.fixtures[id.index()].sounds.stop, SoundIndex::NONE);
    }

    fn sound_of_travel(&mut self, id: ThingId, once: SoundIndex, looped: SoundIndex) {
        if self.world.leader(id) == id {
            self.play(id, once, 1.0, NEARBY);
            self.restyle(id, |state| state.sound = looped);
        }
    }
}

/// How far a brush of `size` slides along `direction` to leave `lip` units showing.
fn travel_distance(direction: Vec3, size: Vec3, lip: i32) -> f32 {
    direction.abs().dot(size) - lip as f32
}
