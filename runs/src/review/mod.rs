//! Signs that a run deserves a moderator's look. None of them proves anything, and none changes a board.

mod clocks;
mod copies;
mod regularity;

pub use copies::Handwriting;

use crate::Verdict;
use crate::api::Flag;
use crate::replay::{Command, Replay, Sample};

/// How the reason of an `unverifiable` verdict begins if the replay is at odds with the map, and chance may be why.
pub const SUSPECT: &str = "it does not check out, perhaps innocently";

/// A forger can bring about the excuses that spare honest runs a mismatch, so an excused run is shown to a moderator.
pub fn flag_of(verdict: &Verdict) -> Option<Flag> {
    match verdict {
        Verdict::Unverifiable { reason } if reason.starts_with(SUSPECT) => {
            Some(Flag { kind: "suspect".to_owned(), detail: reason.clone() })
        }
        _ => None,
    }
}

/// What stands out in one run. To compare runs with each other, see [`Handwriting`].
pub fn flags(replay: &Replay) -> Vec<Flag> {
    let findings = [
        ("clocks_disagree", clocks::disagreement(&replay.header.run)),
        ("stall", clocks::stall(replay)),
        ("frames_missing", clocks::missing_frames(replay)),
        ("regular_timing", regularity::metronome(replay)),
        ("regular_turning", regularity::even_turning(replay)),
        ("perfect_strafing", regularity::perfect_strafing(replay)),
    ];
    findings.into_iter().filter_map(|(kind, detail)| Some(Flag { kind: kind.to_owned(), detail: detail? })).collect()
}

/// The commands from the start to the finish, each with its result. None if the replay has no inputs.
fn timed_steps(replay: &Replay) -> Vec<(Command, Sample)> {
    let span = replay.header.span;
    let end = span.finish.map_or(usize::MAX, |finish| finish as usize + 1);
    let commands = replay.inputs.iter().flat_map(|inputs| inputs.commands.iter().copied());
    commands.zip(replay.path.iter().copied()).take(end).skip(span.start as usize).collect()
}

/// How far the view turned from one command to the next, in pitch and yaw.
fn turn(before: &Command, after: &Command) -> [i16; 2] {
    [0, 1].map(|axis| after.angles[axis].wrapping_sub(before.angles[axis]))
}
