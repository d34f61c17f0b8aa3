//! The maps that came with records, which have to play as they did where those were set.

use jump_runs::{MapName, Timestamp};
use rusqlite::Connection;

use crate::query::{Columns, Query};
use crate::{Access, Request, Result};

/// A map whose present board has imported times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportedMap {
    pub name: MapName,
    /// Whether they come from Refresh, which dates a time to the second. The classic mods know only its day, to
    /// which a millisecond is added for each equal time.
    pub is_from_refresh: bool,
}

/// Lists them by name.
pub struct ListImportedMaps {
    /// Lists none if [`NoteMapsMatched`] has been run.
    pub unless_matched: bool,
}

impl Request for ListImportedMaps {
    type Reply = Vec<ImportedMap>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let is_matched = "SELECT EXISTS (SELECT 1 FROM documents WHERE shelf = 'import' AND key = 'matched')";
        if self.unless_matched && db.value(is_matched, &[])? {
            return Ok(Vec::new());
        }
        db.all(
            "SELECT name, max(date % 86400000 >= 1000) FROM maps JOIN boards ON map_id = maps.id AND number = board
             JOIN runs ON board_id = boards.id WHERE clock = 'imported' AND counts GROUP BY maps.id ORDER BY name",
            &[],
            |row| Ok(ImportedMap { name: row.column(0)?, is_from_refresh: row.column(1)? }),
        )
    }
}

/// Remembers that the maps have been given the readings of their records.
pub struct NoteMapsMatched;

impl Request for NoteMapsMatched {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        db.change("INSERT OR IGNORE INTO documents VALUES ('import', 'matched', ?1, x'')", &[&Timestamp::now()])
            .map(drop)
    }
}
