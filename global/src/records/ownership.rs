//! Whose a run is. One that is set under a claimed name without its login is held until the owner accepts it.

use jump_runs::api::{Credit, Decision, MAX_OWN_RUNS, Ruling, RunStatus, Submission};
use jump_runs::{Clock, Digest, Extras, GUEST, RunId, Timestamp};

use super::bests::{self, RUNS_ORDER};
use super::runs::{self, StoredRun};
use crate::accounts::{self, logins};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::feed;
use crate::players::{self, PlayerId};

/// The player of a new run, and whether it is held. `set_at` is its date by the service's clock.
pub(super) fn judge(
    tx: &mut Tx,
    server: i64,
    submission: &Submission,
    extras: &Extras,
    set_at: Timestamp,
) -> Result<(PlayerId, bool)> {
    let (run, by_guest) = (&submission.run, extras.get(GUEST).is_some());
    // A claim from the future was made while the service's clock was wrong.
    let is_in_force = |since| by_guest || since <= set_at || since > Timestamp::now();
    let (player, is_in_doubt) = match players::identify(tx, run.player)? {
        Some(owner) if accounts::claimed_since(tx, owner)?.is_some_and(is_in_force) => {
            (owner, !logins::vouches(tx, owner, server, submission.login, set_at)?)
        }
        _ => {
            let player = players::find_or_add(tx, run.player)?;
            if run.clock == Clock::Imported {
                accounts::reopen_claim(tx, player)?;
            }
            (player, by_guest && !tx.value::<bool>("SELECT freed FROM players WHERE id = ?1", &[&player])?)
        }
    };
    Ok((player, run.is_ranked() && ruled_held(tx, run.id)?.unwrap_or(is_in_doubt)))
}

/// Puts in the feed whose a run is that was just stored. Its server may have judged otherwise, by an old list of
/// claims; and should the run come again after a restore, its login will be gone.
pub(super) fn put_on_record(tx: &mut Tx, submission: &Submission, extras: &Extras, held: bool) -> Result<()> {
    let run = &submission.run;
    let is_news = held != extras.get(GUEST).is_some() || !held && submission.login.is_some();
    if !run.is_ranked() || !is_news || ruled_held(tx, run.id)?.is_some() {
        return Ok(());
    }
    let decision = if held { Decision::Held { run: run.id } } else { Decision::Credited { run: run.id } };
    // With the run's date, so that the owner's word prevails when it comes back after a restore.
    feed::record(tx, &Ruling { id: Digest::random(), date: run.date, server: None, decision })
}

/// Credits what a player ran on a server before they logged in on the same connection.
pub(crate) fn credit_connection(tx: &mut Tx, player: PlayerId, server: i64, ids: &[RunId]) -> Result<Credit> {
    if ids.len() > MAX_OWN_RUNS {
        return Err(Error::Invalid(format!("name at most {MAX_OWN_RUNS} runs at a time")));
    }
    let mut credited = Vec::new();
    for &id in ids {
        match runs::find(tx, id)? {
            Some(run) if (run.player, run.server, run.status) == (player, server, RunStatus::Held) => credit(tx, id)?,
            // It is still in the server's outbox.
            None if ruled_held(tx, id)? != Some(false) => feed::announce(tx, Decision::Credited { run: id })?,
            _ => continue,
        }
        credited.push(id);
    }
    Ok(Credit { credited, held: held(tx, player)?.len() as u32 })
}

/// The owner says that a run is theirs: one that is held, or that they have disowned.
pub(crate) fn accept(tx: &mut Tx, player: PlayerId, id: RunId) -> Result<()> {
    let stored = own_run(tx, player, id)?;
    if tx.execute("UPDATE runs SET removed_by = NULL WHERE id = ?1 AND removed_by = 'owner'", &[&stored.id])? > 0 {
        bests::recount(tx, player, stored.board.map)?;
        feed::announce(tx, Decision::Restored { run: id })?;
    } else if stored.status == RunStatus::Removed {
        return Err(Error::Denied("that run was removed by a moderator or a server's admin".into()));
    }
    credit(tx, id)
}

/// The owner says that a run is somebody else's. It is kept, off the boards.
pub(crate) fn disown(tx: &mut Tx, player: PlayerId, id: RunId) -> Result<()> {
    let stored = own_run(tx, player, id)?;
    // Disowning it would close the request, and the owner could then take it back.
    if !feed::waiting_on(tx, &Decision::Removed { run: id })?.is_empty() {
        return Err(Error::Denied("a moderator is about to decide on that run".into()));
    }
    if tx.execute("UPDATE runs SET removed_by = 'owner' WHERE id = ?1 AND removed_by IS NULL", &[&stored.id])? > 0 {
        bests::recount(tx, player, stored.board.map)?;
        feed::announce(tx, Decision::Removed { run: id })?;
    }
    Ok(())
}

/// Lets all count that were held for a claim which has come to nothing. Returns how many they are.
pub(crate) fn credit_all(tx: &mut Tx, player: PlayerId) -> Result<usize> {
    let held = held(tx, player)?;
    held.iter().try_for_each(|&id| credit(tx, id))?;
    Ok(held.len())
}

fn held(tx: &mut Tx, player: PlayerId) -> Result<Vec<RunId>> {
    let sql =
        format!("SELECT uuid FROM runs WHERE held = 1 AND player = ?1 AND removed_by IS NULL ORDER BY {RUNS_ORDER}");
    tx.column(&sql, &[&player])
}

/// Lets a run count, if it is held.
pub(crate) fn credit(tx: &mut Tx, id: RunId) -> Result<()> {
    if tx.execute("UPDATE runs SET held = 0 WHERE uuid = ?1 AND held = 1", &[&id])? == 0 {
        return Ok(());
    }
    let stored = runs::require(tx, id)?;
    runs::credit(tx, &stored)?;
    feed::announce(tx, Decision::Credited { run: id })
}

/// Holds a run again, for a ruling that a restore had lost.
pub(crate) fn hold(tx: &mut Tx, id: RunId) -> Result<()> {
    let stored = runs::require(tx, id)?;
    tx.execute("UPDATE runs SET held = 1 WHERE id = ?1", &[&stored.id])?;
    bests::recount(tx, stored.player, stored.board.map)?;
    feed::announce(tx, Decision::Held { run: id })
}

/// Whether the feed has a run as held, if it has any word on that.
fn ruled_held(tx: &mut Tx, run: RunId) -> Result<Option<bool>> {
    let held = Decision::Held { run };
    Ok(feed::standing(tx, &held.subject())?.map(|ruling| ruling.decision == held))
}

fn own_run(tx: &mut Tx, player: PlayerId, id: RunId) -> Result<StoredRun> {
    let stored = runs::require(tx, id)?;
    if stored.player == player { Ok(stored) } else { Err(Error::Denied("that run is under another name".into())) }
}
