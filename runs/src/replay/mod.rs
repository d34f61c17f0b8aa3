//! A recorded run: every input, the path that it gave, and what happened on the way.
//!
//! `docs/replay-format.md` specifies the bytes.

mod event;
mod format;
mod fps;
mod header;
mod legacy;
mod looks;
mod playback;
mod pose;
mod public;
mod segments;
mod step;
mod track;

pub use event::{Event, EventKind, Rates, Weapon};
pub use format::{DecodeError, FORMAT_VERSION, MAX_BYTES};
pub use fps::FpsMeter;
pub use header::{Beginning, Client, Header, Movement, Setup, Span};
pub use legacy::LegacyError;
pub use looks::{Looks, ProjectileLooks};
pub use playback::{Playback, Projectile, Status, Tally};
pub use pose::Pose;
pub use step::{Command, FrameMark, Keys, Sample, Stance};
pub use track::Track;

use crate::RunTime;

/// The longest run that is recorded whole: six hours.
pub const MAX_RUN_MS: u32 = 6 * 60 * 60 * 1000;
/// The most commands, samples or frame marks in a replay: six hours at 125 a second, with room for the lead-in.
pub const MAX_SAMPLES: usize = 2_800_000;
/// The most events in a replay.
pub const MAX_EVENTS: usize = 500_000;
/// How much is shown before the start and after the finish.
pub const MARGIN_MS: u32 = 1000;
/// An imported replay ends up to this long before its finish, which the earlier mods did not record.
pub const MAX_UNRECORDED_MS: f64 = 250.0;
/// The starting command is not timed, up to this length.
pub const FREE_START_MS: u8 = 50;

/// A recorded run. Cloning shares the bulk of it.
#[derive(Debug, Clone, PartialEq)]
pub struct Replay {
    pub header: Header,
    /// Where the player was, in order of time; never empty. With inputs, sample n is the state after command n.
    pub path: Track<Sample>,
    /// In order of their samples.
    pub events: Track<Event>,
    /// `None` in an imported replay and in a public copy.
    pub inputs: Option<Inputs>,
}

/// What it takes to simulate a run again.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Inputs {
    /// The state before the first command.
    pub beginning: Beginning,
    /// Every usercmd, one for each sample of the path.
    pub commands: Track<Command>,
    /// Where the server's frames fell between the commands.
    pub frames: Track<FrameMark>,
}

impl Replay {
    /// The command clock as the recorded commands give it, less those that a recall took back.
    /// `None` without inputs, or if the replay was cut.
    pub fn command_time(&self) -> Option<RunTime> {
        let commands = &self.inputs.as_ref()?.commands;
        let (start, finish) = (self.header.span.start as usize, self.header.span.finish? as usize);
        let run = start + 1..=start + finish.checked_sub(start)?;
        let kept =
            self.kept_samples().into_iter().flat_map(|segment| segment.clone().zip(commands.iter_from(segment.start)));
        let timed = kept.filter(|(index, _)| run.contains(index)).map(|(_, command)| command);
        let first = commands.get(start)?.msec.saturating_sub(FREE_START_MS);
        Some(RunTime::from_ms(timed.map(|command| u32::from(command.msec)).sum::<u32>() + u32::from(first)))
    }

    /// Whether the recording stopped at a limit before the run ended.
    pub fn is_cut(&self) -> bool {
        self.header.span.finish.is_none()
    }
}
