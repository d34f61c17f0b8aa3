//! The feed: all that a game server must know to agree with the service, in the order in which it happened.
//!
//! Whatever changes which runs count, or whose they are, calls [`announce`] in the same transaction.

use jump_runs::api::{Decision, Deed, Fact, Fate, Ruling};
use jump_runs::{Digest, RunId, Timestamp};

use crate::db::{Json, Tx};
use crate::error::Result;
use crate::secrets;

/// Stands for a server's id in the entries that every server reads.
pub(crate) const EVERYONE: i64 = 0;

/// Passes on a decision that has just been carried out here.
pub(crate) fn announce(tx: &mut Tx, decision: Decision) -> Result<()> {
    announce_from(tx, None, decision)
}

/// The same, naming the server that decided it.
pub(crate) fn announce_from(tx: &mut Tx, server: Option<String>, decision: Decision) -> Result<()> {
    let date = date_after_standing(tx, &decision, Timestamp::now())?;
    record(tx, &Ruling { id: Digest::random(), date, server, decision })
}

/// Adds a ruling, and closes the requests that it settles.
pub(crate) fn record(tx: &mut Tx, ruling: &Ruling) -> Result<()> {
    record_for(tx, EVERYONE, ruling)
}

/// The same, for a ruling whose run may have yet to come from `sender`.
pub(crate) fn record_for(tx: &mut Tx, sender: i64, ruling: &Ruling) -> Result<()> {
    let decision = &ruling.decision;
    // These come with many runs, and concern only the server that has the run. Few runs are on several.
    let server = match decision {
        Decision::Judged { run, .. } | Decision::Credited { run } | Decision::Held { run } => {
            let sql = "SELECT CASE WHEN EXISTS (SELECT 1 FROM feed WHERE run = runs.id AND feed.server <> runs.server)
                       THEN ?2 ELSE server END FROM runs WHERE uuid = ?1";
            tx.find(sql, &[run, &EVERYONE])?.unwrap_or(sender)
        }
        _ => EVERYONE,
    };
    tx.execute(
        "INSERT INTO feed (mark, server, subject, body) VALUES (?1, ?2, ?3, ?4)",
        &[&secrets::number()?, &server, &decision.subject(), &Json(ruling)],
    )?;
    for (server, deed) in waiting_on(tx, decision)? {
        if decision.fulfils(&deed.decision) {
            answer(tx, server, deed, Fate::Accepted)?;
        } else if deed.date < ruling.date {
            answer(tx, server, deed, Fate::Overtaken)?;
        }
    }
    Ok(())
}

/// The latest ruling on a subject.
pub(crate) fn standing(tx: &mut Tx, subject: &str) -> Result<Option<Ruling>> {
    let sql = "SELECT body FROM feed WHERE subject = ?1 ORDER BY id DESC LIMIT 1";
    Ok(tx.find(sql, &[&subject])?.map(|Json(ruling)| ruling))
}

/// Whom a ruling was for, if the feed has it.
pub(crate) fn readers_of(tx: &mut Tx, decision: &Decision, id: Digest) -> Result<Option<i64>> {
    let sql = "SELECT server, body FROM feed WHERE subject = ?1";
    let rulings: Vec<(i64, Json<Ruling>)> =
        tx.all(sql, &[&decision.subject()], |row| Ok((row.take()?, row.take()?)))?;
    Ok(rulings.into_iter().find(|(_, ruling)| ruling.0.id == id).map(|(server, _)| server))
}

/// A date for a new ruling. It is later than the one that it replaces, whatever the clock says.
pub(crate) fn date_after_standing(tx: &mut Tx, decision: &Decision, date: Timestamp) -> Result<Timestamp> {
    let earlier = standing(tx, &decision.subject())?;
    Ok(earlier.map_or(date, |earlier| date.max(earlier.date.later_by(1))))
}

/// Runs `work`, and returns the rulings that it announces in place of leaving them in the feed.
pub(crate) fn quietly(tx: &mut Tx, work: impl FnOnce(&mut Tx) -> Result<()>) -> Result<Vec<Ruling>> {
    const ANNOUNCED: &str = "FROM feed WHERE id > ?1 AND subject IS NOT NULL";
    let last: i64 = tx.value("SELECT COALESCE(MAX(id), 0) FROM feed", &[])?;
    work(tx)?;
    let rulings =
        tx.all(&format!("SELECT body {ANNOUNCED} ORDER BY id"), &[&last], |row| Ok(row.take::<Json<_>>()?.0))?;
    tx.execute(&format!("DELETE {ANNOUNCED}"), &[&last]).map(|_| rulings)
}

/// Notes that a server has delivered a run. Each delivery gets an entry, since a later one may bring more.
pub(crate) fn note_delivery(tx: &mut Tx, server: i64, run: RunId) -> Result<()> {
    let sql = "INSERT INTO feed (mark, server, run) SELECT ?1, ?2, id FROM runs WHERE uuid = ?3";
    tx.execute(sql, &[&secrets::number()?, &server, &run])?;
    // What only another server was told of the run now concerns this one too.
    for about in [Decision::Held { run }, Decision::Judged { run, verdict: None }] {
        let sql = "SELECT server, body FROM feed WHERE subject = ?1 ORDER BY id DESC LIMIT 1";
        let latest = tx.first(sql, &[&about.subject()], |row| Ok((row.take()?, row.take::<Json<Ruling>>()?.0)))?;
        if let Some((_, ruling)) = latest.filter(|(readers, _)| ![EVERYONE, server].contains(readers)) {
            record_for(tx, server, &Ruling { id: Digest::random(), date: ruling.date.later_by(1), ..ruling })?;
        }
    }
    Ok(())
}

/// Notes what has become of a deed, and tells its server.
pub(crate) fn answer(tx: &mut Tx, server: i64, deed: Deed, fate: Fate) -> Result<()> {
    tx.execute(
        "INSERT INTO deeds (server, uid, batch, subject, received, body, waits, fate)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (server, uid) DO UPDATE SET waits = ?7, fate = ?8",
        &[
            &server,
            &deed.id,
            &deed.batch,
            &deed.decision.subject(),
            &Timestamp::now(),
            &Json(&deed),
            &(fate == Fate::Asked),
            &Json(fate),
        ],
    )?;
    let sql = "INSERT INTO feed (mark, server, body) VALUES (?1, ?2, ?3)";
    tx.execute(sql, &[&secrets::number()?, &server, &Json(Fact::Answer { deed, fate })]).map(drop)
}

/// Closes a server's requests on a decision's subject.
pub(crate) fn withdraw(tx: &mut Tx, server: i64, decision: &Decision) -> Result<()> {
    let mut own = waiting_on(tx, decision)?.into_iter().filter(|&(from, _)| from == server);
    own.try_for_each(|(_, deed)| answer(tx, server, deed, Fate::Withdrawn))
}

/// The deeds on a decision's subject that wait for a moderator, each with its server.
pub(crate) fn waiting_on(tx: &mut Tx, decision: &Decision) -> Result<Vec<(i64, Deed)>> {
    let sql = "SELECT server, body FROM deeds WHERE waits = 1 AND subject = ?1 ORDER BY id";
    tx.all(sql, &[&decision.subject()], |row| Ok((row.take()?, row.take::<Json<Deed>>()?.0)))
}
