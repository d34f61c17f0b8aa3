//! Who did what, and when.

use jump_runs::api::Page;
use jump_runs::{Digest, Timestamp};

use crate::db::Tx;
use crate::error::Result;
use crate::events::ago;
use crate::records::{Paging, containing};

/// For so long, a form that arrives again is taken for a second click.
const REPEAT_WITHIN_MS: i64 = 60_000;

/// One action.
pub struct Entry {
    pub date: Timestamp,
    pub moderator: String,
    pub outcome: String,
}

/// Adds a line.
pub fn write(tx: &mut Tx, moderator: &str, outcome: &str) -> Result<()> {
    let sql = "INSERT INTO moderation_log (date, moderator, outcome) VALUES (?1, ?2, ?3)";
    tx.execute(sql, &[&Timestamp::now(), &moderator, &outcome]).map(drop)
}

/// The entries that hold the text, newest first.
pub fn search(tx: &mut Tx, text: &str, paging: Paging) -> Result<Page<Entry>> {
    const MATCHING: &str = "FROM moderation_log WHERE LOWER(moderator || ' ' || outcome) LIKE ?1 ESCAPE '!'";
    let pattern = containing(&text.trim().to_ascii_lowercase());
    let total = tx.value(&format!("SELECT COUNT(*) {MATCHING}"), &[&pattern])?;
    let rows = tx.all(
        &format!("SELECT date, moderator, outcome {MATCHING} ORDER BY id DESC LIMIT ?2 OFFSET ?3"),
        &[&pattern, &paging.limit(), &paging.offset()],
        |row| Ok(Entry { date: row.take()?, moderator: row.take()?, outcome: row.take()? }),
    )?;
    Ok(paging.of(total, rows))
}

/// Notes which form the latest entry came from, and returns the entry's number.
pub(crate) fn note_form(tx: &mut Tx, form: Digest) -> Result<i64> {
    let sql = "UPDATE moderation_log SET form = ?1 WHERE id = (SELECT MAX(id) FROM moderation_log) RETURNING id";
    tx.value(sql, &[&form])
}

/// The entry that this very form made a moment ago, if it did.
pub(crate) fn made_by_form(tx: &mut Tx, form: Digest) -> Result<Option<i64>> {
    tx.value("SELECT MAX(id) FROM moderation_log WHERE form = ?1 AND date > ?2", &[&form, &ago(REPEAT_WITHIN_MS)])
}

/// What an entry says.
pub(crate) fn outcome(tx: &mut Tx, entry: i64) -> Result<Option<String>> {
    tx.find("SELECT outcome FROM moderation_log WHERE id = ?1", &[&entry])
}
