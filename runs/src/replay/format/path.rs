//! The path. Time, view and keys follow from the commands where there are any; the velocity is predicted to keep
//! its acceleration, and the origin to follow the velocity.

use std::array;

use super::{
    DecodeError,
    coder::{self, Coder, Model, Number, Odds},
};
use crate::replay::{Command, Keys, Sample, Stance, Track};

/// A bigger change of velocity, in eighths of a unit a second per millisecond, is a blow and will not repeat.
const MAX_ACCELERATION: i64 = 40;

pub fn encode(path: &Track<Sample>, commands: Option<&Track<Command>>) -> Vec<u8> {
    coder::encode(PathModel { commands, ..PathModel::default() }, path)
}

pub fn decode(section: &[u8], commands: Option<&Track<Command>>) -> Result<Track<Sample>, DecodeError> {
    coder::decode(PathModel { commands, ..PathModel::default() }, section)
}

#[derive(Default)]
struct PathModel<'a> {
    commands: Option<&'a Track<Command>>,
    index: usize,
    previous: Sample,
    previous_command: Command,
    previous_ms: u32,
    surprising: Odds,
    at: Number,
    view: [Number; 3],
    keys: Number,
    stance: Number,
    axes: [Axis; 3],
    /// Horizontal and vertical; in the air and on the ground; by [`Axis::velocity_context`].
    velocity: [[[Number; 5]; 2]; 2],
    /// Horizontal and vertical; after a right prediction and after a wrong one.
    origin: [[Number; 2]; 2],
}

/// What the previous sample taught about one axis.
#[derive(Default)]
struct Axis {
    velocity_change: i16,
    velocity_surprise: i16,
    origin_was_wrong: bool,
}

impl Model for PathModel<'_> {
    type Item = Sample;

    fn code(&mut self, coder: &mut impl Coder, sample: Sample) -> Sample {
        let mut next = self.code_all_but_motion(coder, sample);
        let ms = next.at.wrapping_sub(self.previous.at);
        for i in 0..3 {
            let (vertical, grounded) = (usize::from(i == 2), usize::from(next.stance.contains(Stance::ON_GROUND)));
            let (axis, velocity) = (&mut self.axes[i], self.previous.velocity[i]);

            let predicted = velocity.wrapping_add(axis.predicted_change(ms, self.previous_ms));
            let model = &mut self.velocity[vertical][grounded][axis.velocity_context()];
            next.velocity[i] = model.code_i16(coder, sample.velocity[i], predicted);
            axis.velocity_surprise = next.velocity[i].wrapping_sub(predicted);
            axis.velocity_change = next.velocity[i].wrapping_sub(velocity);

            // The engine, too, rounds towards zero.
            let thousandths = i64::from(self.previous.origin[i]) * 1000 + i64::from(next.velocity[i]) * i64::from(ms);
            let predicted = (thousandths / 1000) as i16;
            let model = &mut self.origin[vertical][usize::from(axis.origin_was_wrong)];
            next.origin[i] = model.code_i16(coder, sample.origin[i], predicted);
            axis.origin_was_wrong = next.origin[i] != predicted;
        }
        (self.previous, self.previous_ms) = (next, ms);
        next
    }
}

impl PathModel<'_> {
    fn code_all_but_motion(&mut self, coder: &mut impl Coder, sample: Sample) -> Sample {
        let mut next = self.predict();
        let surprising = Sample { origin: sample.origin, velocity: sample.velocity, ..next } != sample;
        if coder.bit(&mut self.surprising, surprising) {
            next.at = self.at.code_u32(coder, sample.at, next.at);
            next.view = array::from_fn(|i| self.view[i].code_i16(coder, sample.view[i], next.view[i]));
            next.keys = Keys::from_bits_retain(self.keys.code_u8(coder, sample.keys.bits(), next.keys.bits()));
            next.stance =
                Stance::from_bits_retain(self.stance.code_u8(coder, sample.stance.bits(), next.stance.bits()));
        }
        next
    }

    fn predict(&mut self) -> Sample {
        let stance = self.previous.stance - Stance::SNAPPED - Stance::CARRIED;
        let Some(&command) = self.commands.and_then(|commands| commands.get(self.index)) else {
            return Sample { at: self.previous.at.wrapping_add(self.previous_ms), stance, ..self.previous };
        };
        let turn = |i: usize| command.angles[i].wrapping_sub(self.previous_command.angles[i]);
        let view = array::from_fn(|i| self.previous.view[i].wrapping_add(turn(i)));
        self.previous_command = command;
        self.index += 1;
        let at = self.previous.at.wrapping_add(command.msec.into());
        Sample { at, view, keys: Keys::of(&command), stance, ..self.previous }
    }
}

impl Axis {
    fn predicted_change(&self, ms: u32, previous_ms: u32) -> i16 {
        let (change, previous_ms) = (i64::from(self.velocity_change), i64::from(previous_ms));
        if previous_ms == 0 || change.abs() > MAX_ACCELERATION * previous_ms {
            return 0;
        }
        (2 * change * i64::from(ms) + previous_ms).div_euclid(2 * previous_ms) as i16
    }

    /// Rounding makes a miss by one likely to be taken back, and large misses come in bursts.
    fn velocity_context(&self) -> usize {
        match self.velocity_surprise {
            0 if self.velocity_change == 0 => 0,
            0 => 1,
            1 => 2,
            -1 => 3,
            _ => 4,
        }
    }
}
