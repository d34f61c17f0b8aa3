//! From names to row ids.

use jump_runs::{Fingerprint, MapName, PlayerName, RunId, Timestamp};
use rusqlite::Connection;

use crate::query::Query;
use crate::{Error, Result, aliases};

/// Whom a name stands for, after the global service's merges.
pub(crate) fn find_player(db: &Connection, name: &PlayerName) -> Result<Option<i64>> {
    own_player(db, &aliases::resolve(db, name)?)
}

/// The classic mod stored spaces as `_`, so its users answer to both spellings here as they did there.
pub(crate) fn own_player(db: &Connection, name: &PlayerName) -> Result<Option<i64>> {
    db.value(
        "SELECT coalesce((SELECT id FROM players WHERE name = ?1),
                         (SELECT id FROM players WHERE classic_name = replace(?1, ' ', '_')))",
        &[name],
    )
}

pub(crate) fn known_player(db: &Connection, name: &PlayerName) -> Result<i64> {
    find_player(db, name)?.ok_or_else(|| Error::refused(format!("nobody called {name} has played here")))
}

/// Adds the player if the name is new.
pub(crate) fn player(db: &Connection, name: &PlayerName) -> Result<i64> {
    let name = &aliases::resolve(db, name)?;
    match own_player(db, name)? {
        Some(id) => Ok(id),
        None => db.value("INSERT INTO players (name) VALUES (?1) RETURNING id", &[name]),
    }
}

pub(crate) fn find_map(db: &Connection, name: &MapName) -> Result<Option<i64>> {
    db.lookup("SELECT id FROM maps WHERE name = ?1", &[name])
}

/// Adds the map, with its first board, if the name is new.
pub(crate) fn map(db: &Connection, name: &MapName) -> Result<i64> {
    if let Some(id) = find_map(db, name)? {
        return Ok(id);
    }
    let id: i64 = db.value("INSERT INTO maps (name) VALUES (?1) RETURNING id", &[name])?;
    // Until there is a map list, every map scores.
    db.change(
        "INSERT INTO boards (map_id, number, scores)
         VALUES (?1, 1, NOT EXISTS (SELECT 1 FROM maps WHERE position IS NOT NULL))",
        &[&id],
    )?;
    Ok(id)
}

/// The map's board of that number, or else the one that takes new times.
pub(crate) fn find_board(db: &Connection, map: &MapName, number: Option<u32>) -> Result<Option<i64>> {
    db.lookup(
        "SELECT boards.id FROM maps JOIN boards ON map_id = maps.id AND number = coalesce(?2, board) WHERE name = ?1",
        &[map, &number],
    )
}

/// The board that takes the map's new times, added if the map is new.
pub(crate) fn board(db: &Connection, name: &MapName) -> Result<i64> {
    db.value(
        "SELECT boards.id FROM maps JOIN boards ON map_id = maps.id AND number = board WHERE maps.id = ?1",
        &[&map(db, name)?],
    )
}

/// The board that took the map's new times at that date.
pub(crate) fn board_at(db: &Connection, name: &MapName, date: Timestamp) -> Result<i64> {
    let sql =
        "SELECT id FROM boards WHERE map_id = ?1 AND (number = 1 OR opened_at <= ?2) ORDER BY number DESC LIMIT 1";
    db.lookup(sql, &[&map(db, name)?, &date])?.map_or_else(|| board(db, name), Ok)
}

pub(crate) fn fingerprint(db: &Connection, parts: &Fingerprint) -> Result<i64> {
    let digest = parts.id();
    match db.lookup("SELECT id FROM fingerprints WHERE digest = ?1", &[&digest])? {
        Some(id) => Ok(id),
        None => db.value(
            "INSERT INTO fingerprints (digest, version, bsp, entities, msets, physics)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6) RETURNING id",
            &[&digest, &parts.version, &parts.bsp, &parts.entities, &parts.msets, &parts.physics],
        ),
    }
}

pub(crate) fn find_run(db: &Connection, id: RunId) -> Result<Option<i64>> {
    db.lookup("SELECT id FROM runs WHERE uid = ?1", &[&id])
}
