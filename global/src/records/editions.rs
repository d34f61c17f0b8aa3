//! A map's boards through time: starting a fresh one, going back, and which board a run belongs on.

use jump_runs::api::Decision;
use jump_runs::{Digest, Fingerprint, MapName, Timestamp};

use super::bests::{self, BoardId};
use super::maps::{self, Map};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::feed;

/// Makes a version score on the present board, whose runs stay.
pub(crate) fn carry_on(tx: &mut Tx, map: &mut Map, fingerprint: &Fingerprint) -> Result<()> {
    let (version, _) = maps::find_or_add_version(tx, map, fingerprint)?;
    if let Some(canonical) = map.canonical {
        let (own, first) = (maps::first_on_board(tx, version)?, maps::first_on_board(tx, canonical)?);
        let sql = "UPDATE versions SET carries_on = ?2 WHERE COALESCE(carries_on, id) = ?1 AND ?1 <> ?2";
        tx.execute(sql, &[&own, &first])?;
    }
    maps::make_canonical(tx, map, version)
}

/// Starts a fresh board now, for another version if one is given. All runs that scored move to an old board.
pub(crate) fn new_board(tx: &mut Tx, map: &mut Map, version: Option<&Fingerprint>) -> Result<()> {
    open(tx, map, Digest::random(), Timestamp::now(), version.copied())
}

/// Starts the board of that name, unless it is there.
pub(crate) fn open(
    tx: &mut Tx,
    map: &mut Map,
    board: Digest,
    since: Timestamp,
    version: Option<Fingerprint>,
) -> Result<()> {
    if !tx.exists("SELECT 1 FROM old_boards WHERE uid = ?1", &[&board])? {
        let made_up = Fingerprint { version: 0, bsp: None, entities: board, msets: board, physics: board };
        let (number, _) = maps::find_or_add_version(tx, map, &made_up)?;
        tx.execute(
            "INSERT INTO old_boards (version, uid, map, until, canonical) VALUES (?1, ?2, ?3, ?4, ?5)",
            &[&number, &board, &map.id, &since, &map.canonical],
        )?;
        let canonical = match version.filter(Fingerprint::is_resolved) {
            Some(version) => Some(maps::find_or_add_version(tx, map, &version)?.0),
            None => map.canonical,
        };
        maps::set_canonical(tx, map, canonical)?;
    }
    feed::announce(tx, Decision::NewBoard { map: map.name.clone(), board, since, version })
}

/// Undoes [`open`]. If it was the map's latest board, the version that scored before it does so again.
pub(crate) fn close(tx: &mut Tx, map: &mut Map, board: Digest) -> Result<()> {
    let sql = "DELETE FROM old_boards WHERE uid = ?1 AND map = ?2 RETURNING version, until, canonical";
    let old: Option<(i64, i64, Option<i64>)> =
        tx.first(sql, &[&board, &map.id], |row| Ok((row.take()?, row.take()?, row.take()?)))?;
    if let Some((number, until, before)) = old {
        let has_later = tx.exists("SELECT 1 FROM old_boards WHERE map = ?1 AND until > ?2", &[&map.id, &until])?;
        maps::set_canonical(tx, map, before.filter(|_| !has_later).or(map.canonical))?;
        tx.execute("DELETE FROM versions WHERE id = ?1", &[&number])?;
    }
    feed::announce(tx, Decision::OldBoard { map: map.name.clone(), board })
}

/// [`close`] for a map's latest board.
pub(crate) fn undo_latest(tx: &mut Tx, name: &MapName) -> Result<()> {
    let mut map = maps::require(tx, name)?;
    let board = tx.find("SELECT uid FROM old_boards WHERE map = ?1 ORDER BY until DESC LIMIT 1", &[&map.id])?;
    close(tx, &mut map, board.ok_or_else(|| Error::NotFound(format!("{name} has never been given a new board")))?)
}

/// Where a run of that version and date goes.
pub(super) fn board_of(tx: &mut Tx, map: &Map, version: Option<i64>, date: Timestamp) -> Result<BoardId> {
    let span = spans(tx, map, version)?.into_iter().find(|&(until, _)| date.ms() < until);
    Ok(span.map_or(map.scoring_board(), |(_, board)| BoardId { map: map.id, board }))
}

/// Puts each run on its board, after the boards or the versions' roles have changed.
pub(super) fn sort_runs(tx: &mut Tx, map: &Map) -> Result<()> {
    let mut moved = 0;
    for version in tx.column::<Option<i64>>("SELECT DISTINCT version FROM runs WHERE map = ?1", &[&map.id])? {
        let mut since = i64::MIN;
        for (until, board) in spans(tx, map, version)? {
            moved += tx.execute(
                "UPDATE runs SET board = ?3
                 WHERE map = ?1 AND COALESCE(version, 0) = ?2 AND board <> ?3 AND date >= ?4 AND date < ?5",
                &[&map.id, &version.unwrap_or(0), &board, &since, &until],
            )?;
            since = until;
        }
    }
    if moved > 0 {
        for player in tx.column("SELECT DISTINCT player FROM runs WHERE map = ?1", &[&map.id])? {
            bests::recount(tx, player, map.id)?;
        }
    }
    Ok(())
}

/// The boards that a version's runs are on, oldest first, each with the date at which it ends.
fn spans(tx: &mut Tx, map: &Map, version: Option<i64>) -> Result<Vec<(i64, i64)>> {
    let present = map.board_of(tx, version)?;
    let sql = "SELECT until, version, canonical FROM old_boards WHERE map = ?1 ORDER BY until, uid";
    let mut spans = Vec::new();
    for (until, old, canonical) in tx.all(sql, &[&map.id], |row| Ok((row.take()?, row.take()?, row.take()?)))? {
        let scored = present.scores()
            || Option::map(canonical, |id| maps::first_on_board(tx, id)).transpose()? == Some(present.board);
        spans.push((until, if scored { old } else { present.board }));
    }
    spans.push((i64::MAX, present.board));
    Ok(spans)
}

/// Whether a new board has ever begun on the map, and is not undone.
pub(crate) fn has_old_board(tx: &mut Tx, map: &Map) -> Result<bool> {
    tx.exists("SELECT 1 FROM old_boards WHERE map = ?1", &[&map.id])
}
