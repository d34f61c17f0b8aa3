//! Replays: checking them, keeping them, and asking servers for the missing ones.

use jump_runs::api::Base64;
use jump_runs::replay::{DecodeError, FORMAT_VERSION, Header, Replay};
use jump_runs::{Clock, Rules, Run, RunId};

use super::pending;
use super::runs::{self, StoredRun, same_finish};
use crate::clients::Client;
use crate::db::{Database, Tx};
use crate::error::{Error, Result};

/// How many replays one heartbeat asks for.
const WANTED_AT_ONCE: u32 = 16;

/// Refuses a replay that is damaged or tells of another run.
///
/// Servers may be upgraded before the service, so what a later format or later rules hide from it is taken on trust.
pub fn check(run: &Run, bytes: &[u8]) -> Result<()> {
    let replay = match Replay::decode(bytes) {
        Err(error) if is_of_later_format(&error) => return Ok(()),
        decoded => decoded.map_err(|error| Error::Invalid(format!("its replay is unreadable: {error}")))?,
    };
    let recorded = &replay.header.run;
    let agrees = same_finish(recorded, run)
        && (run.clock == Clock::Imported
            || Run { map: run.map.clone(), player: run.player, ..recorded.clone() } == *run);
    if !agrees {
        return Err(Error::Invalid(format!(
            "its replay is of another run: {} on {} in {} s",
            recorded.player, recorded.map, recorded.time
        )));
    }
    if replay.header.setup.as_ref().is_some_and(|setup| setup.rules_version > Rules::CURRENT.number()) {
        return Ok(());
    }
    if let Some(commands) = replay.command_time().filter(|&commands| Some(commands) != run.command_time) {
        return Err(Error::Invalid(format!("the commands in its replay take {commands} s, which is not its time")));
    }
    Ok(())
}

fn is_of_later_format(error: &DecodeError) -> bool {
    matches!(error, DecodeError::UnknownVersion(major, _) if *major > FORMAT_VERSION.0)
}

/// Keeps a checked replay. The first that a run gets is never replaced.
pub(crate) fn store(tx: &mut Tx, run: i64, bytes: &Vec<u8>) -> Result<()> {
    if tx.execute("INSERT INTO replays (run, data) VALUES (?1, ?2) ON CONFLICT DO NOTHING", &[&run, bytes])? > 0 {
        // A verifier judges the replay's extras, so those are the ones to show.
        let extras = Header::decode(bytes).ok().and_then(|header| header.extras.to_json());
        tx.execute("UPDATE runs SET replay = 'stored', extras = COALESCE(?2, extras) WHERE id = ?1", &[&run, &extras])?;
    }
    tx.execute("INSERT INTO scenes (run, due) VALUES (?1, 0) ON CONFLICT DO NOTHING", &[&run])?;
    pending::want_verdict(tx, run)
}

/// Takes a server's answer to a request for a replay. If it has none, or a bad one, it is not asked again.
pub(crate) fn receive(database: &Database, server: &Client, id: RunId, replay: Option<Base64>) -> Result<()> {
    let stored = database.read(|tx| runs::require(tx, id))?;
    if stored.server != server.id {
        return Err(Error::Denied(format!(
            "run {id} came from {}, which alone can send its replay",
            stored.server_name
        )));
    }
    let checked = replay.map(|Base64(bytes)| check(&stored.run, &bytes).map(|()| bytes)).transpose();
    database.write(|tx| {
        tx.execute("UPDATE runs SET replay = 'lost' WHERE id = ?1 AND replay = 'wanted'", &[&stored.id])?;
        checked.iter().flatten().try_for_each(|bytes| store(tx, stored.id, bytes))
    })?;
    checked.map(drop)
}

/// Some of the runs whose replays a server should send.
pub(crate) fn wanted_from(tx: &mut Tx, server: i64) -> Result<Vec<RunId>> {
    tx.column("SELECT uuid FROM runs WHERE replay = 'wanted' AND server = ?1 LIMIT ?2", &[&server, &WANTED_AT_ONCE])
}

/// A run and its whole replay, inputs included.
pub fn load(tx: &mut Tx, id: RunId) -> Result<(StoredRun, Vec<u8>)> {
    let stored = runs::require(tx, id)?;
    let bytes = tx.find("SELECT data FROM replays WHERE run = ?1", &[&stored.id])?;
    Ok((stored, bytes.ok_or_else(|| Error::NotFound(format!("run {id} has no replay")))?))
}

/// A run's replay, as [`public`] makes it.
pub(crate) fn load_public(database: &Database, id: RunId) -> Result<Replay> {
    public(&database.read(|tx| load(tx, id))?.1)
}

/// Decodes a stored replay for the public: without the inputs, which could be played back as a cheat.
pub fn public(bytes: &[u8]) -> Result<Replay> {
    let replay = Replay::decode(bytes).map_err(|error| match is_of_later_format(&error) {
        true => Error::NotFound(format!("this service cannot show the replay yet: {error}")),
        false => Error::Storage(format!("a replay is unreadable: {error}")),
    })?;
    Ok(replay.without_inputs())
}
