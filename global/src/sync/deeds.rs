//! Taking in what game servers' admins have decided, and the rulings that servers bring back.

use jump_runs::api::{Decision, Deed, Deeds, Fate, MAX_ENTRIES, Ruling, Sealed, Taken, clock_correction_ms};
use jump_runs::{Digest, Timestamp};

use super::seal::Seal;
use crate::clients::Client;
use crate::db::{Database, Json, Tx};
use crate::error::{Error, Result};
use crate::feed::{self, EVERYONE};
use crate::moderation::rulings;
use crate::records::holdings;
use crate::records::runs::{self, Authority};

/// Two deeds of one server may seem this far out of order, since each date is corrected by its own journey.
const JOURNEY_MS: i64 = 5000;
/// The most characters of an admin's name, and of a ban's reason.
const MAX_TEXT: usize = 200;

/// Takes back the lost rulings, and answers each deed in the server's feed. `arrived` is when the request did.
pub fn take(tx: &mut Tx, server: &Client, sent: Deeds, arrived: Timestamp) -> Result<Taken> {
    if sent.lost.len().max(sent.deeds.len()) > MAX_ENTRIES {
        return Err(Error::Invalid(format!("send at most {MAX_ENTRIES} rulings and as many deeds at a time")));
    }
    let (seal, mut dropped) = (Seal::load(tx)?, Vec::new());
    for sealed in sent.lost {
        let id = sealed.ruling.id;
        if !take_back(tx, server, &seal, sealed, sent.may_ask)? {
            dropped.push(id);
        }
    }
    for deed in sent.deeds {
        let date = deed.date.later_by(arrived.ms().saturating_sub(sent.now.ms())).min(arrived);
        let mut decision = deed.decision.later_by(clock_correction_ms(sent.now, arrived));
        if let Decision::Banned { reason, .. } = &mut decision {
            *reason = shortened(reason);
        }
        take_deed(tx, server, Deed { date, decision, by: shortened(&deed.by), ..deed }, sent.may_ask)?;
    }
    Ok(Taken { dropped })
}

/// A removal or its undoing from a server of 0.1.0, which reads no feed. It is refused if it needs a moderator.
pub fn take_bare(database: &Database, server: &Client, decision: Decision) -> Result<()> {
    let Some(run) = decision.run() else { return Ok(()) };
    let is_removal = !decision.is_undoing();
    let refusal = database.write(|tx| match runs::set_removed(tx, run, is_removal, Authority::Server(server.id)) {
        Err(Error::Denied(reason)) => {
            let id = Digest::random();
            let deed = Deed { id, batch: id, date: Timestamp::now(), by: "an admin".into(), decision };
            take_deed(tx, server, deed, true).map(|()| Some(reason))
        }
        done => done.map(|_| None),
    })?;
    refusal.map_or(Ok(()), |reason| Err(Error::Denied(format!("{reason}; the request is in their queue"))))
}

/// True if the ruling is in the server's feed afterwards.
fn take_back(tx: &mut Tx, server: &Client, seal: &Seal, sealed: Sealed, may_ask: bool) -> Result<bool> {
    let is_own = seal.is_on(&sealed);
    let ruling = sealed.ruling;
    if let Some(readers) = feed::readers_of(tx, &ruling.decision, ruling.id)? {
        return Ok([EVERYONE, server.id].contains(&readers));
    }
    if feed::standing(tx, &ruling.decision.subject())?.is_some_and(|standing| standing.date >= ruling.date) {
        return Ok(false);
    }
    if is_own && tentatively(tx, |tx| rulings::adopt(tx, server.id, &ruling))? {
        return Ok(true);
    }
    // It is another service's, or no longer fits, so it counts for no more than the server's own word.
    if ruling.decision.opposite().is_some() {
        let Ruling { id, date, decision, .. } = ruling;
        take_deed(tx, server, Deed { id, batch: id, date, by: "an earlier service".into(), decision }, may_ask)?;
    }
    Ok(false)
}

fn take_deed(tx: &mut Tx, server: &Client, deed: Deed, may_ask: bool) -> Result<()> {
    let sql = "SELECT body, fate FROM deeds WHERE server = ?1 AND uid = ?2";
    if let Some((Json(known), Json(fate))) =
        tx.first(sql, &[&server.id, &deed.id], |row| Ok((row.take()?, row.take()?)))?
    {
        return feed::answer(tx, server.id, known, fate);
    }
    // Without an answer it comes again, once its server has noticed that the run is missing.
    if matches!(deed.decision.run().map(|run| runs::find(tx, run)).transpose()?, Some(None)) {
        return Ok(());
    }
    feed::withdraw(tx, server.id, &deed.decision)?;
    let fate = decide(tx, server, &deed, may_ask)?;
    feed::answer(tx, server.id, deed, fate)
}

fn decide(tx: &mut Tx, server: &Client, deed: &Deed, may_ask: bool) -> Result<Fate> {
    let decision = &deed.decision;
    let standing = feed::standing(tx, &decision.subject())?;
    let holds = standing.as_ref().map_or(decision.is_undoing(), |ruling| ruling.decision.fulfils(decision));
    if holds || feed::readers_of(tx, decision, deed.id)?.is_some() {
        return Ok(Fate::Done);
    }
    if standing.is_some_and(|ruling| overtakes(&ruling, server, deed)) {
        return Ok(Fate::Overtaken);
    }
    if is_servers_own(tx, server, decision)? {
        let date = feed::date_after_standing(tx, decision, deed.date)?;
        let ruling = Ruling { id: deed.id, date, server: Some(server.name.clone()), decision: decision.clone() };
        return rulings::adopt(tx, server.id, &ruling).map(|()| Fate::Done);
    }
    let can_be_asked = decision.opposite().is_some() || matches!(decision, Decision::Judged { .. });
    Ok(if may_ask && can_be_asked { Fate::Asked } else { Fate::Local })
}

/// Whether a ruling came after a deed, or has given the deed's name to somebody else.
fn overtakes(ruling: &Ruling, server: &Client, deed: &Deed) -> bool {
    let is_merge = |decision: &Decision| matches!(decision, Decision::Merged { from, into } | Decision::Renamed { from, into } if !from.same_player(into));
    let slack = if ruling.server.as_ref() == Some(&server.name) { JOURNEY_MS } else { 0 };
    ruling.date > deed.date.later_by(slack) || is_merge(&ruling.decision) && is_merge(&deed.decision)
}

/// A server may remove a run that it alone has, and undo its own removal.
fn is_servers_own(tx: &mut Tx, server: &Client, decision: &Decision) -> Result<bool> {
    let (Decision::Removed { run } | Decision::Restored { run }) = decision else { return Ok(false) };
    let stored = runs::require(tx, *run)?;
    if decision.is_undoing() {
        let standing = feed::standing(tx, &decision.subject())?;
        return Ok(standing.is_some_and(|ruling| ruling.server.as_ref() == Some(&server.name)));
    }
    let has_it = stored.server == server.id || holdings::find(tx, server.id, stored.id)?.is_some();
    Ok(has_it && !holdings::is_shared(tx, server.id, stored.id)?)
}

/// Runs `work`, and takes all of it back if it is refused. True if it was not.
fn tentatively(tx: &mut Tx, work: impl FnOnce(&mut Tx) -> Result<()>) -> Result<bool> {
    tx.execute("SAVEPOINT tentative", &[])?;
    let is_done = match work(tx) {
        Err(error @ Error::Storage(_)) => return Err(error),
        outcome => outcome.is_ok(),
    };
    if !is_done {
        tx.execute("ROLLBACK TO tentative", &[])?;
    }
    tx.execute("RELEASE tentative", &[]).map(|_| is_done)
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_TEXT).collect()
}
