//! Taking times off a board, and putting them back. No run or replay is deleted.

use jump_runs::api::Decision;
use jump_runs::{MapName, PlayerName, RunId, RunTime, Timestamp, text};
use rusqlite::{Connection, Row};

use crate::query::{Columns, Query};
use crate::replays::Which;
use crate::runs::Line;
use crate::sync::deeds;
use crate::{Access, Error, Page, Paged, Request, Result, keys, scoring};

/// Removes times from a map's present board, and tells the global service.
pub struct RemoveTimes {
    pub map: MapName,
    pub scope: Scope,
    pub by: String,
}

/// Which times to remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// One line's best run. That player's next best moves up, with its replay.
    Best(Which),
    /// All runs of one line.
    Player(Which),
    Board,
}

/// Runs that were removed together, and are restored together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removal {
    pub id: i64,
    pub map: MapName,
    pub runs: u32,
    /// The fastest of the runs.
    pub fastest: (PlayerName, RunTime),
    pub at: Timestamp,
    pub by: String,
    /// The player, if they were taken off all maps. `map` is then that of the fastest run.
    pub everywhere: Option<PlayerName>,
}

impl Request for RemoveTimes {
    type Reply = Removal;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Removal> {
        let (run, player) = match self.scope {
            Scope::Best(which) => (Some(which.find(db, &self.map)?.run), None),
            Scope::Player(which) => (None, Some(keys::known_player(db, &which.find(db, &self.map)?.player)?)),
            Scope::Board => (None, None),
        };
        let id = add(db, keys::map(db, &self.map)?, &self.by)?;
        db.change(
            "UPDATE runs SET removal_id = ?1
             WHERE board_id = ?2 AND counts AND coalesce(uid = ?3, 1) AND coalesce(player_id = ?4, 1)",
            &[&id, &keys::board(db, &self.map)?, &run, &player],
        )?;
        carry_out(db, id)?.ok_or_else(|| Error::refused(format!("{} has no times", self.map)))
    }
}

/// Removes a player's times from every board of every map, and asks the global service to ban them.
pub struct RemovePlayer {
    pub player: PlayerName,
    pub reason: String,
    pub by: String,
}

impl Request for RemovePlayer {
    type Reply = Removal;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Removal> {
        let (player, no_times) = (self.player, || Error::refused(format!("{} has no times", self.player)));
        let row = keys::known_player(db, &player)?;
        let sql = "SELECT map_id FROM runs JOIN boards ON boards.id = board_id WHERE player_id = ?1 AND counts ORDER BY time_ms";
        let id = add(db, db.lookup(sql, &[&row])?.ok_or_else(no_times)?, &self.by)?;
        db.change("UPDATE removals SET everywhere = ?2 WHERE id = ?1", &[&id, &player])?;
        db.change("UPDATE runs SET removal_id = ?1 WHERE player_id = ?2 AND counts", &[&id, &row])?;
        let removal = carry_out(db, id)?.ok_or_else(no_times)?;
        deeds::add(db, &self.by, [Decision::Banned { player, reason: self.reason.clone() }]).map(|()| removal)
    }
}

/// Undoes a removal, and tells the global service.
pub struct RestoreTimes {
    pub which: WhichRemoval,
    pub by: String,
}

/// Names a removal.
pub enum WhichRemoval {
    /// The latest on a map.
    Latest(MapName),
    Number(i64),
}

impl Request for RestoreTimes {
    type Reply = Removal;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Removal> {
        let id = match &self.which {
            WhichRemoval::Number(id) => *id,
            WhichRemoval::Latest(map) => db
                .value::<Option<i64>>(
                    "SELECT max(removal_id) FROM boards JOIN runs ON board_id = boards.id WHERE map_id = ?1",
                    &[&keys::find_map(db, map)?],
                )?
                .ok_or_else(|| Error::refused(format!("no time has been removed from {map}")))?,
        };
        let removal = find(db, id)?.ok_or_else(|| Error::refused(format!("there is no removal {id}")))?;
        let lines = lines(db, id)?;
        deeds::add(db, &self.by, runs(db, id)?.into_iter().map(|run| Decision::Restored { run }))?;
        deeds::add(db, &self.by, removal.everywhere.map(|player| Decision::Unbanned { player }))?;
        db.change("UPDATE runs SET removal_id = NULL WHERE removal_id = ?1", &[&id])?;
        db.change("DELETE FROM removals WHERE id = ?1", &[&id])?;
        scoring::refresh(db, &lines)?;
        Ok(removal)
    }
}

/// Lists the removals in force, newest first.
pub struct ListRemovals(pub Page);

impl Request for ListRemovals {
    type Reply = Paged<Removal>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        self.0.count_and_fetch(db, &format!("{SELECT} GROUP BY 1 ORDER BY 1 DESC"), &[], |row, _| read(row))
    }
}

/// Starts a removal that has no runs yet.
pub(crate) fn add(db: &Connection, map: i64, by: &str) -> Result<i64> {
    let sql = "INSERT INTO removals (map_id, removed_at, removed_by) VALUES (?1, ?2, ?3) RETURNING id";
    db.value(sql, &[&map, &Timestamp::now(), &by])
}

/// Takes a removal's runs off the boards, and tells the global service. `None` if it has no runs.
pub(crate) fn carry_out(db: &Connection, id: i64) -> Result<Option<Removal>> {
    let Some(removal) = find(db, id)? else { return Ok(None) };
    deeds::add(db, &removal.by, runs(db, id)?.into_iter().map(|run| Decision::Removed { run }))?;
    scoring::refresh(db, &lines(db, id)?).map(|()| Some(removal))
}

/// Removes one run, if it is here, without a word to the global service.
pub(crate) fn remove_run(db: &Connection, run: RunId, by: &str) -> Result<()> {
    let sql = "SELECT map_id FROM runs JOIN boards ON boards.id = board_id WHERE runs.uid = ?1 AND removal_id IS NULL";
    let Some(map) = db.lookup(sql, &[&run])? else { return Ok(()) };
    let id = add(db, map, &text::plain(&text::to_bytes_lossy(by)))?;
    db.change("UPDATE runs SET removal_id = ?2 WHERE uid = ?1", &[&run, &id])?;
    scoring::refresh(db, &lines(db, id)?)
}

/// Undoes [`remove_run`]. Other runs of the same removal stay removed.
pub(crate) fn restore_run(db: &Connection, run: RunId) -> Result<()> {
    let sql = "SELECT removal_id, board_id, player_id FROM runs WHERE uid = ?1 AND removal_id NOTNULL";
    let Some((id, line)) = db.first(sql, &[&run], |row| Ok((row.column::<i64>(0)?, Line::read(row)?)))? else {
        return Ok(());
    };
    db.change("UPDATE runs SET removal_id = NULL WHERE uid = ?1", &[&run])?;
    db.change("DELETE FROM removals WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM runs WHERE removal_id = ?1)", &[&id])?;
    scoring::refresh(db, &[line])
}

/// With a lone `min`, SQLite takes `player` from the fastest row.
const SELECT: &str = "SELECT removals.id, maps.name, count(*), player, min(time_ms), removed_at, removed_by, everywhere
    FROM removals CROSS JOIN maps ON maps.id = map_id CROSS JOIN runs ON removal_id = removals.id";

fn find(db: &Connection, id: i64) -> Result<Option<Removal>> {
    db.first(&format!("{SELECT} WHERE removals.id = ?1 GROUP BY 1"), &[&id], read)
}

fn read(row: &Row) -> rusqlite::Result<Removal> {
    Ok(Removal {
        id: row.column(0)?,
        map: row.column(1)?,
        runs: row.column(2)?,
        fastest: (row.column(3)?, row.column(4)?),
        at: row.column(5)?,
        by: row.column(6)?,
        everywhere: row.column(7)?,
    })
}

fn runs(db: &Connection, removal: i64) -> Result<Vec<RunId>> {
    db.values("SELECT uid FROM runs WHERE removal_id = ?1 ORDER BY time_ms", &[&removal])
}

fn lines(db: &Connection, removal: i64) -> Result<Vec<Line>> {
    db.all("SELECT DISTINCT board_id, player_id FROM runs WHERE removal_id = ?1", &[&removal], Line::read)
}
