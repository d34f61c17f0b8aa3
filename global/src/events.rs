//! Records and chat in the order in which they happened, for heartbeats and Discord to collect.

use jump_runs::Timestamp;
use jump_runs::api::Event;

use crate::db::{Json, Tx};
use crate::error::Result;

const EVENTS_KEPT_MS: i64 = 24 * 60 * 60 * 1000;
/// A server that comes back from an outage does not get older chat than this.
const CHAT_KEPT_MS: i64 = 60_000;
const EVENTS_AT_ONCE: u32 = 50;

/// Adds to the news.
pub(crate) fn publish(tx: &mut Tx, event: &Event) -> Result<()> {
    let id: i64 = tx.value("INSERT INTO events (date, body) VALUES (?1, ?2) RETURNING id", &[&ago(0), &Json(event)])?;
    if id % 100 == 0 {
        tx.execute("DELETE FROM events WHERE date < ?1", &[&ago(EVENTS_KEPT_MS)])?;
    }
    Ok(())
}

/// The next events after a cursor, and the cursor that follows them.
pub(crate) fn after(tx: &mut Tx, cursor: Option<u64>) -> Result<(Vec<Event>, u64)> {
    let latest: u64 = tx.value("SELECT COALESCE(MAX(id), 0) FROM events", &[])?;
    // A cursor from the future is one from before a backup was restored.
    let cursor = cursor.map_or(latest, |cursor| cursor.min(latest));
    let sql = "SELECT id, date, body FROM events WHERE id > ?1 ORDER BY id LIMIT ?2";
    let rows: Vec<(u64, i64, Json<Event>)> =
        tx.all(sql, &[&cursor, &EVENTS_AT_ONCE], |row| Ok((row.take()?, row.take()?, row.take()?)))?;
    let next = rows.last().map_or(cursor, |row| row.0);
    let is_stale = |date: i64, event: &Event| matches!(event, Event::Chat { .. }) && date < ago(CHAT_KEPT_MS);
    Ok((rows.into_iter().filter(|(_, date, event)| !is_stale(*date, &event.0)).map(|row| row.2.0).collect(), next))
}

/// The moment so many milliseconds before now.
pub(crate) fn ago(ms: i64) -> i64 {
    Timestamp::now().ms() - ms
}
