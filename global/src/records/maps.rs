//! Maps, their versions, and which of those scores.

use jump_runs::{Digest, Edition, Fingerprint, MapName, Timestamp};

use super::bests::{self, BoardId, SCORING};
use crate::db::{Json, Row, Tx};
use crate::error::{Error, Result};

/// A row of `maps`.
#[derive(Debug, Clone)]
pub struct Map {
    pub id: i64,
    pub name: MapName,
    canonical: Option<i64>,
    pub revision: u64,
}

impl Map {
    /// The board that earns points.
    pub(crate) fn scoring_board(&self) -> BoardId {
        BoardId { map: self.id, board: SCORING }
    }

    /// Where runs on a version go. Imported runs, which have none, go to the scoring board.
    pub(crate) fn board_of(&self, version: Option<i64>) -> BoardId {
        BoardId { map: self.id, board: version.filter(|_| version != self.canonical).unwrap_or(SCORING) }
    }

    pub(super) fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { id: row.take()?, name: row.take()?, canonical: row.take()?, revision: row.take()? })
    }
}

/// The map of this name, in any letter case.
pub fn find(tx: &mut Tx, name: &MapName) -> Result<Option<Map>> {
    tx.first("SELECT id, name, canonical, revision FROM maps WHERE key = ?1", &[&name.key()], Map::read)
}

/// Like [`find`], for a map that must exist.
pub(crate) fn require(tx: &mut Tx, name: &MapName) -> Result<Map> {
    find(tx, name)?.ok_or_else(|| Error::NotFound(format!("nobody has finished a map named \"{name}\"")))
}

/// Like [`find`], adding a new map.
pub(crate) fn find_or_add(tx: &mut Tx, name: &MapName) -> Result<Map> {
    if let Some(map) = find(tx, name)? {
        return Ok(map);
    }
    let id = tx.value("INSERT INTO maps (key, name) VALUES (?1, ?2) RETURNING id", &[&name.key(), name])?;
    Ok(Map { id, name: name.clone(), canonical: None, revision: 0 })
}

/// How many maps there are.
pub fn count(tx: &mut Tx) -> Result<u32> {
    tx.value("SELECT COUNT(*) FROM maps", &[])
}

/// The version with this fingerprint, added if new. The first that may score becomes the canonical one.
pub(crate) fn note_version(tx: &mut Tx, map: &mut Map, fingerprint: &Fingerprint, may_score: bool) -> Result<i64> {
    let digest = fingerprint.id();
    let version = match tx.find("SELECT id FROM versions WHERE map = ?1 AND digest = ?2", &[&map.id, &digest])? {
        Some(version) => version,
        None => tx.value(
            "INSERT INTO versions (map, digest, fingerprint, first_seen) VALUES (?1, ?2, ?3, ?4) RETURNING id",
            &[&map.id, &digest, &Json(fingerprint), &Timestamp::now()],
        )?,
    };
    if map.canonical.is_none() && may_score && fingerprint.is_resolved() {
        make_canonical(tx, map, version)?;
    }
    Ok(version)
}

/// The version whose hash starts with these digits.
pub(crate) fn require_version(tx: &mut Tx, map: &Map, digits: &str) -> Result<i64> {
    let sql = "SELECT id FROM versions WHERE map = ?1 AND substr(digest, 1, length(?2)) = ?2";
    match tx.column(sql, &[&map.id, &digits.to_ascii_lowercase()])?[..] {
        [version] => Ok(version),
        [] => Err(Error::NotFound(format!("{} has no version {digits:?}: its page lists them", map.name))),
        _ => Err(Error::Invalid(format!("several versions of {} start with {digits:?}: give more digits", map.name))),
    }
}

/// One of a map's boards. Each version has one, so they are numbered in the order in which the versions were seen.
pub(crate) fn require_board(tx: &mut Tx, map: &Map, edition: &Edition) -> Result<BoardId> {
    let version = match edition {
        Edition::Scoring => None,
        Edition::Version(digits) => Some(require_version(tx, map, digits)?),
        Edition::Number(number) => {
            let versions: Vec<i64> = tx.column("SELECT id FROM versions WHERE map = ?1 ORDER BY id", &[&map.id])?;
            let newest = versions.len().max(1);
            if !(1..=newest).contains(&(*number as usize)) {
                return Err(Error::NotFound(format!("{} has no board {number}; its newest is {newest}", map.name)));
            }
            versions.get(*number as usize - 1).copied()
        }
    };
    Ok(map.board_of(version))
}

/// Makes a version the one that scores. The runs of the one before get a board of their own.
pub(crate) fn make_canonical(tx: &mut Tx, map: &mut Map, version: i64) -> Result<()> {
    map.canonical = Some(version);
    tx.execute("UPDATE maps SET canonical = ?2 WHERE id = ?1", &[&map.id, &version])?;
    let moved = tx.execute(
        "UPDATE runs SET board = CASE WHEN version = ?2 THEN 0 ELSE version END
         WHERE map = ?1 AND version IS NOT NULL AND (version = ?2) <> (board = 0)",
        &[&map.id, &version],
    )?;
    if moved > 0 {
        for player in tx.column("SELECT DISTINCT player FROM runs WHERE map = ?1", &[&map.id])? {
            bests::recount(tx, player, map.id)?;
        }
    }
    Ok(())
}

/// The fingerprint that scores.
pub(crate) fn canonical_fingerprint(tx: &mut Tx, map: &Map) -> Result<Option<Fingerprint>> {
    Ok(tx.find("SELECT fingerprint FROM versions WHERE id = ?1", &[&map.canonical])?.map(|Json(parts)| parts))
}

/// The version that a board is for, unless it is the scoring board.
pub fn other_version(tx: &mut Tx, board: BoardId) -> Result<Option<Digest>> {
    tx.find("SELECT digest FROM versions WHERE id = ?1", &[&board.board])
}
