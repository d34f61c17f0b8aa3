use std::fmt;

use serde::{Deserialize, Serialize};

/// What re-simulating a run from its replay showed. A run that nobody has checked has no verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// The inputs produce the path and the time.
    Verified,
    /// They do not.
    Mismatch {
        /// The index in the replay of the first command that diverges.
        command: u32,
        /// How far the simulated player was from the recorded one there, in map units.
        distance: f32,
        /// What diverged.
        reason: String,
    },
    /// The run could not be checked, which says nothing against it.
    Unverifiable { reason: String },
}

impl Verdict {
    /// The permanent word for this kind of verdict.
    pub const fn as_str(&self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Mismatch { .. } => "mismatch",
            Self::Unverifiable { .. } => "unverifiable",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verified => f.write_str("verified"),
            Self::Mismatch { command, distance, reason } => {
                write!(f, "mismatch at command {command}, {distance:.3} units off: {reason}")
            }
            Self::Unverifiable { reason } => write!(f, "unverifiable: {reason}"),
        }
    }
}
