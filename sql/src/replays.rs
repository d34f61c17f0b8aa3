//! Stored replays: loading, completing and expiring them.

use std::sync::Arc;
use std::time::Duration;

use jump_runs::replay::{Playback, Replay};
use jump_runs::{MapName, PlayerName, RunId, Timestamp};
use rusqlite::Connection;

use crate::boards::{Entry, List};
use crate::query::Query;
use crate::{Access, Error, Request, Result};

/// Loads and decodes the replay of a line on a map's present board. A refusal says what is missing.
pub struct LoadReplay {
    pub map: MapName,
    pub which: Which,
}

/// A line of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    Rank(u32),
    Player(PlayerName),
}

impl Which {
    pub(crate) fn find(self, db: &Connection, map: &MapName) -> Result<Entry> {
        let list = List::of(db, map, None, false)?;
        match self {
            Self::Rank(rank) => {
                list.at_rank(db, rank)?.ok_or_else(|| Error::refused(format!("{map} has no time at rank {rank}")))
            }
            Self::Player(name) => {
                list.of_player(db, &name)?.ok_or_else(|| Error::refused(format!("{name} has no time on {map}")))
            }
        }
    }
}

impl Request for LoadReplay {
    type Reply = (Entry, Replay);
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let entry = self.which.find(db, &self.map)?;
        match LoadRunReplay(entry.run).run(db)? {
            Some(replay) => Ok((entry, replay)),
            None => Err(Error::refused(format!("the {} of {} has no replay", entry.time, entry.player))),
        }
    }
}

/// Loads and decodes the replay of any run.
pub struct LoadRunReplay(pub RunId);

impl Request for LoadRunReplay {
    type Reply = Option<Replay>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let decoded = GetReplayBytes(self.0).run(db)?.map(|bytes| Replay::decode(&bytes));
        decoded.transpose().map_err(|error| Error::refused(error.to_string()))
    }
}

/// Finds a line on a map's present board, or says what is missing.
pub struct FindEntry {
    pub map: MapName,
    pub which: Which,
}

impl Request for FindEntry {
    type Reply = std::result::Result<Entry, String>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        match self.which.find(db, &self.map) {
            Err(Error::Refused(missing)) => Ok(Err(missing)),
            found => found.map(Ok),
        }
    }
}

/// Loads the replay of any run, ready to be watched.
pub struct LoadPlayback(pub RunId);

impl Request for LoadPlayback {
    type Reply = Option<Playback>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        Ok(LoadRunReplay(self.0).run(db)?.map(Playback::new))
    }
}

/// Has a worker drop a value that is slow to free, such as hours of replay.
pub struct Discard<T>(pub T);

impl<T: Send + 'static> Request for Discard<T> {
    type Reply = ();
    const ACCESS: Access = Access::Read;

    fn run(&self, _: &Connection) -> Result<()> {
        Ok(())
    }
}

/// Fetches a run's replay as it is stored, which is also the replay file format.
pub struct GetReplayBytes(pub RunId);

impl Request for GetReplayBytes {
    type Reply = Option<Vec<u8>>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        db.lookup("SELECT data FROM runs JOIN replays ON run_id = id WHERE uid = ?1", &[&self.0])
    }
}

/// Replaces a saved run's replay by the same one with the second after the finish, and lets its outbox row go.
pub struct AppendTail(pub Arc<Replay>);

impl Request for AppendTail {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let run = crate::keys::find_run(db, self.0.header.run.id)?;
        db.change("UPDATE replays SET data = ?2 WHERE run_id = ?1", &[&run, &self.0.encode()])?;
        db.change("UPDATE outbox SET tail_due = NULL WHERE run_id = ?1 AND tail_due IS NOT NULL", &[&run])?;
        Ok(())
    }
}

/// Deletes a batch of replays that were never a best and have had their time. Returns how many.
pub(crate) fn prune(db: &Connection, retention: Duration) -> Result<usize> {
    let cutoff = Timestamp::now().ms().saturating_sub(i64::try_from(retention.as_millis()).unwrap_or(i64::MAX));
    let expired = "SELECT run_id FROM replays WHERE spare_since <= ?1 LIMIT 200";
    // Looking first spares an idle server the write lock.
    match db.lookup::<i64>(expired, &[&cutoff])? {
        Some(_) => db.change(&format!("DELETE FROM replays WHERE run_id IN ({expired})"), &[&cutoff]),
        None => Ok(0),
    }
}
