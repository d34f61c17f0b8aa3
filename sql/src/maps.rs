//! The map list, play counts and map versions.

use std::collections::HashMap;

use jump_runs::{Fingerprint, FingerprintPart, MapName, Timestamp};
use rusqlite::Connection;

use crate::query::{Columns, Query};
use crate::runs::read_fingerprint;
use crate::{Access, Request, Result, keys, scoring};

/// Says which maps score, in the order of the map list. Until it is sent, every map does.
///
/// Send it at each start and after each change, with listed maps that are not installed too. It costs only what
/// has changed, and a map that leaves the list keeps its times.
pub struct SetMapList(pub Vec<MapName>);

impl Request for SetMapList {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let mut positions = HashMap::new();
        for name in &self.0 {
            let next = positions.len() as u32 + 1;
            positions.entry(keys::map(db, name)?).or_insert((next, name));
        }
        let maps: Vec<(i64, Option<u32>, MapName, i64)> = db.all(
            "SELECT maps.id, position, name, boards.id FROM maps JOIN boards ON map_id = maps.id AND number = board",
            &[],
            |row| Ok((row.column(0)?, row.column(1)?, row.column(2)?, row.column(3)?)),
        )?;
        for (map, old_position, old_name, board) in maps {
            let (position, name) = positions.get(&map).map_or((None, &old_name), |&(at, name)| (Some(at), name));
            if (position, name) != (old_position, &old_name) {
                db.change("UPDATE maps SET position = ?2, name = ?3 WHERE id = ?1", &[&map, &position, name])?;
            }
            scoring::set_scores(db, board, position.is_some() || positions.is_empty())?;
        }
        Ok(())
    }
}

/// Counts a play of a map that has just loaded, and notes its version.
pub struct PlayMap {
    pub map: MapName,
    pub fingerprint: Fingerprint,
}

impl Request for PlayMap {
    type Reply = Versions;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Versions> {
        let sql = "UPDATE maps SET plays = plays + 1, last_played = ?2 WHERE id = ?1";
        db.change(sql, &[&keys::map(db, &self.map)?, &Timestamp::now()])?;
        SetVersion { map: self.map.clone(), fingerprint: self.fingerprint }.run(db)
    }
}

/// Notes that the map's version has changed while it is being played.
pub struct SetVersion {
    pub map: MapName,
    pub fingerprint: Fingerprint,
}

/// How the version being played compares with those that the board's times were set on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Versions {
    /// How many bests were set on another version. Imported times have none.
    pub other_bests: u32,
    /// What differs from the version of the fastest of those.
    pub differences: Vec<FingerprintPart>,
}

impl Request for SetVersion {
    type Reply = Versions;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Versions> {
        let board = keys::board(db, &self.map)?;
        let current = keys::fingerprint(db, &self.fingerprint)?;
        db.change("UPDATE maps SET fingerprint_id = ?2 WHERE name = ?1", &[&self.map, &current])?;
        let versions = db.first(
            "SELECT count(*) OVER () AS others, version, bsp, entities, msets, physics
             FROM bests JOIN runs ON runs.id = run_id JOIN fingerprints ON fingerprints.id = fingerprint_id
             WHERE bests.board_id = ?1 AND command_clock = 0 AND fingerprint_id <> ?2 ORDER BY bests.time_ms LIMIT 1",
            &[&board, &current],
            |row| {
                let differences = read_fingerprint(row)?.map(|other| other.differences(&self.fingerprint));
                Ok(Versions { other_bests: row.column("others")?, differences: differences.unwrap_or_default() })
            },
        )?;
        Ok(versions.unwrap_or_default())
    }
}

/// Sets every play count to zero.
pub struct ResetPlays;

impl Request for ResetPlays {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        db.change("UPDATE maps SET plays = 0", &[]).map(drop)
    }
}

/// Lists the maps played last, newest first, up to that many.
pub struct RecentMaps(pub u32);

impl Request for RecentMaps {
    type Reply = Vec<MapName>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        db.values("SELECT name FROM maps WHERE last_played IS NOT NULL ORDER BY last_played DESC LIMIT ?1", &[&self.0])
    }
}
