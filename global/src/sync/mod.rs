//! Agreeing with the game servers. They read the feed, bring back what a restore has lost, and send their own deeds.

pub(crate) mod deeds;
mod seal;

use jump_runs::api::{
    Base64, Deliveries, Delivery, Fact, Feed, FeedEntry, MAX_ENTRIES, MAX_PLACES, MAX_SUBMISSIONS, Place, Receipt,
    RunStatus, Submission, Trail, WithExtras,
};
use jump_runs::{RunId, Timestamp};
use seal::Seal;
pub(crate) use seal::begin;

use crate::clients::Client;
use crate::db::{Json, Tx};
use crate::error::{Error, Result};
use crate::feed::{self, EVERYONE};
use crate::records::submit::{self, Checked};
use crate::records::{holdings, runs};

/// An answer takes no further run once its replays have reached this.
const REPLAY_BYTES_AT_ONCE: usize = 1 << 20;

/// Stores a game server's run, and says so in its feed.
pub(crate) fn take_run(tx: &mut Tx, server: &Client, run: &Checked) -> Result<Receipt> {
    let receipt = submit::store(tx, server, run)?;
    if receipt.status != RunStatus::Refused {
        feed::note_delivery(tx, server.id, receipt.id)?;
    }
    Ok(receipt)
}

/// The entries that follow the latest place of a trail that the service knows.
pub(crate) fn read(tx: &mut Tx, server: &Client, trail: &Trail) -> Result<Feed> {
    if trail.places.len() > MAX_PLACES {
        return Err(Error::Invalid(format!("a trail has at most {MAX_PLACES} places")));
    }
    let mut after = 0;
    for place in &trail.places {
        if tx.exists("SELECT 1 FROM feed WHERE id = ?1 AND mark = ?2", &[&place.position, &place.mark])? {
            after = place.position;
            break;
        }
    }
    let mut entries = [entries_for(tx, EVERYONE, after)?, entries_for(tx, server.id, after)?].concat();
    entries.sort_by_key(|entry| entry.place.position);
    let more = entries.len() > MAX_ENTRIES;
    entries.truncate(MAX_ENTRIES);
    Ok(Feed { now: Timestamp::now(), after, entries, more })
}

/// Gives a server back runs that it has delivered, with their replays. Others are passed over.
pub(crate) fn lost_runs(tx: &mut Tx, server: &Client, ids: &[RunId]) -> Result<Deliveries> {
    if ids.len() > MAX_SUBMISSIONS {
        return Err(Error::Invalid(format!("ask for at most {MAX_SUBMISSIONS} runs at a time")));
    }
    let (mut submissions, mut bytes) = (Vec::new(), 0);
    for &id in ids {
        let Some(stored) = runs::find(tx, id)? else { continue };
        if !tx.exists("SELECT 1 FROM feed WHERE run = ?1 AND server = ?2", &[&stored.id, &server.id])? {
            continue;
        }
        let replay: Option<Vec<u8>> = tx.find("SELECT data FROM replays WHERE run = ?1", &[&stored.id])?;
        bytes += replay.as_ref().map_or(0, Vec::len);
        if bytes > REPLAY_BYTES_AT_ONCE && !submissions.is_empty() {
            break;
        }
        let holding = holdings::find(tx, server.id, stored.id)?.unwrap_or_default();
        let base =
            Submission { replay: replay.map(Base64), completions: Some(stored.completions), ..stored.run.into() };
        submissions.push(Delivery {
            submission: WithExtras { base, extras: stored.extras },
            tie_date: holding.tie_date,
            removed: stored.status == RunStatus::Removed,
            undone: holding.gone,
        });
    }
    Ok(Deliveries { submissions, maps: Vec::new(), now: None })
}

/// One more than fit in an answer, which tells whether there are more.
fn entries_for(tx: &mut Tx, reader: i64, after: i64) -> Result<Vec<FeedEntry>> {
    /// Its place, the run if it is a delivery, whether it is a ruling, and its body.
    type Stored = (Place, Option<RunId>, bool, Option<Json<serde_json::Value>>);
    let rows: Vec<Stored> = tx.all(
        "SELECT feed.id, mark, uuid, subject IS NOT NULL, body FROM feed LEFT JOIN runs ON runs.id = run
         WHERE feed.server = ?1 AND feed.id > ?2 ORDER BY feed.id LIMIT ?3",
        &[&reader, &after, &(MAX_ENTRIES + 1)],
        |row| Ok((Place { position: row.take()?, mark: row.take()? }, row.take()?, row.take()?, row.take()?)),
    )?;
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let seal = Seal::load(tx)?;
    let entry = |(place, run, is_ruling, body): Stored| {
        let body = body.map(|json| json.0).unwrap_or_default();
        let fact = match run {
            Some(id) => Ok(Fact::Run { id }),
            None if is_ruling => serde_json::from_value(body).map(|ruling| Fact::Ruling(seal.put_on(ruling))),
            None => serde_json::from_value(body),
        };
        FeedEntry { place, fact: fact.unwrap_or(Fact::Unknown) }
    };
    Ok(rows.into_iter().map(entry).collect())
}
