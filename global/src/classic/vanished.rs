//! Times that a classic server had at one pull and lacks at the next. Its admin has probably removed them.

use jump_runs::api::{Decision, Deed, Fate};
use jump_runs::classic::Time;
use jump_runs::{Digest, MapName, PlayerName, Run, RunId, RunTime, Timestamp};

use crate::clients::Client;
use crate::db::{Database, Tx};
use crate::error::Result;
use crate::feed;

/// Asks a moderator about each time on a map that the peer has lost, once. Returns how many.
///
/// `listed` is its board now, and `unnamed` the rows of that whose user it does not name.
pub fn report(database: &Database, peer: &Client, map: &MapName, listed: &[Run], unnamed: &[Time]) -> Result<u32> {
    let mut missing: Vec<(i64, RunId, PlayerName, RunTime, bool)> = database.read(|tx| {
        tx.all(
            "SELECT runs.id, uuid, runs.name, time_ms, removed_by IS NULL
             FROM maps JOIN holdings ON holdings.map = maps.id JOIN runs ON runs.id = run
             WHERE key = ?2 AND holdings.server = ?1 AND gone = 0 ORDER BY time_ms, runs.id",
            &[&peer.id, &map.key()],
            |row| Ok((row.take()?, row.take()?, row.take()?, row.take()?, row.take()?)),
        )
    })?;
    // A best that its player has beaten leaves the file too, and stays as their next best.
    missing.retain(|&(_, _, player, time, _)| {
        !listed.iter().any(|run| run.time <= time && run.player.same_player(&player))
            && !unnamed.iter().any(|row| row.time == time)
    });
    if missing.is_empty() {
        return Ok(0);
    }
    database.write(|tx| {
        let (batch, date, mut asked) = (Digest::random(), Timestamp::now(), 0);
        for (row, run, .., counts) in missing {
            tx.execute("UPDATE holdings SET gone = 1 WHERE run = ?1 AND server = ?2", &[&row, &peer.id])?;
            if counts {
                let (id, by, decision) = (Digest::random(), "no longer listed".to_owned(), Decision::Removed { run });
                feed::answer(tx, peer.id, Deed { id, batch, date, by, decision }, Fate::Asked)?;
                asked += 1;
            }
        }
        Ok(asked)
    })
}

/// Closes the request about a time that the peer lists again.
pub fn withdraw(tx: &mut Tx, peer: &Client, run: RunId) -> Result<()> {
    feed::withdraw(tx, peer.id, &Decision::Removed { run })
}
