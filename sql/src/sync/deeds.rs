//! This port's own decisions, on their way to the global service.

use std::fmt;

use jump_runs::api::{Decision, Deed, Fate, MAX_ENTRIES};
use jump_runs::{Digest, Run, Timestamp};
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use crate::query::{Columns, Id, Json, Query};
use crate::runs::GetRun;
use crate::{Access, Page, Paged, Request, Result};

/// How far a deed has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeedState {
    Unsent,
    /// The service is of 0.1.0, which cannot take it. It is sent once that has been upgraded.
    Deferred,
    #[serde(untagged)]
    Answered(Fate),
}

impl DeedState {
    /// Whether the service has yet to decide.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Unsent | Self::Deferred | Self::Answered(Fate::Asked))
    }
}

/// The deeds of one command that have come equally far.
#[derive(Clone, Debug, PartialEq)]
pub struct Errand {
    pub first: Deed,
    /// The run that the first is about.
    pub run: Option<Run>,
    pub count: u32,
    pub progress: DeedState,
}

/// As in `the removal of 4.312 by Ann on lane, and 2 more: waits for a moderator`.
impl fmt::Display for Errand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.decision.fmt(f)?;
        if let Some(run) = &self.run {
            write!(f, " {} by {} on {}", run.time, run.player, run.map)?;
        }
        if self.count > 1 {
            write!(f, ", and {} more", self.count - 1)?;
        }
        let state = match self.progress {
            DeedState::Unsent => "not sent yet",
            DeedState::Deferred => "holds on this server alone until the service is upgraded",
            DeedState::Answered(Fate::Done) => "done",
            DeedState::Answered(Fate::Asked) => "waits for a moderator",
            DeedState::Answered(Fate::Accepted) => "accepted by a moderator",
            DeedState::Answered(Fate::Declined) => "declined by a moderator",
            DeedState::Answered(Fate::Overtaken) => "overruled by a later decision",
            DeedState::Answered(Fate::Withdrawn) => "withdrawn",
            DeedState::Answered(_) => "holds on this server alone",
        };
        write!(f, ": {state}")
    }
}

/// Lists them, newest first.
pub struct ListErrands(pub Page);

impl Request for ListErrands {
    type Reply = Paged<Errand>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let sql = format!("{ERRANDS} GROUP BY batch, progress ORDER BY date DESC, 1 DESC");
        let Paged { rows, page, pages, total } = self.0.count_and_fetch(db, &sql, &[], |row, _| read_errand(row))?;
        Ok(Paged { rows: with_runs(db, rows)?, page, pages, total })
    }
}

/// Lists a few that have come further than these admins know, oldest first.
pub struct ListUntold {
    pub admins: Vec<String>,
    /// Whether it is news that one has not been sent.
    pub unsent_too: bool,
}

impl Request for ListUntold {
    type Reply = Vec<Errand>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let sql = format!(
            "{ERRANDS} WHERE told IS NOT progress AND admin IN (SELECT value FROM json_each(?1))
             AND (?2 OR progress <> ?3) GROUP BY batch, progress ORDER BY 1 LIMIT 5"
        );
        with_runs(db, db.all(&sql, &[&Json(&self.admins), &self.unsent_too, &Json(DeedState::Unsent)], read_errand)?)
    }
}

/// Notes that an errand's admin knows how far it has come.
pub struct NoteTold(pub Errand);

impl Request for NoteTold {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let Errand { first, progress, .. } = &self.0;
        let sql = "UPDATE deeds SET told = progress WHERE told IS NOT progress AND admin = ?1 AND batch = ?2 AND progress = ?3";
        db.change(sql, &[&first.by, &Id(first.batch), &Json(progress)]).map(drop)
    }
}

/// Lists the deeds to put to a service of 0.1.0.
pub struct GetUnsent;

impl Request for GetUnsent {
    type Reply = Vec<Deed>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        due(db, false)
    }
}

/// Notes what has come of a deed without a feed to say so.
pub struct SetProgress(pub Digest, pub DeedState);

impl Request for SetProgress {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let sql = "UPDATE deeds SET progress = ?2, due = ?3 WHERE uid = ?1";
        db.change(sql, &[&Id(self.0), &Json(self.1), &self.1.is_open()]).map(drop)
    }
}

/// Queues what one command has done.
pub(crate) fn add(db: &Connection, by: &str, decisions: impl IntoIterator<Item = Decision>) -> Result<()> {
    let (batch, now) = (Digest::random(), Timestamp::now());
    for decision in decisions {
        // Behind the one that it replaces, even if the clock has been set back since.
        let date = latest(db, &decision.subject())?.map_or(now, |(earlier, _)| now.max(earlier.date.later_by(1)));
        insert(db, &Deed { id: Digest::random(), batch, date, by: by.to_owned(), decision })?;
    }
    Ok(())
}

/// How many are on their way.
pub(crate) fn count_due(db: &Connection) -> Result<u64> {
    db.value(&format!("SELECT count(*) FROM deeds WHERE {DUE} AND progress <> ?1"), &[&Json(DeedState::Deferred)])
}

/// Takes the service's answer. A deed that is not here was done after the backup that this port was restored from.
pub(super) fn answer(db: &Connection, deed: &Deed, fate: Fate, clock_correction_ms: i64) -> Result<()> {
    let (date, decision) = (deed.date.later_by(clock_correction_ms), deed.decision.clone());
    let is_new = insert(db, &Deed { date, decision: decision.later_by(clock_correction_ms), ..deed.clone() })?;
    let sql = "UPDATE deeds SET progress = ?2, due = 0, told = iif(?3, ?2, told) WHERE uid = ?1";
    db.change(sql, &[&Id(deed.id), &Json(DeedState::Answered(fate)), &is_new]).map(drop)
}

pub(crate) fn latest(db: &Connection, subject: &str) -> Result<Option<(Deed, DeedState)>> {
    let sql = "SELECT * FROM deeds WHERE subject = ?1 ORDER BY date DESC, id DESC LIMIT 1";
    db.first(sql, &[&subject], |row| Ok((read(row)?, row.column::<Json<_>>("progress")?.0)))
}

/// The oldest that are to be sent. One about a run waits until that has been delivered.
pub(super) fn due(db: &Connection, deferred_too: bool) -> Result<Vec<Deed>> {
    let sql = format!(
        "SELECT * FROM deeds WHERE {DUE} AND (?1 OR progress <> ?2)
         AND NOT EXISTS (SELECT 1 FROM runs JOIN outbox ON run_id = runs.id WHERE runs.uid = run)
         ORDER BY date, id LIMIT ?3"
    );
    db.all(&sql, &[&deferred_too, &Json(DeedState::Deferred), &(MAX_ENTRIES as u32)], read)
}

/// The service may never have had a run whose import was undone.
const DUE: &str = "due AND NOT EXISTS (SELECT 1 FROM runs WHERE runs.uid = run AND undone)";
/// With a lone `min`, SQLite takes the other columns from the first row.
const ERRANDS: &str = "SELECT min(id), count(*) AS deeds, * FROM deeds";

/// True if it is new.
fn insert(db: &Connection, deed: &Deed) -> Result<bool> {
    let Deed { id, batch, date, by, decision } = deed;
    let added = db.change(
        "INSERT OR IGNORE INTO deeds (uid, batch, subject, run, date, admin, decision) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
        &[&Id(*id), &Id(*batch), &decision.subject(), &decision.run(), date, by, &Json(decision)],
    )?;
    Ok(added > 0)
}

fn read(row: &Row) -> rusqlite::Result<Deed> {
    Ok(Deed {
        id: row.column::<Id>("uid")?.0,
        batch: row.column::<Id>("batch")?.0,
        date: row.column("date")?,
        by: row.column("admin")?,
        decision: row.column::<Json<_>>("decision")?.0,
    })
}

fn read_errand(row: &Row) -> rusqlite::Result<Errand> {
    Ok(Errand {
        first: read(row)?,
        run: None,
        count: row.column("deeds")?,
        progress: row.column::<Json<_>>("progress")?.0,
    })
}

fn with_runs(db: &Connection, mut errands: Vec<Errand>) -> Result<Vec<Errand>> {
    for errand in &mut errands {
        let stored = errand.first.decision.run().map(|run| GetRun(run).run(db)).transpose()?;
        errand.run = stored.flatten().map(|stored| stored.run);
    }
    Ok(errands)
}

#[cfg(test)]
mod tests {
    use super::{DeedState, Fate};

    /// Queries compare the stored text.
    #[test]
    fn a_state_is_stored_as_one_word() {
        let fates =
            [Fate::Done, Fate::Asked, Fate::Accepted, Fate::Declined, Fate::Overtaken, Fate::Withdrawn, Fate::Local];
        let states = [&[DeedState::Unsent, DeedState::Deferred][..], &fates.map(DeedState::Answered)].concat();
        let stored = r#"["unsent","deferred","done","asked","accepted","declined","overtaken","withdrawn","local"]"#;
        assert_eq!(serde_json::to_string(&states).unwrap(), stored);
        assert_eq!(serde_json::from_str::<Vec<DeedState>>(stored).unwrap(), states);
    }
}
