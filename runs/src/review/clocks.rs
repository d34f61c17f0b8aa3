//! Time that the commands do not account for.

use crate::replay::Replay;
use crate::{Run, RunTime, WORLD};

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

/// The furthest that commands ran ahead of the server's frames, which is time in which doors and hazards stood still.
pub(super) fn missing_frames(replay: &Replay) -> Option<String> {
    const FRAME_MS: i64 = 100;
    /// Yamagi's frames come late under traffic.
    const SLOWEST_FRAME_MS: i64 = 125;
    const NOTABLE_MS: i64 = 500;
    // Where a run names its world, that either keeps the player's time or the verifier checks it against theirs.
    let inputs = replay.inputs.as_ref().filter(|_| replay.header.extras.get(WORLD).is_none())?;
    let span = replay.header.span;
    let (first, end) = (span.start.saturating_add(1), span.finish?.saturating_add(1));
    let marks = inputs.frames.iter().map(|mark| mark.commands).filter(|commands| (first..end).contains(commands));
    let (mut from, mut ahead, mut worst) = (first, 0, (0, first));
    for to in marks.chain([end]) {
        let commands = inputs.commands.iter_from(from as usize).take(to.saturating_sub(from) as usize);
        // Frames without commands are owed the burst that follows them.
        ahead = match commands.map(|command| i64::from(command.msec)).sum::<i64>() {
            0 => ahead - FRAME_MS,
            ms => (ahead + ms - SLOWEST_FRAME_MS).max(ahead.min(0)),
        };
        (from, worst) = (to, worst.max((ahead, to)));
    }
    let (ms, command) = worst;
    (ms >= NOTABLE_MS).then(|| format!("by command {command}, {ms} ms of commands had run without the server's frames"))
}
