//! How a game server and the service come to agree: the feed that flows down, and the deeds that go up.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{MapNote, MapState, Submission, WithExtras};
use crate::{Digest, Fingerprint, MapName, PlayerName, RunId, Timestamp, Verdict};

/// The most entries in one [`Feed`], and the most rulings and deeds in one [`Deeds`].
pub const MAX_ENTRIES: usize = 500;
/// The most places in one [`Trail`].
pub const MAX_PLACES: usize = 64;

/// What to add to a sender's dates, given its clock and one's own. A difference that the journey may explain is none.
pub fn clock_correction_ms(theirs: Timestamp, ours: Timestamp) -> i64 {
    const TOLERANCE_MS: u64 = 60_000;
    Some(ours.ms().saturating_sub(theirs.ms())).filter(|ms| ms.unsigned_abs() > TOLERANCE_MS).unwrap_or(0)
}

/// A change to what counts, by a moderator, a verifier, an account's owner or a server's admin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    Removed {
        run: RunId,
    },
    Restored {
        run: RunId,
    },
    /// A run under a claimed name is its owner's.
    Credited {
        run: RunId,
    },
    /// A run is under a claimed name, and waits for the owner's word.
    Held {
        run: RunId,
    },
    /// Without a verdict, the run is to be verified again.
    Judged {
        run: RunId,
        verdict: Option<Verdict>,
    },
    /// The player's runs, past and future, are off the boards.
    Banned {
        player: PlayerName,
        reason: String,
    },
    Unbanned {
        player: PlayerName,
    },
    Merged {
        from: PlayerName,
        into: PlayerName,
    },
    /// A merge into a name without runs.
    Renamed {
        from: PlayerName,
        into: PlayerName,
    },
    /// Undoes a merge or a rename.
    Unmerged {
        from: PlayerName,
        into: PlayerName,
    },
    /// The version of a map that scores.
    Canonical {
        map: MapName,
        version: Fingerprint,
        /// Whether it takes over the board of the version before it.
        #[serde(default)]
        carries_on: bool,
    },
    /// A moderator has listed, tested or retired a map.
    Listed {
        map: MapName,
        state: MapState,
    },
    /// The runs from before `since_ms` no longer score.
    NewBoard {
        map: MapName,
        board: Digest,
        #[serde(rename = "since_ms")]
        since: Timestamp,
        /// The version that the board is for, if it is for a changed map.
        version: Option<Fingerprint>,
    },
    /// Undoes a new board.
    OldBoard {
        map: MapName,
        board: Digest,
    },
    /// A kind from a later version.
    #[serde(other)]
    Unknown,
}

impl Decision {
    /// What it is about. Of the decisions on one subject, the latest stands.
    pub fn subject(&self) -> String {
        match self {
            Self::Removed { run } | Self::Restored { run } => format!("run {run}"),
            Self::Credited { run } | Self::Held { run } => format!("owner {run}"),
            Self::Judged { run, .. } => format!("verdict {run}"),
            Self::Banned { player, .. } | Self::Unbanned { player } => format!("ban {}", player.key()),
            Self::Merged { from, .. } | Self::Renamed { from, .. } | Self::Unmerged { from, .. } => {
                format!("name {}", from.key())
            }
            Self::Canonical { map, .. } => format!("version {}", map.key()),
            Self::Listed { map, .. } => format!("list {}", map.key()),
            Self::NewBoard { board, .. } | Self::OldBoard { board, .. } => format!("board {board}"),
            Self::Unknown => "unknown".into(),
        }
    }

    /// The run that it is about, if it is about one.
    pub fn run(&self) -> Option<RunId> {
        match self {
            Self::Removed { run }
            | Self::Restored { run }
            | Self::Credited { run }
            | Self::Held { run }
            | Self::Judged { run, .. } => Some(*run),
            _ => None,
        }
    }

    /// Whether this leaves its subject as `other` would.
    pub fn fulfils(&self, other: &Self) -> bool {
        use Decision::{Canonical, Judged, Listed, Merged, Renamed};
        self.subject() == other.subject()
            && match (self, other) {
                (Merged { into, .. } | Renamed { into, .. }, Merged { into: wanted, .. })
                | (Merged { into, .. } | Renamed { into, .. }, Renamed { into: wanted, .. }) => {
                    into.same_player(wanted)
                }
                (Judged { .. } | Canonical { .. } | Listed { .. }, _) => self == other,
                _ => std::mem::discriminant(self) == std::mem::discriminant(other),
            }
    }

    /// Whether it leaves its subject as if nothing had ever been decided.
    pub fn is_undoing(&self) -> bool {
        matches!(self, Self::Restored { .. } | Self::Unbanned { .. } | Self::Unmerged { .. } | Self::OldBoard { .. })
    }

    /// The same on a clock that is so far ahead.
    pub fn later_by(mut self, ms: i64) -> Self {
        if let Self::NewBoard { since, .. } = &mut self {
            *since = since.later_by(ms);
        }
        self
    }

    /// What takes it back, where that can be told from the decision alone.
    pub fn opposite(&self) -> Option<Self> {
        Some(match self.clone() {
            Self::Removed { run } => Self::Restored { run },
            Self::Restored { run } => Self::Removed { run },
            Self::Banned { player, .. } => Self::Unbanned { player },
            Self::Unbanned { player } => Self::Banned { player, reason: String::new() },
            Self::Merged { from, into } | Self::Renamed { from, into } => Self::Unmerged { from, into },
            Self::Unmerged { from, into } => Self::Merged { from, into },
            Self::NewBoard { map, board, .. } => Self::OldBoard { map, board },
            _ => return None,
        })
    }
}

/// A noun phrase. One that is about a run ends where the run is to be named.
impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Removed { .. } => f.write_str("the removal of"),
            Self::Restored { .. } => f.write_str("the return of"),
            Self::Credited { .. } => f.write_str("the owner's word for"),
            Self::Held { .. } => f.write_str("the wait for the owner's word on"),
            Self::Judged { verdict: Some(verdict), .. } => write!(f, "the verdict \"{}\" on", verdict.as_str()),
            Self::Judged { verdict: None, .. } => f.write_str("a fresh check of"),
            Self::Banned { player, reason } if reason.is_empty() => write!(f, "the ban on {player}"),
            Self::Banned { player, reason } => write!(f, "the ban on {player} ({reason})"),
            Self::Unbanned { player } => write!(f, "the end of the ban on {player}"),
            Self::Merged { from, into } => write!(f, "the merge of {from} into {into}"),
            Self::Renamed { from, into } => write!(f, "the renaming of {from} to {into}"),
            Self::Unmerged { from, into } => write!(f, "the parting of {from} from {into}"),
            Self::Canonical { map, version, .. } => write!(f, "version {} of {map}", version.id().short()),
            Self::Listed { map, state } => write!(f, "the choice that {map} is {state}"),
            Self::NewBoard { map, version: Some(version), .. } => {
                write!(f, "a new board on {map}, for version {}", version.id().short())
            }
            Self::NewBoard { map, .. } => write!(f, "a new board on {map}"),
            Self::OldBoard { map, .. } => write!(f, "the return to the earlier board of {map}"),
            Self::Unknown => f.write_str("a decision of a later version"),
        }
    }
}

/// A decision that the service has made its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Ruling {
    pub id: Digest,
    #[serde(rename = "date_ms")]
    pub date: Timestamp,
    /// The server that decided it, about a run of its own.
    pub server: Option<String>,
    pub decision: Decision,
}

/// A ruling with the proof that it is the service's, which takes it back after a restore has lost it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Sealed {
    pub ruling: Ruling,
    pub seal: Digest,
}

/// A decision of a server's admin. Sending it again is harmless.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Deed {
    pub id: Digest,
    /// The same for all that one command did.
    pub batch: Digest,
    #[serde(rename = "date_ms")]
    pub date: Timestamp,
    /// The admin's account.
    pub by: String,
    pub decision: Decision,
}

/// What became of a deed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// It holds on the service too.
    Done,
    /// It waits for a moderator.
    Asked,
    Accepted,
    Declined,
    /// Somebody has decided otherwise since.
    Overtaken,
    /// A later deed of the same server took its place while it waited.
    Withdrawn,
    /// It holds on its own server alone.
    #[serde(other)]
    Local,
}

/// An entry's place in the feed. A service that has lost the entry has no such pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Place {
    pub position: i64,
    pub mark: i64,
}

/// `POST /sync`: how far a server has read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Trail {
    /// Its last place, and then ever earlier ones.
    pub places: Vec<Place>,
}

/// The answer to a [`Trail`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Feed {
    /// The service's clock, which the entries' dates are by.
    #[serde(rename = "now_ms")]
    pub now: Timestamp,
    /// The position of the latest place that the service knows, or 0. It has lost what the caller read beyond that.
    pub after: i64,
    pub entries: Vec<FeedEntry>,
    /// Whether further entries follow these.
    pub more: bool,
}

/// One thing that the service holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FeedEntry {
    pub place: Place,
    pub fact: Fact,
}

/// What an entry says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fact {
    /// The caller has delivered this run.
    Run {
        id: RunId,
    },
    Ruling(Sealed),
    /// What became of one of the caller's deeds.
    Answer {
        deed: Deed,
        fate: Fate,
    },
    /// A kind from a later version.
    #[serde(other)]
    Unknown,
}

/// `POST /sync/deeds`. The answers come in the feed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Deeds {
    /// The server's clock, by which its dates are corrected.
    #[serde(rename = "now_ms")]
    pub now: Timestamp,
    /// Whether a deed that needs a moderator is put to one.
    pub may_ask: bool,
    /// Rulings that the service has lost, oldest first.
    pub lost: Vec<Sealed>,
    pub deeds: Vec<Deed>,
}

/// The answer to [`Deeds`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Taken {
    /// Those of the lost rulings that will not return to the caller's feed: they are superseded, or another service's.
    pub dropped: Vec<Digest>,
}

/// `POST /sync/runs`: runs that the caller once delivered, and has lost.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LostRuns {
    pub ids: Vec<RunId>,
}

/// `POST /runs` with all that it has gained. As the answer to [`LostRuns`] it holds as many as fit, and at least one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Deliveries<D = Delivery> {
    pub submissions: Vec<D>,
    /// What the sender knows of their maps.
    #[serde(default)]
    pub maps: Vec<MapNote>,
    /// The sender's clock, by which its dates are corrected.
    #[serde(rename = "now_ms", default, skip_serializing_if = "Option::is_none")]
    pub now: Option<Timestamp>,
}

/// A submission, and how its run stands where it comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Delivery {
    #[serde(flatten)]
    pub submission: WithExtras<Submission>,
    /// The date by which it ranks among equal times, in place of its own.
    #[serde(rename = "tie_date_ms", default, skip_serializing_if = "Option::is_none")]
    pub tie_date: Option<Timestamp>,
    /// It is removed, and so arrives removed if it is new.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// The import that brought it to this server was undone. It counts for as long as another server has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undone: bool,
}

impl From<WithExtras<Submission>> for Delivery {
    fn from(submission: WithExtras<Submission>) -> Self {
        Self { submission, tie_date: None, removed: false, undone: false }
    }
}

impl From<Submission> for Delivery {
    fn from(submission: Submission) -> Self {
        WithExtras::from(submission).into()
    }
}
