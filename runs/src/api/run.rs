//! A run in JSON, and how later fields of a run join the answers that were released without them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Board;
use crate::{Clock, Extras, Fingerprint, MapName, PlayerName, Run, RunId, RunTime, Team, Timestamp, Unranked};

/// A `Submission` or a `RunDetail` with its run's later fields, as `extras` among its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WithExtras<T> {
    #[serde(flatten)]
    pub base: T,
    #[serde(default, skip_serializing_if = "Extras::is_empty")]
    pub extras: Extras,
}

impl<T> From<T> for WithExtras<T> {
    fn from(base: T) -> Self {
        Self { base, extras: Extras::default() }
    }
}

/// A board with the later fields of those of its runs that have any.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BoardWithExtras {
    #[serde(flatten)]
    pub board: Board,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extras: BTreeMap<RunId, Extras>,
}

/// One finish.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct RunJson {
    id: RunId,
    player: PlayerName,
    map: MapName,
    /// Null for an imported run.
    fingerprint: Option<Fingerprint>,
    team: Team,
    /// The sum of the commands' durations. Null for an imported run.
    command_ms: Option<RunTime>,
    /// The server's clock from start to finish.
    wall_ms: RunTime,
    /// The time that ranks.
    time_ms: RunTime,
    clock: Clock,
    /// Why the run stays off the boards, if it does.
    unranked: Option<Unranked>,
    date_ms: Timestamp,
    /// The timer at each checkpoint.
    #[serde(default)]
    splits_ms: Vec<RunTime>,
}

impl From<Run> for RunJson {
    fn from(run: Run) -> Self {
        let Run { id, player, map, fingerprint, team, command_time, wall_time, time, clock, unranked, date, splits } =
            run;
        let (command_ms, wall_ms, time_ms, date_ms, splits_ms) = (command_time, wall_time, time, date, splits);
        Self { id, player, map, fingerprint, team, command_ms, wall_ms, time_ms, clock, unranked, date_ms, splits_ms }
    }
}

impl From<RunJson> for Run {
    fn from(json: RunJson) -> Self {
        let RunJson {
            id,
            player,
            map,
            fingerprint,
            team,
            command_ms,
            wall_ms,
            time_ms,
            clock,
            unranked,
            date_ms,
            splits_ms,
        } = json;
        let (command_time, wall_time, time, date, splits) = (command_ms, wall_ms, time_ms, date_ms, splits_ms);
        Self { id, player, map, fingerprint, team, command_time, wall_time, time, clock, unranked, date, splits }
    }
}
