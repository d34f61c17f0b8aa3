//! Maps, their versions, and which of those scores.

use jump_runs::api::{Decision, MapState};
use jump_runs::{Digest, Edition, Fingerprint, MapName, Timestamp};

use super::bests::{BoardId, SCORING};
use super::editions;
use crate::db::{Json, Row, Tx};
use crate::error::{Error, Result};
use crate::feed;

/// A row of `maps`.
#[derive(Debug, Clone)]
pub struct Map {
    pub id: i64,
    pub name: MapName,
    pub(super) canonical: Option<i64>,
    pub revision: u64,
    pub state: MapState,
    /// Whether a moderator chose the state.
    pub chosen: bool,
    /// What the scoring version must be like, until there is one.
    expected: Option<Fingerprint>,
}

impl Map {
    pub(super) const COLUMNS: &str = "id, name, canonical, revision, state, chosen, expected";

    /// The board that earns points while the map is listed.
    pub(crate) fn scoring_board(&self) -> BoardId {
        BoardId { map: self.id, board: SCORING }
    }

    /// Where runs on a version go. Imported runs have none, and go to the scoring board.
    pub(crate) fn board_of(&self, tx: &mut Tx, version: Option<i64>) -> Result<BoardId> {
        let Some(version) = version.filter(|&version| Some(version) != self.canonical) else {
            return Ok(self.scoring_board());
        };
        let first = first_on_board(tx, version)?;
        let scores = self.canonical.map(|canonical| first_on_board(tx, canonical)).transpose()? == Some(first);
        Ok(BoardId { map: self.id, board: if scores { SCORING } else { first } })
    }

    pub(super) fn read(row: &mut Row) -> Result<Self> {
        Ok(Self {
            id: row.take()?,
            name: row.take()?,
            canonical: row.take()?,
            revision: row.take()?,
            state: row.take()?,
            chosen: row.take()?,
            expected: row.take::<Option<Json<_>>>()?.map(|json| json.0),
        })
    }
}

/// The map of this name, in any letter case.
pub fn find(tx: &mut Tx, name: &MapName) -> Result<Option<Map>> {
    tx.first(&format!("SELECT {} FROM maps WHERE key = ?1", Map::COLUMNS), &[&name.key()], Map::read)
}

/// Like [`find`], for a map that must exist.
pub(crate) fn require(tx: &mut Tx, name: &MapName) -> Result<Map> {
    find(tx, name)?.ok_or_else(|| Error::NotFound(format!("nobody has finished a map named \"{name}\"")))
}

/// Like [`find`], adding a new map as unlisted.
pub(crate) fn find_or_add(tx: &mut Tx, name: &MapName) -> Result<Map> {
    if let Some(map) = find(tx, name)? {
        return Ok(map);
    }
    tx.execute("INSERT INTO maps (key, name, state) VALUES (?1, ?2, 'unlisted')", &[&name.key(), name])?;
    require(tx, name)
}

/// How many maps are listed.
pub fn count(tx: &mut Tx) -> Result<u32> {
    tx.value("SELECT COUNT(*) FROM maps WHERE state = 'listed'", &[])
}

/// The version of a run, added if new. It becomes the one that scores if the map still waits for it.
pub(crate) fn note_version(tx: &mut Tx, map: &mut Map, fingerprint: &Fingerprint, may_score: bool) -> Result<i64> {
    let (version, is_new) = find_or_add_version(tx, map, fingerprint)?;
    let takes_over = may_score
        && fingerprint.is_resolved()
        && match (map.canonical, map.expected) {
            (None, None) => true,
            (None, Some(expected)) => {
                expected == *fingerprint
                    || expected.plays_like(fingerprint)
                        && usual_physics(tx)?.is_none_or(|usual| usual == fingerprint.physics)
            }
            // A map that its mapper is still trying out on a server gets listed as its last draft.
            (Some(_), expected) => is_new && map.state == MapState::Test && !map.chosen && expected.is_none(),
        };
    if takes_over {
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

/// The fingerprint of the version whose hash starts with these digits.
pub(crate) fn fingerprint(tx: &mut Tx, name: &MapName, digits: &str) -> Result<Fingerprint> {
    let map = require(tx, name)?;
    let version = require_version(tx, &map, digits)?;
    Ok(tx.value::<Json<_>>("SELECT fingerprint FROM versions WHERE id = ?1", &[&version])?.0)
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
    version.map_or(Ok(map.scoring_board()), |version| map.board_of(tx, Some(version)))
}

/// Makes a version the one that scores. The runs of the one before get a board of their own.
pub(crate) fn make_canonical(tx: &mut Tx, map: &mut Map, version: i64) -> Result<()> {
    set_canonical(tx, map, Some(version))?;
    let sql = "SELECT fingerprint, carries_on IS NOT NULL FROM versions WHERE id = ?1";
    let (Json(version), carries_on) = tx.one(sql, &[&version], |row| Ok((row.take()?, row.take()?)))?;
    feed::announce(tx, Decision::Canonical { map: map.name.clone(), version, carries_on })
}

/// The same without a word to the servers, or else leaves the map waiting for its version.
pub(super) fn set_canonical(tx: &mut Tx, map: &mut Map, version: Option<i64>) -> Result<()> {
    map.canonical = version;
    tx.execute("UPDATE maps SET canonical = ?2, revision = revision + 1 WHERE id = ?1", &[&map.id, &version])?;
    editions::sort_runs(tx, map)
}

/// The fingerprint that scores.
pub(crate) fn canonical_fingerprint(tx: &mut Tx, map: &Map) -> Result<Option<Fingerprint>> {
    Ok(tx.find("SELECT fingerprint FROM versions WHERE id = ?1", &[&map.canonical])?.map(|Json(parts)| parts))
}

/// The version that a board is for, unless it is the scoring board.
pub fn other_version(tx: &mut Tx, board: BoardId) -> Result<Option<Digest>> {
    tx.find("SELECT digest FROM versions WHERE id = ?1", &[&board.board])
}

/// The version whose runs a version's board began with.
pub(super) fn first_on_board(tx: &mut Tx, version: i64) -> Result<i64> {
    tx.value("SELECT COALESCE(carries_on, id) FROM versions WHERE id = ?1", &[&version])
}

/// The version's id, and whether it is new.
pub(crate) fn find_or_add_version(tx: &mut Tx, map: &Map, fingerprint: &Fingerprint) -> Result<(i64, bool)> {
    let digest = fingerprint.id();
    if let Some(version) = tx.find("SELECT id FROM versions WHERE map = ?1 AND digest = ?2", &[&map.id, &digest])? {
        return Ok((version, false));
    }
    let sql = "INSERT INTO versions (map, digest, fingerprint, first_seen) VALUES (?1, ?2, ?3, ?4) RETURNING id";
    Ok((tx.value(sql, &[&map.id, &digest, &Json(fingerprint), &Timestamp::now()])?, true))
}

/// The physics cvars that the community's servers have, going by the maps that began to score last. No file says.
fn usual_physics(tx: &mut Tx) -> Result<Option<Digest>> {
    let sql = "SELECT fingerprint FROM versions JOIN maps ON maps.id = map AND canonical = versions.id
               ORDER BY versions.id DESC LIMIT 25";
    let all = tx.all(sql, &[], |row| Ok(row.take::<Json<Fingerprint>>()?.0.physics))?;
    Ok(all.iter().max_by_key(|&physics| all.iter().filter(|&other| other == physics).count()).copied())
}
