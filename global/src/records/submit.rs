//! Taking in runs.

use jump_runs::api::{Receipt, RunStatus, Submission, WithExtras};
use jump_runs::{Clock, Extras, Run, RunId, RunTime, Team, Timestamp};

use super::runs::{self, StoredRun, same_finish};
use super::{bests, listing, maps, pending, replays};
use crate::accounts::{self, logins};
use crate::clients::Client;
use crate::db::{Json, Tx};
use crate::error::{Error, Result};
use crate::players;

/// How far a game server's clock may run ahead of the service's.
const MAX_CLOCK_LEAD_MS: i64 = 24 * 60 * 60 * 1000;
const MAX_SPLITS: usize = 4096;

/// A submission that agrees with itself and its replay.
pub struct Checked(Submission, Extras);

/// Checks all that needs no database. It decodes the replay, so call it outside a transaction.
pub fn check(submission: impl Into<WithExtras<Submission>>) -> Result<Checked> {
    let WithExtras { base: submission, extras } = submission.into();
    if let Some(fault) = fault(&submission.run) {
        return Err(Error::Invalid(fault.into()));
    }
    if extras.to_json().is_some_and(|json| json.len() > Extras::MAX_BYTES) {
        return Err(Error::Invalid(format!("its extras are over {} bytes", Extras::MAX_BYTES)));
    }
    if let Some(replay) = &submission.replay {
        replays::check(&submission.run, &replay.0)?;
    }
    Ok(Checked(submission, extras))
}

/// Stores a run and ranks it. A run that is here already changes nothing, and gets its receipt again.
pub fn store(tx: &mut Tx, server: &Client, Checked(submission, extras): &Checked) -> Result<Receipt> {
    let run = &submission.run;
    let known = runs::find(tx, run.id)?;
    let is_new = known.is_none();
    let stored = match known {
        Some(stored) if same_finish(&stored.run, run) => stored,
        Some(_) => return Ok(refusal(run.id, "another run has this id".into())),
        None => insert(tx, server, submission, extras)?,
    };
    if let Some(replay) = &submission.replay
        && (stored.server == server.id || run.clock == Clock::Imported)
    {
        replays::store(tx, stored.id, &replay.0)?;
    }
    if submission.replay_on_request && stored.server == server.id {
        pending::want_replay(tx, stored.id)?;
    }
    if is_new {
        runs::credit(tx, &stored)?;
    } else if completions(submission) > stored.completions {
        // The same old best, imported again from a server that has been played on since.
        let own = own_completions(tx, server, (stored.player, stored.board.map), run.id, completions(submission))?;
        tx.execute("UPDATE runs SET completions = ?2 WHERE id = ?1 AND completions < ?2", &[&stored.id, &own])?;
        bests::recount(tx, stored.player, stored.board.map)?;
    }
    Ok(Receipt { id: run.id, status: stored.status, reason: None, placing: runs::placing(tx, &stored)? })
}

/// An earlier mod's running total of finishes, less what the player's other bests from that server stand for.
pub(crate) fn own_completions(
    tx: &mut Tx,
    server: &Client,
    (player, map): (players::PlayerId, i64),
    run: RunId,
    total: u32,
) -> Result<u32> {
    let sql = "SELECT completions FROM runs
               WHERE player = ?1 AND map = ?2 AND server = ?3 AND clock = 'imported' AND uuid <> ?4";
    Ok(tx.column(sql, &[&player, &map, &server.id, &run])?.into_iter().fold(total, u32::saturating_sub).max(1))
}

/// The receipt of a run that can never be stored.
pub fn refusal(id: RunId, reason: String) -> Receipt {
    Receipt { id, status: RunStatus::Refused, reason: Some(reason), placing: None }
}

fn fault(run: &Run) -> Option<&'static str> {
    let imported = run.clock == Clock::Imported;
    let latest = Timestamp::now().ms() + MAX_CLOCK_LEAD_MS;
    [
        (run.team != Team::Hard, "only runs on Hard are kept"),
        (run.time == RunTime::ZERO, "its time is zero"),
        (!run.follows_its_clock(), "its time is not that of the clock it names"),
        (imported == run.fingerprint.is_some(), "a run has a fingerprint unless it is imported"),
        (!(0..latest).contains(&run.date.ms()), "its date is before 1970 or in the future: check the server's clock"),
        (run.splits.len() > MAX_SPLITS, "it has too many splits"),
    ]
    .into_iter()
    .find_map(|(faulty, reason)| faulty.then_some(reason))
}

fn completions(submission: &Submission) -> u32 {
    submission.completions.filter(|_| submission.run.clock == Clock::Imported).unwrap_or(1).max(1)
}

/// The account that had claimed the run's name, or one like it, by the time that the run was set.
fn owner(tx: &mut Tx, run: &Run) -> Result<Option<players::PlayerId>> {
    let Some(player) = players::identify(tx, run.player)? else { return Ok(None) };
    Ok(accounts::claimed_since(tx, player)?.filter(|&since| since <= run.date).map(|_| player))
}

fn insert(tx: &mut Tx, server: &Client, submission: &Submission, extras: &Extras) -> Result<StoredRun> {
    let run = &submission.run;
    let (player, held) = match owner(tx, run)? {
        Some(owner) => (owner, run.is_ranked() && !logins::vouches(tx, owner, server.id, submission.login, run.date)?),
        None => {
            let player = players::find_or_add(tx, run.player)?;
            if run.clock == Clock::Imported {
                accounts::reopen_claim(tx, player)?;
            }
            (player, false)
        }
    };

    let mut map = maps::find_or_add(tx, &run.map)?;
    if run.is_ranked() {
        listing::admit(tx, &mut map)?;
    }
    let version = run.fingerprint.map(|parts| maps::note_version(tx, &mut map, &parts, run.is_ranked())).transpose()?;
    let board = map.board_of(tx, version)?;
    tx.execute(
        "INSERT INTO runs (uuid, player, name, map, version, board, server, time_ms, command_ms, wall_ms, clock, date,
                           splits, completions, unranked, held, extras)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17)",
        &[
            &run.id,
            &player,
            &run.player,
            &map.id,
            &version,
            &board.board,
            &server.id,
            &run.time,
            &run.command_time,
            &run.wall_time,
            &run.clock,
            &run.date,
            &Json(&run.splits),
            &completions(submission),
            &run.unranked,
            &held,
            &extras.to_json(),
        ],
    )?;
    tx.execute("UPDATE counters SET value = value + 1 WHERE name = 'runs'", &[])?;
    runs::require(tx, run.id)
}
