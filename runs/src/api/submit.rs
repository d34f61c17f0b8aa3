//! Sending runs.

use serde::{Deserialize, Serialize};

use super::{Base64, LoginId};
use crate::{Digest, Run, RunId, RunTime};

/// The most runs in one [`Submissions`].
pub const MAX_SUBMISSIONS: usize = 200;

/// `POST /runs`. Sending a run again is harmless.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Submissions<S = Submission> {
    pub submissions: Vec<S>,
}

/// One Hard finish.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Submission {
    pub run: Run,
    /// The encoded replay, if the run was a best on its server.
    pub replay: Option<Base64>,
    /// The server has a replay that is too large to go along, and sends it when asked.
    #[serde(default)]
    pub replay_on_request: bool,
    /// The login that the player held at the finish.
    pub login: Option<LoginId>,
    /// How many finishes an imported best stands for.
    pub completions: Option<u32>,
}

impl From<Run> for Submission {
    fn from(run: Run) -> Self {
        Self { run, replay: None, replay_on_request: false, login: None, completions: None }
    }
}

/// The answer to [`Submissions`]: a receipt for each, in order, sent after a durable commit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Receipts {
    pub receipts: Vec<Receipt>,
}

/// What became of one run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Receipt {
    pub id: RunId,
    pub status: RunStatus,
    /// Why it was refused.
    pub reason: Option<String>,
    /// Where its player now stands, if the run counts.
    pub placing: Option<Placing>,
}

/// Whether a run counts, or why not. All but `refused` mean that it is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Ranked,
    /// Its name is claimed, and it waits for the owner's word.
    Held,
    Removed,
    Banned,
    /// Sending it again will not help.
    Refused,
    #[serde(other)]
    Unranked,
}

/// A player's place on the board that a run went to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Placing {
    /// The rank of the player's best.
    pub rank: u32,
    /// How many players the board has.
    pub players: u32,
    /// Whether this run is that best.
    pub is_best: bool,
    #[serde(rename = "best_ms")]
    pub best: RunTime,
    #[serde(rename = "record_ms")]
    pub record: RunTime,
    /// The map's version, if the board is not the one that scores.
    pub other_version: Option<Digest>,
}

/// `POST /runs/{id}/replay`: the answer to a request for a replay.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ReplayUpload {
    /// `None` if the server no longer has it.
    pub replay: Option<Base64>,
}
