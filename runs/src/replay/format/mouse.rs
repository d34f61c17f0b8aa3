//! One view angle, which is most of a replay's size.
//!
//! A mouse turns the view in whole counts of a fixed step, so the counts are coded and the angle follows from them.
//! A small filter predicts the counts. The encoder finds the step and the filter that suit the recording.

use serde::{Deserialize, Serialize};

use super::coder::{Coder, Encoder, Number};

/// Steps and the filter's state are fixed-point numbers with this many fraction bits.
const FRACTION: u32 = 12;
const ONE: i64 = 1 << FRACTION;
/// The filters to try, from a steady hand to a noisy sensor.
const GAINS: [(u8, u8); 7] = [(16, 0), (16, 16), (16, 8), (16, 3), (16, 1), (12, 3), (7, 2)];
/// How many angles they are tried on, from the middle of the recording.
const TRIAL_ANGLES: usize = 1500;

/// How to model one angle.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tuning {
    /// How far one count turns the view. One unit or less means that the angle has no such steps.
    step: u32,
    /// How many sixteenths of each surprise go into the filter's position, and into its speed.
    gains: (u8, u8),
}

impl Tuning {
    pub fn best_for(angles: impl ExactSizeIterator<Item = i16>) -> Self {
        let skipped = angles.len().saturating_sub(TRIAL_ANGLES) / 2;
        let angles: Vec<i16> = angles.skip(skipped).take(TRIAL_ANGLES).collect();
        let size = |tuning: &Self| {
            let (mut encoder, mut model) =
                (Encoder::default(), AngleModel { tuning: *tuning, ..AngleModel::default() });
            for &angle in &angles {
                model.code(&mut encoder, angle);
            }
            encoder.finish().len()
        };
        let steps = [0].into_iter().chain(find_step(&angles));
        steps.flat_map(|step| GAINS.map(|gains| Self { step, gains })).min_by_key(size).unwrap_or_default()
    }
}

/// The largest step of which nearly all small turns are multiples.
fn find_step(angles: &[i16]) -> Option<u32> {
    let sizes = angles.windows(2).map(|pair| i64::from(pair[1].wrapping_sub(pair[0])).abs() * ONE);
    let mut turns: Vec<i64> = sizes.filter(|&turn| turn > ONE).collect();
    turns.sort_unstable();
    let smaller_half = turns.get(..=turns.len() / 2)?;
    let fits = |turn: i64, step: i64| (turn - nearest(turn, step) * step).abs() <= ONE + turn / 100;

    let candidates = std::iter::successors(Some(128 * ONE), |step| Some(step - step / 100));
    let rough = candidates
        .take_while(|&step| step > 3 * ONE)
        .find(|&step| smaller_half.iter().filter(|&&turn| !fits(turn, step)).nth(smaller_half.len() / 20).is_none())?;
    let refine = |step: i64, turns: &[i64]| {
        let counts: i64 = turns.iter().map(|&turn| nearest(turn, step)).sum();
        (turns.iter().sum::<i64>() / counts.max(1)).max(ONE)
    };
    u32::try_from(refine(refine(rough, smaller_half), &turns)).ok()
}

fn nearest(value: i64, step: i64) -> i64 {
    (value + step / 2).div_euclid(step)
}

#[derive(Default)]
pub struct AngleModel {
    pub tuning: Tuning,
    previous: i16,
    /// The part of the client's angle that the command's 16 bits dropped, as far as it can be told.
    dropped: i64,
    /// The filter, in counts: how far its position is ahead of the mouse, and its speed.
    lead: i32,
    speed: i32,
    /// After a right prediction, and after a wrong one.
    counts: [Number; 2],
    was_wrong: bool,
    /// With the mouse at rest, and moving.
    remainder: [Number; 2],
}

impl AngleModel {
    pub fn code(&mut self, coder: &mut impl Coder, angle: i16) -> i16 {
        let step = i64::from(self.tuning.step).max(ONE);
        let turn = angle.wrapping_sub(self.previous);
        let counts = self.code_counts(coder, nearest(i64::from(turn) * ONE, step) as i16);

        let exact = self.dropped + i64::from(counts) * step;
        let expected = (exact >> FRACTION) as i16;
        let turn = match step {
            ONE => expected,
            _ => self.remainder[usize::from(counts != 0)].code_i16(coder, turn, expected),
        };
        self.dropped = (exact - i64::from(turn) * ONE).clamp(0, ONE - 1);
        self.previous = self.previous.wrapping_add(turn);
        self.previous
    }

    fn code_counts(&mut self, coder: &mut impl Coder, counts: i16) -> i16 {
        let predicted = nearest(self.lead.wrapping_add(self.speed).into(), ONE) as i16;
        let counts = self.counts[usize::from(self.was_wrong)].code_i16(coder, counts, predicted);
        self.was_wrong = counts != predicted;

        let surprise = (i32::from(counts) << FRACTION).wrapping_sub(self.lead).wrapping_sub(self.speed);
        let share = |sixteenths: i32| (i64::from(surprise) * i64::from(sixteenths) / 16) as i32;
        self.lead = share(i32::from(self.tuning.gains.0) - 16);
        self.speed = self.speed.wrapping_add(share(self.tuning.gains.1.into()));
        counts
    }
}
