//! Reading boards, rankings, players and runs.

use serde::{Deserialize, Serialize};

use super::RunStatus;
use crate::score::Scorecard;
use crate::{Clock, Digest, Fingerprint, MapName, PlayerName, Run, RunId, RunTime, Timestamp, Verdict};

/// The most rows on a page.
pub const MAX_PER_PAGE: u32 = 100;

/// Part of a long list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Page<T> {
    /// Counted from 1.
    pub page: u32,
    pub pages: u32,
    /// The rows of all pages.
    pub total: u32,
    pub rows: Vec<T>,
}

/// `GET /maps/{map}/board`: each player's best on a map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Board {
    pub map: MapName,
    /// The map's version, if this is not the board that scores.
    pub other_version: Option<Digest>,
    #[serde(flatten)]
    pub page: Page<BoardRow>,
    /// The fastest time of the whole board.
    #[serde(rename = "record_ms")]
    pub record: Option<RunTime>,
    /// The fastest run that no earlier mod timed, where the record is an imported one.
    pub best_command_clock: Option<BoardRow>,
    /// The row of the player that the request named.
    pub own: Option<BoardRow>,
}

/// A run on a board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BoardRow {
    pub rank: u32,
    pub run: RunId,
    pub map: MapName,
    pub player: PlayerName,
    #[serde(rename = "time_ms")]
    pub time: RunTime,
    #[serde(rename = "command_ms")]
    pub command_time: Option<RunTime>,
    pub clock: Clock,
    #[serde(rename = "date_ms")]
    pub date: Timestamp,
    /// The game server that it was set on.
    pub server: String,
    pub completions: u32,
    pub has_replay: bool,
    pub verified: bool,
}

/// What players are ranked by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RankBy {
    #[default]
    Points,
    /// The percent score, of players who qualify for one.
    Score,
    /// Maps finished.
    Maps,
}

impl RankBy {
    /// The word in a URL.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Points => "points",
            Self::Score => "score",
            Self::Maps => "maps",
        }
    }
}

/// `GET /rankings/{by}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Ranking {
    /// How many maps the service knows.
    pub map_count: u32,
    #[serde(flatten)]
    pub page: Page<RankingRow>,
}

/// A player's totals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RankingRow {
    pub rank: u32,
    pub player: PlayerName,
    pub points: u32,
    pub percent: Option<f64>,
    #[serde(flatten)]
    pub standing: Scorecard,
}

/// A row of `GET /maps`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MapSummary {
    pub map: MapName,
    pub players: u32,
    pub record: Option<BoardRow>,
}

/// `GET /maps/{map}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MapDetail {
    pub map: MapName,
    pub versions: Vec<MapVersion>,
    /// Each run that was the record on the scoring board when it was set, oldest first.
    pub history: Vec<BoardRow>,
}

/// One fingerprint that a map has been played with.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MapVersion {
    pub id: Digest,
    pub fingerprint: Fingerprint,
    /// Whether this is the version that scores.
    pub canonical: bool,
    pub players: u32,
    #[serde(rename = "first_seen_ms")]
    pub first_seen: Timestamp,
}

/// `GET /player?name=`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Profile {
    #[serde(flatten)]
    pub totals: RankingRow,
    pub map_count: u32,
    pub claimed: bool,
    pub banned: bool,
    /// Bests on scoring boards, newest first.
    pub bests: Page<BoardRow>,
}

/// `GET /runs/{id}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RunDetail {
    pub run: Run,
    /// Whom the run counts for, which differs from its own name after a merge.
    pub player: PlayerName,
    pub server: String,
    pub status: RunStatus,
    /// Its rank, while it is its player's best.
    pub rank: Option<u32>,
    /// The map's version, if that is not the one that scores.
    pub other_version: Option<Digest>,
    pub has_replay: bool,
    pub verdict: Option<Verdict>,
}

/// `GET /overrides`: the files that make the canonical versions of maps.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Overrides {
    pub files: Vec<OverrideFile>,
}

/// One published file; `GET /overrides/{hash}` has its bytes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OverrideFile {
    pub map: MapName,
    pub kind: OverrideKind,
    /// `None` where the canonical version has no such file.
    pub hash: Option<Digest>,
}

/// `GET /readings`: the canonical versions' `ent/<map>.reading`. Earlier clients know no such [`OverrideKind`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Readings {
    pub files: Vec<ReadingFile>,
}

/// Like an [`OverrideFile`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ReadingFile {
    pub map: MapName,
    pub hash: Option<Digest>,
}

impl ReadingFile {
    /// The folder, within a jump folder, and the file extension.
    pub const PLACE: (&str, &str) = ("ent", "reading");
}

/// The files that change how a map plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum OverrideKind {
    Cfg,
    Add,
    Rem,
    Ent,
}

impl OverrideKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Cfg, Self::Add, Self::Rem, Self::Ent];

    /// The folder, within a jump folder, and the file extension.
    pub const fn place(self) -> (&'static str, &'static str) {
        match self {
            Self::Cfg => ("ent", "cfg"),
            Self::Add => ("ent", "add"),
            Self::Rem => ("ent", "rem"),
            Self::Ent => ("mapsent", "ent"),
        }
    }
}
