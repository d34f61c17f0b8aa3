//! This port's copy of its feed. What the service no longer has of it, the service has lost.

use jump_runs::api::{Deed, Fact, Feed, FeedEntry, MAX_ENTRIES, MAX_PLACES, MAX_SUBMISSIONS, Place, Sealed, Trail};
use jump_runs::{Digest, RunId};
use rusqlite::{Connection, Row};

use super::{Terms, deeds, enact};
use crate::query::{Columns, Id, Json, Query};
use crate::{Access, Request, Result, outbox};

/// Says how far the feed has been read. The places lie ever further apart, so a loss costs at most its own length again.
pub struct GetTrail;

impl Request for GetTrail {
    type Reply = Trail;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Trail> {
        let sql = "SELECT position, mark FROM feed WHERE doubted = 0 AND position <= ?1 ORDER BY position DESC LIMIT 1";
        let read = |row: &Row| Ok(Place { position: row.column(0)?, mark: row.column(1)? });
        let (mut places, mut before, mut step) = (Vec::new(), i64::MAX, 1_i64);
        while let Some(place) = db.first(sql, &[&before], read)?.filter(|_| places.len() < MAX_PLACES) {
            places.push(place);
            (before, step) = (place.position.saturating_sub(step), step.saturating_mul(2));
        }
        Ok(Trail { places })
    }
}

/// Takes in the answer to a trail. At the feed's end, whatever the service turns out to lack is queued for it.
pub struct Hear {
    pub feed: Feed,
    pub terms: Terms,
}

/// What came of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heard {
    /// Boards or bans may have changed.
    pub has_changed: bool,
    /// How many runs go to the service again.
    pub runs_resent: usize,
}

impl Request for Hear {
    type Reply = Heard;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Heard> {
        let mut heard = Heard { has_changed: change_terms(db, self.terms)?, runs_resent: 0 };
        // Each doubt has a number of its own, since a position can be lost twice.
        let doubt = "UPDATE feed SET doubted = (SELECT max(doubted) + 1 FROM feed) WHERE doubted = 0 AND position > ?1";
        db.change(doubt, &[&self.feed.after])?;
        for entry in self.feed.entries.iter().filter(|entry| entry.place.position > self.feed.after) {
            heard.has_changed |= hear_entry(db, entry, self.terms)?;
        }
        if !self.feed.more {
            heard.runs_resent = queue_what_is_lost(db)?;
        }
        Ok(heard)
    }
}

/// Lists what is to be sent or fetched next, apart from the outbox.
pub struct GetOwed;

/// The first of each kind, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Owed {
    pub rulings: Vec<Sealed>,
    pub deeds: Vec<Deed>,
    /// Runs that the service has from this port, and the port has lost.
    pub runs: Vec<RunId>,
}

impl Request for GetOwed {
    type Reply = Owed;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Owed> {
        let sql = "SELECT sealed FROM rulings WHERE lost ORDER BY date, rowid LIMIT ?1";
        let rulings = db.all(sql, &[&(MAX_ENTRIES as u32)], |row| Ok(row.column::<Json<_>>(0)?.0))?;
        let runs = db.values("SELECT uid FROM lost_runs ORDER BY rowid LIMIT ?1", &[&(MAX_SUBMISSIONS as u32)])?;
        // A deed is judged against the rulings, so all of those go first.
        let deeds = if rulings.len() < MAX_ENTRIES { deeds::due(db, true)? } else { Vec::new() };
        Ok(Owed { rulings, deeds, runs })
    }
}

/// Forgets rulings that the service will not take back. What they did here stays until something else is decided.
pub struct DropRulings(pub Vec<Digest>);

impl Request for DropRulings {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        self.0.iter().try_for_each(|&id| db.change("DELETE FROM rulings WHERE uid = ?1 AND lost", &[&Id(id)]).map(drop))
    }
}

/// True if the operator has opted in or out.
fn change_terms(db: &Connection, terms: Terms) -> Result<bool> {
    let old = Terms::load(db)?;
    if old != terms {
        terms.store(db)?;
    }
    match (old.opted_out, terms.opted_out) {
        (false, true) => enact::lift_global_bans(db)?,
        (true, false) => {
            let subjects: Vec<String> = db.values("SELECT subject FROM rulings GROUP BY 1 ORDER BY max(date)", &[])?;
            subjects.iter().try_for_each(|subject| enact::settle(db, subject))?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// True if it may have changed a board or a ban.
fn hear_entry(db: &Connection, FeedEntry { place, fact }: &FeedEntry, terms: Terms) -> Result<bool> {
    let about = match fact {
        Fact::Run { id } => Some(Id(Digest(id.to_bytes()))),
        Fact::Ruling(sealed) => Some(Id(sealed.ruling.id)),
        Fact::Answer { deed, .. } => Some(Id(deed.id)),
        _ => None,
    };
    let sql = "DELETE FROM feed WHERE about IS ?3 AND position = ?1 AND mark = ?2";
    let was_read = db.change(sql, &[&place.position, &place.mark, &about])? > 0;
    db.change("INSERT OR REPLACE INTO feed VALUES (?1, ?2, ?3, 0)", &[&place.position, &place.mark, &about])?;
    match fact {
        Fact::Ruling(sealed) => hear_ruling(db, sealed),
        _ if was_read => Ok(false),
        Fact::Run { id } => hear_run(db, *id).map(|()| false),
        Fact::Answer { deed, fate } => {
            deeds::answer(db, deed, *fate, terms.clock_correction_ms)?;
            enact::settle(db, &deed.decision.subject()).map(|()| true)
        }
        _ => Ok(false),
    }
}

fn hear_run(db: &Connection, id: RunId) -> Result<()> {
    if db.change("UPDATE runs SET noted = 1 WHERE uid = ?1 AND NOT noted", &[&id])? > 0 {
        return Ok(());
    }
    // An imported time that has been delivered once more than this port knows of was changed by a later import.
    let sql = "INSERT OR IGNORE INTO lost_runs SELECT ?1
               WHERE NOT EXISTS (SELECT 1 FROM runs WHERE uid = ?1 AND clock <> 'imported')";
    db.change(sql, &[&id]).map(drop)
}

/// True if the ruling is new here.
fn hear_ruling(db: &Connection, sealed: &Sealed) -> Result<bool> {
    let (id, decision) = (Id(sealed.ruling.id), &sealed.ruling.decision);
    // Another service that was upgraded from the same database seals the same ruling otherwise.
    if db.change("UPDATE rulings SET lost = 0, sealed = ?2 WHERE uid = ?1", &[&id, &Json(sealed)])? > 0 {
        return Ok(false);
    }
    db.change(
        "INSERT INTO rulings VALUES (?1, ?2, ?3, ?4, ?5, 0)",
        &[&id, &decision.subject(), &decision.run(), &sealed.ruling.date, &Json(sealed)],
    )?;
    enact::settle(db, &decision.subject()).map(|()| true)
}

/// Returns how many runs that is.
fn queue_what_is_lost(db: &Connection) -> Result<usize> {
    const DOUBTED: &str = "uid IN (SELECT about FROM feed WHERE doubted > 0)";
    let is_back = "EXISTS (SELECT 1 FROM feed WHERE about = uid AND +doubted = 0)";
    db.change(&format!("UPDATE rulings SET lost = 1 WHERE {DOUBTED} AND NOT {is_back}"), &[])?;
    // What a moderator has turned down is not put to them again.
    let sql = format!("UPDATE deeds SET due = 1 WHERE {DOUBTED} AND progress NOT IN ('\"declined\"', '\"overtaken\"')");
    db.change(&sql, &[])?;
    let mut runs = outbox::add_again(db, DOUBTED, &[])?;
    db.change("DELETE FROM feed WHERE doubted > 0", &[])?;
    // These were acknowledged, and lost before the feed had named them. An empty outbox keeps the search short.
    if runs > 0 || outbox::counts(db)?.runs == 0 {
        runs += outbox::add_again(db, "team = 'hard' AND NOT noted AND NOT undone", &[])?;
    }
    Ok(runs)
}
