//! The path at any moment, not only at its samples.

use std::array;

use super::{
    Keys, MARGIN_MS, Replay, Sample, Stance,
    step::{DEGREES_PER_STEP, from_eighths},
};

/// Movers advance once a server frame, and clients spread each step over the next.
const SERVER_FRAME_MS: f64 = 100.0;
/// Bounds the search for a mover's steps, whatever the commands' durations.
const MAX_SAMPLES_PER_FRAME: usize = 32;

/// The player at one moment of a replay.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// In map units.
    pub origin: [f32; 3],
    /// In map units a second.
    pub velocity: [f32; 3],
    /// Pitch, yaw and roll in degrees.
    pub view: [f32; 3],
    pub keys: Keys,
    pub stance: Stance,
    /// The index of the last sample at or before the moment.
    pub sample: usize,
}

impl Pose {
    /// The horizontal speed in map units a second.
    pub fn speed(&self) -> f32 {
        (self.velocity[0].powi(2) + self.velocity[1].powi(2)).sqrt()
    }

    /// How far the eyes are above the origin.
    pub fn view_height(&self) -> f32 {
        if self.stance.contains(Stance::DUCKED) { -2.0 } else { 22.0 }
    }

    /// The player model's animation frame for this pose, `tick` tenths of a second into a replay.
    pub fn body_frame(&self, tick: u32) -> u8 {
        let moving = self.speed() > 10.0;
        let (first, count) = match (self.stance.contains(Stance::DUCKED), moving) {
            _ if !self.stance.contains(Stance::ON_GROUND) => (67, 1),
            (true, true) => (154, 6),
            (true, false) => (135, 19),
            (false, true) => (40, 6),
            (false, false) => (0, 40),
        };
        first + (tick % count) as u8
    }
}

/// Moments are milliseconds on the run's timer: negative before the start.
impl Replay {
    /// The player at a moment, held at the ends of the recording. It never lies between the ends of a teleport.
    pub fn pose_at(&self, ms: f64) -> Pose {
        let index = self.sample_at(ms);
        let from = &self.path[index];
        let to = self.path.get(index + 1).filter(|to| !to.stance.contains(Stance::SNAPPED)).unwrap_or(from);
        let length = f64::from(to.at.saturating_sub(from.at));
        let share = if length > 0.0 { ((ms - self.moment_of(index)) / length).clamp(0.0, 1.0) as f32 } else { 0.0 };
        let blend =
            |from: [f32; 3], to: [f32; 3]| -> [f32; 3] { array::from_fn(|i| from[i] + (to[i] - from[i]) * share) };

        let own_move = subtract(to.position(), if length > 0.0 { carried(from, to) } else { [0.0; 3] });
        let turn = |i: usize| f32::from(to.view[i].wrapping_sub(from.view[i])) * DEGREES_PER_STEP;
        Pose {
            origin: subtract(blend(from.position(), own_move), self.carry_not_yet_shown(index, ms)),
            velocity: blend(from.units_per_second(), to.units_per_second()),
            view: array::from_fn(|i| from.view_degrees()[i] + turn(i) * share),
            keys: from.keys,
            stance: from.stance,
            sample: index,
        }
    }

    /// The index of the last sample at or before a moment, or of the first sample.
    pub fn sample_at(&self, ms: f64) -> usize {
        let at = ms + f64::from(self.header.span.zero_at);
        // Commands are of much the same length.
        let share = at / self.path.last().map_or(1.0, |last| last.at.into());
        self.sample_near((share * self.path.len() as f64) as usize, ms)
    }

    /// The same, and cheaper if `guess` is within a few samples of the answer.
    pub fn sample_near(&self, guess: usize, ms: f64) -> usize {
        let at = ms + f64::from(self.header.span.zero_at);
        self.path.partition_point_near(guess, |sample| f64::from(sample.at) <= at).saturating_sub(1)
    }

    /// The moment of a sample, or of the last one for an index beyond it.
    pub fn moment_of(&self, sample: usize) -> f64 {
        let at = self.path.get(sample).or(self.path.last()).map_or(0, |sample| sample.at);
        f64::from(at) - f64::from(self.header.span.zero_at)
    }

    /// The first moment worth showing: at most a second before the start.
    pub fn first_moment(&self) -> f64 {
        self.moment_of(0).max(-f64::from(MARGIN_MS)).min(self.last_moment())
    }

    /// The moment of the last sample.
    pub fn last_moment(&self) -> f64 {
        self.moment_of(usize::MAX)
    }

    /// The moment of the finish, or the last one if the replay was cut.
    pub fn finish_moment(&self) -> f64 {
        self.moment_of(self.header.span.finish.map_or(usize::MAX, |finish| finish as usize))
    }

    /// How much of the movers' latest steps a smooth ride has still to cover.
    fn carry_not_yet_shown(&self, index: usize, ms: f64) -> [f32; 3] {
        let mut owed = [0.0; 3];
        for index in (1..=index).rev().take(MAX_SAMPLES_PER_FRAME) {
            let left = (1.0 - (ms - self.moment_of(index)) / SERVER_FRAME_MS) as f32;
            if left <= 0.0 || self.path[index].stance.contains(Stance::SNAPPED) {
                break;
            }
            let step = carried(&self.path[index - 1], &self.path[index]);
            owed = array::from_fn(|i| owed[i] + step[i] * left);
        }
        owed
    }
}

/// The part of the move between two samples that was a mover's doing.
fn carried(from: &Sample, to: &Sample) -> [f32; 3] {
    if !to.stance.contains(Stance::CARRIED) {
        return [0.0; 3];
    }
    let seconds = to.at.saturating_sub(from.at) as f32 / 1000.0;
    subtract(subtract(to.position(), from.position()), to.velocity.map(|speed| from_eighths(speed) * seconds))
}

fn subtract(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    array::from_fn(|i| a[i] - b[i])
}
