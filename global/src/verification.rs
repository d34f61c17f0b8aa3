//! The queue of bests that wait for a verifier, and what verifiers find.

use jump_runs::api::{Base64, Decision, Flag, Lease, VerificationJob, VerificationReport};
use jump_runs::{RunId, Timestamp, Verdict};

use crate::clients::Client;
use crate::db::{Json, Tx};
use crate::error::{Error, Result};
use crate::feed;
use crate::records::{pending, replays, runs};

/// A six-hour run takes under two minutes to verify.
pub(crate) const DEFAULT_LEASE_SECONDS: u32 = 600;
/// A run that so many verifiers took and never reported on is given up, so that it cannot stop them all for ever.
const MAX_ATTEMPTS: u32 = 5;
const MAX_FLAGS: usize = 16;

/// Hands a verifier the oldest run that no other is working on.
pub(crate) fn lease(tx: &mut Tx, verifier: &Client, seconds: u32) -> Result<Lease> {
    let now = Timestamp::now().ms();
    let sql = "SELECT uuid, attempts FROM verifications JOIN runs ON id = run WHERE leased_until <= ?1
               ORDER BY run LIMIT 1";
    while let Some((id, attempts)) = tx.first(sql, &[&now], |row| Ok((row.take()?, row.take::<u32>()?)))? {
        if attempts >= MAX_ATTEMPTS {
            let reason = format!("{MAX_ATTEMPTS} verifiers took it and none reported");
            let flags = vec![Flag { kind: "unverifiable".into(), detail: reason.clone() }];
            report(tx, id, &VerificationReport { verdict: Verdict::Unverifiable { reason }, flags })?;
            continue;
        }
        let (stored, replay) = replays::load(tx, id)?;
        tx.execute(
            "UPDATE verifications SET verifier = ?2, leased_until = ?3, attempts = attempts + 1 WHERE run = ?1",
            &[&stored.id, &verifier.id, &(now + i64::from(seconds) * 1000)],
        )?;
        return Ok(Lease { job: Some(VerificationJob { run: stored.run, replay: Base64(replay) }), seconds });
    }
    Ok(Lease { job: None, seconds })
}

/// Stores a verdict. A mismatch is flagged and stays on its board: only a moderator removes a run.
pub fn report(tx: &mut Tx, id: RunId, report: &VerificationReport) -> Result<()> {
    if report.flags.len() > MAX_FLAGS {
        return Err(Error::Invalid(format!("a report has at most {MAX_FLAGS} flags")));
    }
    let stored = runs::require(tx, id)?;
    tx.execute("DELETE FROM verifications WHERE run = ?1", &[&stored.id])?;
    // A late verifier that lacks the map knows less than one that has already checked the run.
    if stored.verdict.is_none() || !matches!(report.verdict, Verdict::Unverifiable { .. }) {
        tx.execute("UPDATE runs SET verdict = ?2 WHERE id = ?1", &[&stored.id, &Json(&report.verdict)])?;
        tx.execute("UPDATE maps SET revision = revision + 1 WHERE id = ?1", &[&stored.board.map])?;
        feed::announce(tx, Decision::Judged { run: id, verdict: Some(report.verdict.clone()) })?;
    }
    let mismatch = matches!(report.verdict, Verdict::Mismatch { .. })
        .then(|| Flag { kind: "mismatch".into(), detail: report.verdict.to_string() });
    for flag in report.flags.iter().chain(&mismatch) {
        tx.execute(
            "INSERT INTO flags (run, kind, detail) VALUES (?1, ?2, ?3) ON CONFLICT (run, kind) DO UPDATE SET detail = ?3",
            &[&stored.id, &flag.kind, &flag.detail],
        )?;
    }
    Ok(())
}

/// Forgets verdicts and queues their runs again: one run's, or else all that were unverifiable. Returns how many.
pub fn again(tx: &mut Tx, run: Option<RunId>) -> Result<usize> {
    let runs = match run {
        Some(id) => vec![runs::require(tx, id)?.id],
        None => tx.column("SELECT id FROM runs WHERE verdict LIKE '{\"verdict\":\"unverifiable\"%'", &[])?,
    };
    for &run in &runs {
        let id = tx.value("UPDATE runs SET verdict = NULL WHERE id = ?1 RETURNING uuid", &[&run])?;
        feed::announce(tx, Decision::Judged { run: id, verdict: None })?;
        pending::want_verdict(tx, run)?;
    }
    Ok(runs.len())
}
