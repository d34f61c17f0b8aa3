//! Single runs: their rows, and their verdicts.

use jump_runs::api::Decision;
use jump_runs::{Extras, Fingerprint, Run, RunId, Timestamp, Verdict};
use rusqlite::{Connection, Row};

use crate::query::{Columns, Json, Query};
use crate::sync::deeds;
use crate::{Access, Error, Request, Result, bans, keys};

/// A run as it is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredRun {
    pub run: Run,
    pub extras: Extras,
    /// 1, or as many finishes as an imported best stands for.
    pub completions: u32,
    pub verdict: Option<Verdict>,
    pub removed: bool,
    /// The import that brought it was undone.
    pub undone: bool,
    /// What it ranks by among equal times.
    pub tie_date: Timestamp,
}

/// Fetches one run.
pub struct GetRun(pub RunId);

impl Request for GetRun {
    type Reply = Option<StoredRun>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        keys::find_run(db, self.0)?.map(|id| load(db, id)).transpose()
    }
}

/// Stores what verification showed. A mismatch is also put to the global service's moderators.
pub struct SetVerdict(pub RunId, pub Verdict);

impl Request for SetVerdict {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        match db.change("UPDATE runs SET verdict = ?2 WHERE uid = ?1", &[&self.0, &Json(&self.1)])? {
            0 => Err(Error::refused(format!("there is no run {}", self.0))),
            _ if matches!(self.1, Verdict::Mismatch { .. }) => {
                deeds::add(db, "verifier", [Decision::Judged { run: self.0, verdict: Some(self.1.clone()) }])
            }
            _ => Ok(()),
        }
    }
}

/// Picks the first of these runs that counts.
pub struct FirstThatCounts(pub Vec<RunId>);

impl Request for FirstThatCounts {
    type Reply = Option<RunId>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let counts = |run: &RunId| db.lookup("SELECT uid FROM runs WHERE uid = ?1 AND counts", &[run]).transpose();
        self.0.iter().find_map(counts).transpose()
    }
}

/// Picks those of these runs that have been taken off the boards, here or on the global service.
pub struct WhichAreGone(pub Vec<RunId>);

impl Request for WhichAreGone {
    type Reply = Vec<RunId>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let sql = "SELECT ?1 WHERE coalesce(
            (SELECT removal_id NOTNULL OR banned OR undone FROM runs WHERE uid = ?1),
            (SELECT sealed ->> '$.ruling.decision.kind' = 'removed' FROM rulings WHERE run = ?1 ORDER BY date DESC))";
        self.0.iter().filter_map(|run| db.lookup(sql, &[run]).transpose()).collect()
    }
}

/// Lists the runs that are a best on some board, map by map.
pub struct ListBests {
    /// Whether to include those that have a verdict.
    pub judged_too: bool,
}

impl Request for ListBests {
    type Reply = Vec<RunId>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        db.values(
            "SELECT uid FROM runs WHERE id IN (SELECT run_id FROM bests) AND (?1 OR verdict IS NULL)
             ORDER BY board_id, fingerprint_id, time_ms",
            &[&self.judged_too],
        )
    }
}

/// What [`read`] needs, to be followed by joins and conditions.
pub(crate) const SELECT: &str = "SELECT runs.*, version, bsp, entities, msets, physics
    FROM runs LEFT JOIN fingerprints ON fingerprints.id = runs.fingerprint_id";

pub(crate) fn load(db: &Connection, id: i64) -> Result<StoredRun> {
    let run = db.first(&format!("{SELECT} WHERE runs.id = ?1"), &[&id], read)?;
    Ok(run.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
}

pub(crate) fn read(row: &Row) -> rusqlite::Result<StoredRun> {
    let run = Run {
        id: row.column("uid")?,
        player: row.column("player")?,
        map: row.column("map")?,
        fingerprint: read_fingerprint(row)?,
        team: row.column("team")?,
        command_time: row.column("command_ms")?,
        wall_time: row.column("wall_ms")?,
        time: row.column("time_ms")?,
        clock: row.column("clock")?,
        unranked: row.column("unranked")?,
        date: row.column("date")?,
        splits: row.column::<Option<Json<_>>>("splits")?.map(|json| json.0).unwrap_or_default(),
    };
    Ok(StoredRun {
        run,
        extras: read_extras(row)?,
        completions: row.column("completions")?,
        verdict: read_verdict(row)?,
        removed: row.column::<Option<i64>>("removal_id")?.is_some(),
        undone: row.column("undone")?,
        tie_date: row.column("tie_date")?,
    })
}

pub(crate) fn read_extras(row: &Row) -> rusqlite::Result<Extras> {
    Ok(row.column::<Option<Json<_>>>("extras")?.map(|json| json.0).unwrap_or_default())
}

pub(crate) fn read_verdict(row: &Row) -> rusqlite::Result<Option<Verdict>> {
    Ok(row.column::<Option<Json<_>>>("verdict")?.map(|json| json.0))
}

pub(crate) fn read_fingerprint(row: &Row) -> rusqlite::Result<Option<Fingerprint>> {
    let Some(version) = row.column("version")? else { return Ok(None) };
    Ok(Some(Fingerprint {
        version,
        bsp: row.column("bsp")?,
        entities: row.column("entities")?,
        msets: row.column("msets")?,
        physics: row.column("physics")?,
    }))
}

/// Where a run is credited.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub board: i64,
    pub player: i64,
}

impl Line {
    pub fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { board: row.column("board_id")?, player: row.column("player_id")? })
    }
}

/// Adds the row and returns its id. Boards are the caller's to refresh.
pub(crate) fn insert(db: &Connection, run: &Run, extras: &Extras, line: Line, completions: u32) -> Result<i64> {
    let fingerprint = run.fingerprint.map(|parts| keys::fingerprint(db, &parts)).transpose()?;
    let splits = (!run.splits.is_empty()).then_some(Json(&run.splits));
    db.change(
        "INSERT INTO runs (uid, board_id, player_id, player, map, fingerprint_id, team, command_ms, wall_ms, time_ms,
                           clock, unranked, date, tie_date, splits, completions, extras, banned)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?13, ?14, ?15, ?16, ?17)",
        &[
            &run.id,
            &line.board,
            &line.player,
            &run.player,
            &run.map,
            &fingerprint,
            &run.team,
            &run.command_time,
            &run.wall_time,
            &run.time,
            &run.clock,
            &run.unranked,
            &run.date,
            &splits,
            &completions,
            &extras.to_json(),
            &bans::is_global(db, line.player)?,
        ],
    )?;
    Ok(db.last_insert_rowid())
}
