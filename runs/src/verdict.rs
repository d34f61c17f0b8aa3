use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

/// What re-simulating a run from its replay showed. A run that nobody has checked has no verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// The inputs produce the path and the time.
    Verified,
    /// They do not.
    Mismatch {
        /// The index in the replay of the first command that diverges.
        command: u32,
        /// How far the simulated player was from the recorded one there, in map units.
        #[serde(deserialize_with = "finite")]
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

/// A number beyond `f32` is read as infinity, which JSON would write as `null` and never read again.
fn finite<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    let number = f32::deserialize(deserializer)?;
    if number.is_finite() { Ok(number) } else { Err(de::Error::custom("the distance is too large")) }
}
