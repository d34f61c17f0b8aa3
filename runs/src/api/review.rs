//! Verifying runs, and what moderators are asked to look at.

use serde::{Deserialize, Serialize};

use super::Base64;
use crate::{MapName, PlayerName, Run, RunId, RunTime, Timestamp, Verdict};

/// The answer to `POST /verifications/lease`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Lease {
    /// `None` while the queue is empty.
    pub job: Option<VerificationJob>,
    /// How long the job stays the caller's before another verifier may take it.
    pub seconds: u32,
}

/// A best that nobody has verified yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct VerificationJob {
    pub run: Run,
    /// The whole replay, inputs included.
    pub replay: Base64,
}

/// `POST /verifications/{run}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct VerificationReport {
    pub verdict: Verdict,
    #[serde(default)]
    pub flags: Vec<Flag>,
}

/// `POST /scenes/{run}`, for a run that `POST /scenes/lease` gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SceneUpload {
    /// An encoded `Scene`.
    pub scene: Base64,
}

/// A reason for a moderator to look at a run. It changes no board.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Flag {
    /// One word, such as `mismatch` or `copied_inputs`. A run has one flag of a kind.
    pub kind: String,
    pub detail: String,
}

/// `GET /moderation`: what waits for a moderator.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ModerationQueue {
    pub flags: Vec<FlaggedRun>,
    /// Claims on names that have imported times.
    pub claims: Vec<PendingClaim>,
}

/// A flag that nobody has dismissed, on a run that nobody has removed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FlaggedRun {
    pub run: RunId,
    pub map: MapName,
    pub player: PlayerName,
    #[serde(rename = "time_ms")]
    pub time: RunTime,
    #[serde(flatten)]
    pub flag: Flag,
}

/// An account that waits for approval.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PendingClaim {
    pub name: PlayerName,
    /// How many maps the name has finished.
    pub maps: u32,
    #[serde(rename = "date_ms")]
    pub date: Timestamp,
}
