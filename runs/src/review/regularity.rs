//! Keys and turns more exact than a hand's.

use super::{timed_steps, turn};
use crate::RunTime;
use crate::replay::{Command, Keys, Replay, Sample, Stance};

/// Longer commands round a hand's unevenness away.
const LONGEST_TELLING_MSEC: u8 = 17;
const EQUAL_PRESSES: usize = 10;
/// About 20 degrees a second at 125 commands. A slower turn is a few mouse counts, which do repeat.
const SLOWEST_TELLING_TURN: u16 = 30;
const EVEN_TURN_MS: u32 = 2000;
/// The speed that air control aims for; a command adds that many units a second for each second that it lasts.
const WISH_SPEED: f32 = 300.0;
/// How far below the best value the speed along the wished direction may be. Above it, turning lazily is enough.
const PERFECT_MARGIN: f32 = 3.0;
const FEWEST_STRAFES: usize = 250;
const PERFECT_PERCENT: usize = 80;

/// A key that was pressed many times in a row for the same number of commands, at the same interval.
pub(super) fn metronome(replay: &Replay) -> Option<String> {
    let steps = timed_steps(replay);
    let presses_of = |key: Keys| {
        let held = |step: &(Command, Sample)| Keys::of(&step.0).contains(key);
        let spells: Vec<_> = steps.chunk_by(|a, b| held(a) == held(b)).skip_while(|spell| !held(&spell[0])).collect();
        let beats: Vec<_> = spells.chunks_exact(2).map(|beat| (beat[0].len(), beat[1].len(), beat[0][0].0)).collect();
        let equal = beats.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1) && b.2.msec <= LONGEST_TELLING_MSEC);
        equal.map(<[_]>::len).max().unwrap_or(0)
    };
    let (presses, name) = Keys::all().iter_names().map(|(name, key)| (presses_of(key), name)).max()?;
    (presses >= EQUAL_PRESSES).then(|| {
        format!("{} was pressed {presses} times in a row with the same length and interval", name.to_lowercase())
    })
}

/// A long turn whose rate never wavers, whichever way it goes.
pub(super) fn even_turning(replay: &Replay) -> Option<String> {
    let steps = timed_steps(replay);
    let turns: Vec<(u16, u8)> =
        steps.windows(2).map(|pair| (turn(&pair[0].0, &pair[1].0)[1].unsigned_abs(), pair[1].0.msec)).collect();
    // The same rate, but for each turn's rounding to a whole unit.
    let is_even = |&(a, a_ms): &(u16, u8), &(b, b_ms): &(u16, u8)| {
        let (a_ms, b_ms) = (u32::from(a_ms), u32::from(b_ms));
        a.min(b) >= SLOWEST_TELLING_TURN && (u32::from(a) * b_ms).abs_diff(u32::from(b) * a_ms) <= a_ms.max(b_ms)
    };
    let ms = turns.chunk_by(is_even).map(|even| even.iter().map(|&(_, msec)| u32::from(msec)).sum::<u32>()).max()?;
    (ms >= EVEN_TURN_MS).then(|| {
        format!("the view turned at one exact rate for {} s, as with a turn key or a script", RunTime::from_ms(ms))
    })
}

/// Air strafing that keeps to the one angle that gains most.
pub(super) fn perfect_strafing(replay: &Replay) -> Option<String> {
    let steps = timed_steps(replay);
    let misses: Vec<f32> = steps.windows(2).filter_map(|pair| strafing_miss(&pair[0].1, &pair[1])).collect();
    let perfect = misses.iter().filter(|miss| (-PERFECT_MARGIN..=0.5).contains(*miss)).count();
    let percent = (perfect * 100).checked_div(misses.len())?;
    (misses.len() >= FEWEST_STRAFES && percent >= PERFECT_PERCENT)
        .then(|| format!("{percent}% of {} commands in the air were at the angle that gains most", misses.len()))
}

/// By how much the speed along the wished direction exceeded the best value. `None` unless strafing in the air.
fn strafing_miss(before: &Sample, (command, after): &(Command, Sample)) -> Option<f32> {
    let is_free = !before.stance.intersects(Stance::ON_GROUND | Stance::SWIMMING | Stance::FROZEN);
    (is_free && before.speed() > WISH_SPEED && (command.forward, command.side) != (0, 0)).then(|| {
        let wished = after.view_degrees()[1].to_radians() - f32::from(command.side).atan2(command.forward.into());
        let [x, y, _] = before.units_per_second();
        let best = WISH_SPEED - WISH_SPEED * f32::from(command.msec) / 1000.0;
        x * wished.cos() + y * wished.sin() - best
    })
}
