//! Time that the commands do not account for.

use crate::replay::Replay;
use crate::{Run, RunTime};

const JITTER_MS: u64 = 250;
/// Yamagi's client drops the fraction of each command, which is up to an eighth of an 8 ms one.
const SLOWEST_PERCENT: u64 = 113;
const FASTEST_PERCENT: u64 = 103;
const LONG_STALL_MS: u32 = 1000;

pub(super) fn disagreement(run: &Run) -> Option<String> {
    let commands = run.command_time?;
    let exceeds = |a: RunTime, b: RunTime, percent| u64::from(a.ms()) > u64::from(b.ms()) * percent / 100 + JITTER_MS;
    (exceeds(run.wall_time, commands, SLOWEST_PERCENT) || exceeds(commands, run.wall_time, FASTEST_PERCENT))
        .then(|| format!("the commands add up to {commands} s, while {} s passed on the server", run.wall_time))
}

/// The longest time during the run in which server frames went by without a command.
pub(super) fn stall(replay: &Replay) -> Option<String> {
    let span = replay.header.span;
    let timed = span.start.saturating_add(1)..=span.finish.unwrap_or(u32::MAX);
    let frames: Vec<_> = replay.inputs.as_ref()?.frames.iter().filter(|mark| timed.contains(&mark.commands)).collect();
    let (ms, command) = frames
        .chunk_by(|a, b| a.commands == b.commands)
        .filter_map(|silence| Some((silence.last()?.wall_ms.wrapping_sub(silence[0].wall_ms), silence[0].commands)))
        .max()?;
    (ms >= LONG_STALL_MS).then(|| format!("nothing arrived for {} s before command {command}", RunTime::from_ms(ms)))
}
