//! Stored runs: reading one, and changing whether it counts.

use jump_runs::api::{Decision, Event, Placing, RunDetail, RunStatus, WithExtras, WorldRecord};
use jump_runs::{Clock, Extras, Run, RunId, Team, Timestamp, Verdict, rank};

use super::bests::{self, Best, BoardId};
use super::{boards, holdings, maps};
use crate::db::{Json, Row, Tx};
use crate::error::{Error, Result};
use crate::players::{self, PlayerId};
use crate::{events, feed};

/// A record that arrives later than this is old news, and is not announced.
const NEWS_FOR_MS: i64 = 24 * 60 * 60 * 1000;

/// A row of `runs`.
#[derive(Debug, Clone)]
pub struct StoredRun {
    pub id: i64,
    pub run: Run,
    pub extras: Extras,
    pub player: PlayerId,
    pub board: BoardId,
    pub server: i64,
    pub server_name: String,
    pub completions: u32,
    pub status: RunStatus,
    pub has_replay: bool,
    pub verdict: Option<Verdict>,
    /// The date that it ranks by among equal times, by the service's clock.
    pub tie_date: Timestamp,
}

impl StoredRun {
    /// Refuses to compare the run with one on another map.
    pub(crate) fn require_same_map(&self, other: &Self) -> Result<()> {
        if self.board.map == other.board.map {
            return Ok(());
        }
        let (own, theirs) = (&self.run.map, &other.run.map);
        Err(Error::Invalid(format!("a run on {own} cannot be compared with one on {theirs}")))
    }
}

/// Who removes or restores a run. A server cannot undo what a moderator did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Authority {
    Server(i64),
    Moderator,
}

/// The run with this id.
pub fn find(tx: &mut Tx, id: RunId) -> Result<Option<StoredRun>> {
    tx.first(
        "SELECT uuid, runs.name, maps.name, fingerprint, command_ms, wall_ms, time_ms, clock, unranked,
                date - clock_shift, splits,
                removed_by IS NOT NULL, banned IS NOT NULL, held,
                runs.id, player, runs.map, board, server, clients.name, completions, replay = 'stored', verdict, extras,
                date + tie_shift
         FROM runs JOIN maps ON maps.id = runs.map JOIN players ON players.id = player
         JOIN clients ON clients.id = server LEFT JOIN versions ON versions.id = version WHERE uuid = ?1",
        &[&id],
        read,
    )
}

/// Like [`find`], for a run that must exist.
pub(crate) fn require(tx: &mut Tx, id: RunId) -> Result<StoredRun> {
    find(tx, id)?.ok_or_else(|| Error::NotFound(format!("there is no run {id}")))
}

/// Servers that import one old best may spell and date it differently.
pub(crate) fn same_finish(a: &Run, b: &Run) -> bool {
    a.player.same_player(&b.player) && a.map.same_map(&b.map) && a.time == b.time && a.clock == b.clock
}

/// How many runs are stored.
pub fn count(tx: &mut Tx) -> Result<u64> {
    tx.value("SELECT value FROM counters WHERE name = 'runs'", &[])
}

/// What the public may know of a run.
pub fn detail(tx: &mut Tx, id: RunId) -> Result<WithExtras<RunDetail>> {
    let stored = require(tx, id)?;
    let base = RunDetail {
        player: players::name(tx, stored.player)?,
        rank: placing(tx, &stored)?.filter(|placing| placing.is_best).map(|placing| placing.rank),
        other_version: maps::other_version(tx, stored.board)?,
        run: stored.run,
        server: stored.server_name,
        status: stored.status,
        has_replay: stored.has_replay,
        verdict: stored.verdict,
    };
    Ok(WithExtras { base, extras: stored.extras })
}

/// Where the run's player stands on its board, if the run counts.
pub fn placing(tx: &mut Tx, stored: &StoredRun) -> Result<Option<Placing>> {
    let best = bests::find(tx, stored.player, stored.board)?.filter(|_| stored.status == RunStatus::Ranked);
    let Some(best) = best else { return Ok(None) };
    Ok(Some(Placing {
        rank: boards::rank(tx, stored.board, best)?,
        players: boards::size(tx, stored.board)?,
        is_best: best.run == stored.id,
        best: best.time,
        record: boards::record(tx, stored.board)?.unwrap_or(best.time),
        other_version: maps::other_version(tx, stored.board)?,
    }))
}

/// Puts a run that has just begun to count on its board, and announces it if it is a world record.
pub fn credit(tx: &mut Tx, stored: &StoredRun) -> Result<()> {
    if stored.status != RunStatus::Ranked {
        return Ok(());
    }
    let run = &stored.run;
    let previous = boards::record(tx, stored.board)?;
    let entry = Best { time: run.time, date: stored.tie_date, run: stored.id, completions: stored.completions };
    bests::count(tx, stored.player, stored.board, entry)?;

    if !stored.board.scores() || run.clock == Clock::Imported || !rank::beats(run.time, previous) {
        return Ok(());
    }
    if Timestamp::now().ms() - stored.tie_date.ms() > NEWS_FOR_MS || !stored.board.earns_points(tx)? {
        return Ok(());
    }
    let player = players::name(tx, stored.player)?;
    let (server, map) = (stored.server_name.clone(), run.map.clone());
    events::publish(tx, &Event::Record(WorldRecord { run: run.id, server, map, player, time: run.time, previous }))
}

/// Takes a run off the boards or puts it back. Nothing is deleted, and the player's next best moves up.
pub(crate) fn set_removed(tx: &mut Tx, id: RunId, removed: bool, by: Authority) -> Result<StoredRun> {
    let stored = require(tx, id)?;
    let sql = match by {
        Authority::Server(server) if server != stored.server => {
            return Err(Error::Denied(format!("run {id} came from {}: ask a moderator", stored.server_name)));
        }
        Authority::Server(_) if removed => {
            "UPDATE runs SET removed_by = 'server' WHERE id = ?1 AND COALESCE(removed_by, 'owner') = 'owner'"
        }
        Authority::Server(_) => "UPDATE runs SET removed_by = NULL WHERE id = ?1 AND removed_by = 'server'",
        Authority::Moderator if removed => "UPDATE runs SET removed_by = 'moderator' WHERE id = ?1",
        Authority::Moderator => "UPDATE runs SET removed_by = NULL WHERE id = ?1",
    };
    if tx.execute(sql, &[&stored.id])? > 0 {
        bests::recount(tx, stored.player, stored.board.map)?;
        let decision = if removed { Decision::Removed { run: id } } else { Decision::Restored { run: id } };
        feed::announce_from(tx, (by != Authority::Moderator).then(|| stored.server_name.clone()), decision)?;
        holdings::reckon(tx, &stored)?;
    }
    Ok(stored)
}

fn read(row: &mut Row) -> Result<StoredRun> {
    let run = Run {
        id: row.take()?,
        player: row.take()?,
        map: row.take()?,
        fingerprint: row.take::<Option<Json<_>>>()?.map(|json| json.0),
        team: Team::Hard,
        command_time: row.take()?,
        wall_time: row.take()?,
        time: row.take()?,
        clock: row.take()?,
        unranked: row.take()?,
        date: row.take()?,
        splits: row.take::<Json<_>>()?.0,
    };
    let status = match (row.take()?, row.take()?, row.take()?) {
        (true, _, _) => RunStatus::Removed,
        (_, true, _) => RunStatus::Banned,
        _ if !run.is_ranked() => RunStatus::Unranked,
        (_, _, true) => RunStatus::Held,
        _ => RunStatus::Ranked,
    };
    Ok(StoredRun {
        id: row.take()?,
        run,
        player: row.take()?,
        board: BoardId { map: row.take()?, board: row.take()? },
        server: row.take()?,
        server_name: row.take()?,
        completions: row.take()?,
        status,
        has_replay: row.take()?,
        verdict: row.take::<Option<Json<_>>>()?.map(|json| json.0),
        extras: row.take::<Option<Json<_>>>()?.map(|json| json.0).unwrap_or_default(),
        tie_date: row.take()?,
    })
}
