//! Taking in runs.

use jump_runs::api::{Delivery, Receipt, RunStatus, Submission, WithExtras, clock_correction_ms};
use jump_runs::{Clock, Extras, Run, RunId, RunTime, Team, Timestamp};

use super::holdings::{self, Holding};
use super::runs::{self, StoredRun, same_finish};
use super::{bests, editions, listing, maps, ownership, pending, replays, standing};
use crate::clients::Client;
use crate::db::{Json, Tx};
use crate::error::{Error, Result};
use crate::players;

/// The end of the year 9999. No clock is that wrong.
const LATEST_DATE_MS: i64 = 253_402_300_799_999;
const MAX_SPLITS: usize = 4096;

/// A submission that agrees with itself and its replay.
pub struct Checked {
    delivery: Delivery,
    /// The service's clock less the sender's.
    lag_ms: i64,
}

impl Checked {
    /// Has its date count by the service's clock. The sender's showed `theirs` when that showed `ours`.
    pub(crate) fn sent_at(self, theirs: Option<Timestamp>, ours: Timestamp) -> Self {
        Self { lag_ms: theirs.map_or(0, |theirs| ours.ms().saturating_sub(theirs.ms())), ..self }
    }

    /// When the run was set at the latest, by the service's clock.
    fn set_at(&self) -> Timestamp {
        let run = &self.delivery.submission.base.run;
        if run.clock == Clock::Imported { run.date } else { run.date.later_by(self.lag_ms) }
    }

    /// The date that boards give it: its own, unless a clock is wrong.
    fn date(&self) -> Timestamp {
        let (run, now) = (&self.delivery.submission.base.run, Timestamp::now());
        if run.clock == Clock::Imported {
            return run.date;
        }
        let correction = clock_correction_ms(now.later_by(self.lag_ms.saturating_neg()), now);
        let date = self.delivery.tie_date.unwrap_or(run.date).later_by(correction).max(Timestamp::default());
        // The sender's clock may have been put right since, or it may not tell its clock.
        if clock_correction_ms(date, now) < 0 { now } else { date }
    }
}

/// Checks all that needs no database. It decodes the replay, so call it outside a transaction.
pub fn check(delivery: impl Into<Delivery>) -> Result<Checked> {
    let delivery = delivery.into();
    let WithExtras { base: submission, extras } = &delivery.submission;
    if let Some(fault) = fault(&submission.run, delivery.tie_date) {
        return Err(Error::Invalid(fault.into()));
    }
    if extras.to_json().is_some_and(|json| json.len() > Extras::MAX_BYTES) {
        return Err(Error::Invalid(format!("its extras are over {} bytes", Extras::MAX_BYTES)));
    }
    if let Some(replay) = &submission.replay {
        replays::check(&submission.run, &replay.0)?;
    }
    Ok(Checked { delivery, lag_ms: 0 })
}

/// Stores a run and ranks it. A run that is here already changes nothing, and gets its receipt again.
pub fn store(tx: &mut Tx, server: &Client, checked: &Checked) -> Result<Receipt> {
    let Delivery { submission: WithExtras { base: submission, .. }, tie_date, undone, .. } = &checked.delivery;
    let run = &submission.run;
    let known = runs::find(tx, run.id)?;
    let is_new = known.is_none();
    let mut stored = match known {
        Some(stored) if same_finish(&stored.run, run) => stored,
        Some(_) => return Ok(refusal(run.id, "another run has this id".into())),
        None if *undone => return Ok(Receipt { id: run.id, status: RunStatus::Removed, reason: None, placing: None }),
        None => insert(tx, server, checked)?,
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
    if run.clock == Clock::Imported {
        holdings::note(tx, server.id, &stored, Holding { tie_date: *tie_date, gone: *undone })?;
        if (!is_new || tie_date.is_some()) && holdings::reckon(tx, &stored)? {
            stored = runs::require(tx, run.id)?;
        }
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

fn fault(run: &Run, tie_date: Option<Timestamp>) -> Option<&'static str> {
    let imported = run.clock == Clock::Imported;
    let is_dated = tie_date.into_iter().chain([run.date]).all(|date| (0..=LATEST_DATE_MS).contains(&date.ms()));
    [
        (run.team != Team::Hard, "only runs on Hard are kept"),
        (run.time == RunTime::ZERO, "its time is zero"),
        (!run.follows_its_clock(), "its time is not that of the clock it names"),
        (imported == run.fingerprint.is_some(), "a run has a fingerprint unless it is imported"),
        (!is_dated, "its date is before 1970 or thousands of years in the future"),
        (run.splits.len() > MAX_SPLITS, "it has too many splits"),
    ]
    .into_iter()
    .find_map(|(faulty, reason)| faulty.then_some(reason))
}

fn completions(submission: &Submission) -> u32 {
    submission.completions.filter(|_| submission.run.clock == Clock::Imported).unwrap_or(1).max(1)
}

fn insert(tx: &mut Tx, server: &Client, checked: &Checked) -> Result<StoredRun> {
    let WithExtras { base: submission, extras } = &checked.delivery.submission;
    let (run, date) = (&submission.run, checked.date());
    let (player, held) = ownership::judge(tx, server.id, submission, extras, checked.set_at())?;

    let mut map = maps::find_or_add(tx, &run.map)?;
    if run.is_ranked() {
        listing::admit(tx, &mut map)?;
    }
    let version = run.fingerprint.map(|parts| maps::note_version(tx, &mut map, &parts, run.is_ranked())).transpose()?;
    let board = editions::board_of(tx, &map, version, date)?;
    tx.execute(
        "INSERT INTO runs (uuid, player, name, map, version, board, server, time_ms, command_ms, wall_ms, clock, date,
                           splits, completions, unranked, held, extras, clock_shift)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18)",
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
            &date,
            &Json(&run.splits),
            &completions(submission),
            &run.unranked,
            &held,
            &extras.to_json(),
            &(date.ms() - run.date.ms()),
        ],
    )?;
    tx.execute("UPDATE counters SET value = value + 1 WHERE name = 'runs'", &[])?;
    standing::take_up(tx, server, run, checked.set_at().min(date), checked.delivery.removed)?;
    ownership::put_on_record(tx, submission, extras, held)?;
    runs::require(tx, run.id)
}
