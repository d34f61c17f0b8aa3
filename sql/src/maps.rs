//! The map list, play counts and map versions.

use std::collections::HashMap;

use jump_runs::api::MapNote;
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
        // For times that came without `jumpctl import`, or without their map.
        SetImportedVersions(vec![ImportedVersion {
            map: self.map.clone(),
            version: self.fingerprint,
            replaces: false,
        }])
        .run(db)?;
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
    /// How many bests were set on another version. Imported times count as set on their [`ImportedVersion`].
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
        let imported_on = imported_version(db, board)?.filter(|version| !version.plays_like(&self.fingerprint));
        let imported_on = imported_on.map(|version| Fingerprint { physics: self.fingerprint.physics, ..version });
        let imported_on = imported_on.map(|version| keys::fingerprint(db, &version)).transpose()?;
        let versions = db.first(
            "SELECT count(*) OVER () AS others, version, bsp, entities, msets, physics
             FROM bests JOIN runs ON runs.id = run_id JOIN fingerprints ON fingerprints.id = coalesce(fingerprint_id, ?3)
             WHERE bests.board_id = ?1 AND command_clock = 0 AND fingerprints.id <> ?2 ORDER BY bests.time_ms LIMIT 1",
            &[&board, &current, &imported_on],
            |row| {
                let differences = read_fingerprint(row)?.map(|other| other.differences(&self.fingerprint));
                Ok(Versions { other_bests: row.column("others")?, differences: differences.unwrap_or_default() })
            },
        )?;
        Ok(versions.unwrap_or_default())
    }
}

/// The version of a map that its imported times are taken to be set on, since they name none themselves.
pub struct ImportedVersion {
    pub map: MapName,
    pub version: Fingerprint,
    /// Whether it takes the place of one that was noted before.
    pub replaces: bool,
}

/// Notes these for the boards that have imported times.
pub struct SetImportedVersions(pub Vec<ImportedVersion>);

impl Request for SetImportedVersions {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        for ImportedVersion { map, version, replaces } in self.0.iter().filter(|noted| noted.version.is_resolved()) {
            db.change(
                "UPDATE boards SET imported_on = ?2 WHERE id = ?1 AND (imported_on IS NULL OR ?3) AND EXISTS
                 (SELECT 1 FROM bests JOIN runs ON runs.id = run_id WHERE bests.board_id = ?1 AND clock = 'imported')",
                &[&keys::board(db, map)?, &keys::fingerprint(db, version)?, replaces],
            )?;
        }
        Ok(())
    }
}

/// Gathers what the global service should know of these maps. Each is described once.
pub struct DescribeMaps(pub Vec<MapName>);

impl Request for DescribeMaps {
    type Reply = Vec<MapNote>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Vec<MapNote>> {
        let mut notes: Vec<MapNote> = Vec::new();
        for map in &self.0 {
            if !notes.iter().any(|note| note.map.same_map(map))
                && let Some(board) = keys::find_board(db, map, None)?
            {
                let (listed, imported_on) = (scoring::scores(db, board)?, imported_version(db, board)?);
                notes.push(MapNote { map: map.clone(), listed, imported_on });
            }
        }
        Ok(notes)
    }
}

fn imported_version(db: &Connection, board: i64) -> Result<Option<Fingerprint>> {
    let sql = "SELECT version, bsp, entities, msets, physics FROM boards
               JOIN fingerprints ON fingerprints.id = imported_on WHERE boards.id = ?1";
    Ok(db.first(sql, &[&board], read_fingerprint)?.flatten())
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
