//! Taking the latest import back. No run or replay is deleted, so importing again brings all of it back.

use jump_runs::{Digest, MapName, Timestamp};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::changes::{Changes, RecordsAndPoints};
use crate::bans::BanId;
use crate::maps::SetMapList;
use crate::query::{Columns, Json, Query};
use crate::{Access, Error, Request, Result, outbox, scoring};

/// What an import has added besides runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Additions {
    pub admins: Vec<String>,
    pub bans: Vec<BanId>,
    pub notes: Option<Notes>,
}

/// What the importing tool needs to undo its own part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    pub source: String,
    /// The maps that it put on the list.
    pub listed: Vec<MapName>,
    /// The files that it made, from the jump folder, each with the hash of its contents.
    pub files: Vec<(String, Digest)>,
}

/// Undoes the latest import that changed anything, here and on the global service.
pub struct UndoImport;

/// What that was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undone {
    pub date: Timestamp,
    pub notes: Notes,
    pub times: usize,
    pub admins: usize,
    pub bans: usize,
    pub changes: Changes,
}

impl Request for UndoImport {
    type Reply = Undone;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Undone> {
        let before = RecordsAndPoints::read(db)?;
        let latest = db.first(
            "UPDATE imports SET undone = 1 WHERE id = (SELECT max(id) FROM imports WHERE NOT undone)
             RETURNING id, date, first_run, last_run, additions",
            &[],
            |row| Ok((row.column(0)?, row.column(1)?, row.column(2)?, row.column(3)?, row.column(4)?)),
        )?;
        let (id, date, first, last, Json(additions)): (i64, _, i64, i64, Json<Additions>) =
            latest.ok_or_else(|| Error::refused("there is no import to undo; those of 0.1.0 cannot be"))?;
        let mut times = db.change("UPDATE runs SET undone = 1 WHERE id BETWEEN ?1 AND ?2", &[&first, &last])?;
        times +=
            db.value::<u32>("SELECT count(*) FROM import_changes WHERE import_id = ?1 AND undone", &[&id])? as usize;
        db.change(
            "UPDATE runs SET undone = was.undone, completions = was.completions, tie_date = was.tie_date
             FROM import_changes was WHERE import_id = ?1 AND run_id = runs.id",
            &[&id],
        )?;
        let touched = "(id BETWEEN ?1 AND ?2 OR id IN (SELECT run_id FROM import_changes WHERE import_id = ?3))";
        outbox::add_again(db, touched, &[&first, &last, &id])?;
        let among = "IN (SELECT value FROM json_each(?1))";
        let admins = db.change(&format!("DELETE FROM admins WHERE name {among}"), &[&Json(&additions.admins)])?;
        let bans = db.change(&format!("DELETE FROM bans WHERE id {among}"), &[&Json(&additions.bans)])?;
        let notes = additions.notes.unwrap_or_default();
        let mut listed: Vec<MapName> =
            db.values("SELECT name FROM maps WHERE position IS NOT NULL ORDER BY position", &[])?;
        listed.retain(|map| !notes.listed.iter().any(|added| added.same_map(map)));
        SetMapList(listed).run(db)?;
        scoring::rebuild(db)?;
        Ok(Undone { date, notes, times, admins, bans, changes: before.changes_to(&RecordsAndPoints::read(db)?) })
    }
}
