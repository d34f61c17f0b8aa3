//! Rulings that are here before their run, as when servers bring both back after a restore.

use jump_runs::api::{Decision, Ruling};
use jump_runs::{Digest, Run, RunId, Timestamp};

use crate::clients::Client;
use crate::db::{Json, Tx};
use crate::error::Result;
use crate::feed;

/// Gives a run that has just been stored what was decided about it. Failing that, its server's word holds.
/// `set_at` is its date by the service's clock.
pub fn take_up(tx: &mut Tx, server: &Client, run: &Run, set_at: Timestamp, is_removed_there: bool) -> Result<()> {
    let mut removed_by = remover(tx, run.id)?;
    if removed_by.is_none() && is_removed_there {
        // As old as the run, so that whatever was really decided takes its place.
        let (server, decision) = (Some(server.name.clone()), Decision::Removed { run: run.id });
        feed::record(tx, &Ruling { id: Digest::random(), date: set_at, server, decision })?;
        removed_by = Some(Some("server"));
    }
    if let Some(Some(by)) = removed_by {
        tx.execute("UPDATE runs SET removed_by = ?2 WHERE uuid = ?1", &[&run.id, &by])?;
    }
    let judged = feed::standing(tx, &Decision::Judged { run: run.id, verdict: None }.subject())?;
    if let Some(Decision::Judged { verdict: Some(verdict), .. }) = judged.map(|ruling| ruling.decision) {
        tx.execute("UPDATE runs SET verdict = ?2 WHERE uuid = ?1", &[&run.id, &Json(verdict)])?;
    }
    Ok(())
}

/// What the latest ruling on a run, if there is one, makes of `runs.removed_by`.
pub fn remover(tx: &mut Tx, run: RunId) -> Result<Option<Option<&'static str>>> {
    let removal = Decision::Removed { run };
    let by = |ruling: &Ruling| if ruling.server.is_some() { "server" } else { "moderator" };
    Ok(feed::standing(tx, &removal.subject())?.map(|ruling| (ruling.decision == removal).then(|| by(&ruling))))
}
