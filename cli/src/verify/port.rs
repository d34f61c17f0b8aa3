//! Verifying the bests in a port's database. Its server may be running.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::ensure;
use jump_runs::replay::{DecodeError, Replay};
use jump_runs::review::{self, Handwriting};
use jump_runs::{Clock, Verdict};
use jump_sql::Database;
use jump_sql::replays::GetReplayBytes;
use jump_sql::runs::{GetRun, ListBests, SetVerdict, StoredRun};
use jump_verifier::Verifier;

use super::{Args, Best, COMPARED_RUNS, Report, Survey};

pub fn verify(dir: &Path, args: &Args, report: &mut Report) -> anyhow::Result<()> {
    let mut database = Database::open(dir)?;
    let boards = boards(&mut database, dir, args)?;
    let mut verifier = args.verifier()?;
    for bests in boards.values() {
        let due: Vec<_> = bests.iter().filter(|best| !args.new || best.verdict.is_none()).collect();
        let mut rivals = Vec::new();
        for best in bests.iter().take(if due.is_empty() { 0 } else { COMPARED_RUNS }) {
            rivals.extend(load(&mut database, best)?.ok().flatten().as_ref().map(Handwriting::of));
        }
        for best in due {
            verify_best(&mut database, &mut verifier, best, &rivals, report)?;
        }
    }
    Ok(())
}

pub fn survey(dir: &Path, args: &Args, survey: &mut Survey) -> anyhow::Result<()> {
    let mut database = Database::open(dir)?;
    for StoredRun { run, .. } in boards(&mut database, dir, args)?.into_values().flatten() {
        if run.clock != Clock::Imported {
            let replay = database.run(GetReplayBytes(run.id))?;
            survey.add(Best { run_id: run.id, map: run.map, name: run.player, time_ms: run.time }, replay)?;
        }
    }
    Ok(())
}

/// Each map's bests, fastest first.
fn boards(database: &mut Database, dir: &Path, args: &Args) -> anyhow::Result<BTreeMap<String, Vec<StoredRun>>> {
    let mut boards: BTreeMap<String, Vec<StoredRun>> = BTreeMap::new();
    for id in database.run(ListBests { judged_too: true })? {
        if let Some(best) = database.run(GetRun(id))? {
            boards.entry(best.run.map.key()).or_default().push(best);
        }
    }
    if let Some(map) = &args.map {
        boards.retain(|key, _| *key == map.key());
        ensure!(!boards.is_empty(), "{} has no times on {map}", dir.display());
    }
    for bests in boards.values_mut() {
        bests.sort_by_key(|best| best.run.rank_key());
    }
    Ok(boards)
}

fn verify_best(
    database: &mut Database,
    verifier: &mut Verifier,
    best: &StoredRun,
    rivals: &[Handwriting],
    report: &mut Report,
) -> anyhow::Result<()> {
    let (verdict, replay) = match load(database, best)? {
        Ok(replay) => (verifier.verify_stored(&best.run, replay.as_ref())?, replay),
        Err(error) => (Verdict::Unverifiable { reason: error.to_string() }, None),
    };
    // What was shown while the map and engine were here stays true.
    let says_less = |old: &Verdict| is_unverifiable(&verdict) && !is_unverifiable(old);
    if !best.verdict.as_ref().is_some_and(says_less) {
        database.run(SetVerdict(best.run.id, verdict.clone()))?;
    }
    let mut flags: Vec<_> = replay.iter().flat_map(review::flags).chain(review::flag_of(&verdict)).collect();
    flags.extend(replay.and_then(|replay| Handwriting::of(&replay).copied_from(rivals)));
    Ok(report.add(&best.run, &verdict, &flags)?)
}

fn is_unverifiable(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Unverifiable { .. })
}

/// The outer error is the database's, and the inner one the replay's.
fn load(database: &mut Database, best: &StoredRun) -> anyhow::Result<Result<Option<Replay>, DecodeError>> {
    Ok(database.run(GetReplayBytes(best.run.id))?.map(|bytes| Replay::decode(&bytes)).transpose())
}
