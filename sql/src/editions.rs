//! Starting a fresh board for a map, and going back to the one before.

use jump_runs::api::Decision;
use jump_runs::{Digest, MapName, Timestamp};
use rusqlite::Connection;

use crate::boards::List;
use crate::query::{Columns, Query};
use crate::runs::{Line, read_fingerprint};
use crate::sync::deeds;
use crate::{Access, Error, Request, Result, keys, scoring};

/// Starts a fresh board, which scores in place of the present one, and tells the global service. Replies with its number.
pub struct NewBoard {
    pub map: MapName,
    pub by: String,
}

impl Request for NewBoard {
    type Reply = u32;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<u32> {
        let old = keys::board(db, &self.map)?;
        if List::full(old).at_rank(db, 1)?.is_none() {
            return Err(Error::refused(format!("the board of {} is empty already", self.map)));
        }
        let (board, since) = (Digest::random(), Timestamp::now());
        let fresh = open_after(db, old, board, since, &self.by)?;
        let sql =
            "SELECT fingerprints.* FROM maps JOIN fingerprints ON fingerprints.id = fingerprint_id WHERE name = ?1";
        let version = db.first(sql, &[&self.map], read_fingerprint)?.flatten();
        deeds::add(db, &self.by, [Decision::NewBoard { map: self.map.clone(), board, since, version }])?;
        db.value("SELECT number FROM boards WHERE id = ?1", &[&fresh])
    }
}

/// Undoes the latest [`NewBoard`]. Runs set since then join the earlier board; replies with how many.
pub struct UndoNewBoard {
    pub map: MapName,
    pub by: String,
}

impl Request for UndoNewBoard {
    type Reply = usize;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<usize> {
        let fresh = keys::board(db, &self.map)?;
        let known_as: Option<Digest> = db.value("SELECT known_as FROM boards WHERE id = ?1", &[&fresh])?;
        deeds::add(db, &self.by, known_as.map(|board| Decision::OldBoard { map: self.map.clone(), board }))?;
        close(db, fresh)?.ok_or_else(|| Error::refused(format!("{} has only ever had one board", self.map)))
    }
}

/// Starts the board of that name, unless it is here. The runs from `since` on move to it.
pub(crate) fn open_since(db: &Connection, map: &MapName, uid: Digest, since: Timestamp, by: &str) -> Result<()> {
    if find(db, uid)?.is_none() {
        let old = keys::board_at(db, map, since)?;
        move_runs(db, old, open_after(db, old, uid, since, by)?, since)?;
    }
    Ok(())
}

/// Undoes [`open_since`].
pub(crate) fn close_named(db: &Connection, uid: Digest) -> Result<()> {
    find(db, uid)?.map_or(Ok(()), |board| close(db, board).map(drop))
}

fn find(db: &Connection, uid: Digest) -> Result<Option<i64>> {
    db.lookup("SELECT id FROM boards WHERE known_as = ?1", &[&uid])
}

fn open_after(db: &Connection, old: i64, uid: Digest, since: Timestamp, by: &str) -> Result<i64> {
    renumber_after(db, old, 1)?;
    let fresh = db.value(
        "INSERT INTO boards (map_id, number, scores, opened_at, opened_by, known_as)
         SELECT map_id, number + 1, scores, ?2, ?3, ?4 FROM boards WHERE id = ?1 RETURNING id",
        &[&old, &since, &by, &uid],
    )?;
    scoring::set_scores(db, old, false).map(|()| fresh)
}

/// Returns how many runs have joined the board before it, if there is one.
fn close(db: &Connection, board: i64) -> Result<Option<usize>> {
    let sql = "SELECT earlier.id FROM boards JOIN boards earlier USING (map_id)
               WHERE boards.id = ?1 AND earlier.number = boards.number - 1";
    let Some(earlier) = db.lookup(sql, &[&board])? else { return Ok(None) };
    let scores = scoring::scores(db, board)?;
    let moved = move_runs(db, board, earlier, Timestamp::from_ms(i64::MIN))?;
    db.change("DELETE FROM boards WHERE id = ?1", &[&board])?;
    renumber_after(db, earlier, -1)?;
    scoring::set_scores(db, earlier, scores).map(|()| Some(moved))
}

/// Makes room for a board after this one, or closes the gap that one has left.
fn renumber_after(db: &Connection, board: i64, step: i64) -> Result<()> {
    let sql = "SELECT map_id, number FROM boards WHERE id = ?1";
    let (map, number): (i64, i64) =
        db.first(sql, &[&board], |row| Ok((row.column(0)?, row.column(1)?)))?.unwrap_or_default();
    // By way of negative numbers, since no two may be equal even for a moment.
    db.change("UPDATE boards SET number = -number - ?3 WHERE map_id = ?1 AND number > ?2", &[&map, &number, &step])?;
    db.change("UPDATE boards SET number = -number WHERE map_id = ?1 AND number < 0", &[&map])?;
    db.change("UPDATE maps SET board = board + ?2 WHERE id = ?1", &[&map, &step]).map(drop)
}

fn move_runs(db: &Connection, from: i64, to: i64, since: Timestamp) -> Result<usize> {
    let sql = "UPDATE runs SET board_id = ?2 WHERE board_id = ?1 AND date >= ?3 RETURNING player_id";
    let players: Vec<i64> = db.values(sql, &[&from, &to, &since])?;
    let lines: Vec<_> = players.iter().flat_map(|&player| [from, to].map(|board| Line { board, player })).collect();
    scoring::refresh(db, &lines).map(|()| players.len())
}
