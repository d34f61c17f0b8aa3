//! The feed: all that a game server must know to agree with the service, in the order in which it happened.
//!
//! Whatever changes which runs count, or whose they are, calls [`announce`] in the same transaction.

use jump_runs::api::{Decision, Deed, Fact, Fate, Ruling};
use jump_runs::{Digest, Timestamp};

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

/// Adds a ruling, and closes the requests that asked for it.
pub(crate) fn record(tx: &mut Tx, ruling: &Ruling) -> Result<()> {
    let decision = &ruling.decision;
    // These come with many runs, and concern only the server that has the run.
    let server = match decision {
        Decision::Judged { run, .. } | Decision::Credited { run } => {
            tx.find("SELECT server FROM runs WHERE uuid = ?1", &[run])?.unwrap_or(EVERYONE)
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
        }
    }
    Ok(())
}

/// The latest ruling on a subject.
pub(crate) fn standing(tx: &mut Tx, subject: &str) -> Result<Option<Ruling>> {
    let sql = "SELECT body FROM feed WHERE subject = ?1 ORDER BY id DESC LIMIT 1";
    Ok(tx.find(sql, &[&subject])?.map(|Json(ruling)| ruling))
}

/// A date for a new ruling. It is later than the one that it replaces, whatever the clock says.
pub(crate) fn date_after_standing(tx: &mut Tx, decision: &Decision, date: Timestamp) -> Result<Timestamp> {
    let earlier = standing(tx, &decision.subject())?;
    Ok(earlier.map_or(date, |earlier| date.max(Timestamp::from_ms(earlier.date.ms().saturating_add(1)))))
}

/// Runs `work`, and takes back the rulings that it announces, for a caller that has the ruling already.
pub fn quietly<T>(tx: &mut Tx, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
    let last: i64 = tx.value("SELECT COALESCE(MAX(id), 0) FROM feed", &[])?;
    let result = work(tx)?;
    tx.execute("DELETE FROM feed WHERE id > ?1 AND subject IS NOT NULL", &[&last])?;
    Ok(result)
}

/// Notes that a server has a run.
pub fn note_delivery(tx: &mut Tx, server: i64, run: i64) -> Result<()> {
    let sql = "INSERT INTO feed (mark, server, run) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
    tx.execute(sql, &[&secrets::number()?, &server, &run]).map(drop)
}

/// Tells a server what has become of its deed.
pub(crate) fn answer(tx: &mut Tx, server: i64, deed: Deed, fate: Fate) -> Result<()> {
    let waits = fate == Fate::Asked;
    tx.execute("UPDATE deeds SET waits = ?3 WHERE server = ?1 AND uid = ?2", &[&server, &deed.id, &waits])?;
    let sql = "INSERT INTO feed (mark, server, body) VALUES (?1, ?2, ?3)";
    tx.execute(sql, &[&secrets::number()?, &server, &Json(Fact::Answer { deed, fate })]).map(drop)
}

/// The deeds on a decision's subject that wait for a moderator, each with its server.
pub(crate) fn waiting_on(tx: &mut Tx, decision: &Decision) -> Result<Vec<(i64, Deed)>> {
    let sql = "SELECT server, body FROM deeds WHERE waits = 1 AND subject = ?1 ORDER BY id";
    tx.all(sql, &[&decision.subject()], |row| Ok((row.take()?, row.take::<Json<Deed>>()?.0)))
}
