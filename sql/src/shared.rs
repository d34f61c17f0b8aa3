//! Sharing admins and bans among the ports of a jump folder.
//!
//! Each port keeps all of them in its own database, and now and then compares that with one file in the folder. So a
//! port never waits for another, works on if the file is lost, and does not bring a lifted ban back from its backup.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::query::{Columns, Query};
use crate::{Result, bans, database, private};

/// The file's name in the jump folder.
pub const SHARED_FILE_NAME: &str = "shared_db.sqlite3";

/// An admin or a ban as a JSON array, or `None` for one that was removed.
type Body = Option<String>;

/// Every admin and ban of a port, under a key that is the same on all ports.
const OWN: &str = "
    SELECT json_array('admin', lower(name)) AS key, json_array(name, password_hash, level) AS body, rowid AS row
    FROM admins UNION ALL
    SELECT json_array('ban', lower(name), network, flags, expires_at),
           json_array(name, network, flags, expires_at, reason, banned_by), id FROM bans WHERE NOT global";

/// What has to be done about one key.
struct Step {
    key: String,
    here: Body,
    there: Body,
    goes: Option<Direction>,
}

#[derive(PartialEq, Eq)]
enum Direction {
    In,
    Out,
}

/// Passes this port's changes on, and takes the others'. True if there were any of those.
pub(crate) fn exchange(db: &mut Connection, file: &Path) -> Result<bool> {
    let open = || database::connect(file, OpenFlags::SQLITE_OPEN_READ_WRITE);
    let existing = file.exists().then(open).transpose()?;
    let theirs = existing.as_ref().map(read_shared).transpose()?.unwrap_or_default();
    if plan(db, &theirs)?.is_empty() {
        return Ok(false);
    }

    // It may be there already, and if it cannot be made, opening it fails too.
    _ = private::create(file);
    let mut shared = existing.map_or_else(open, Ok)?;
    let own = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let shared = shared.transaction_with_behavior(TransactionBehavior::Immediate)?;
    shared.execute_batch("CREATE TABLE IF NOT EXISTS access (key TEXT PRIMARY KEY, body TEXT) STRICT")?;
    let steps = plan(&own, &read_shared(&shared)?)?;
    for Step { key, here, there, goes } in &steps {
        match goes {
            Some(Direction::In) => take(&own, key, there)?,
            Some(Direction::Out) => _ = shared.change("INSERT OR REPLACE INTO access VALUES (?1, ?2)", &[key, here])?,
            None => {}
        }
        own.change("INSERT OR REPLACE INTO shared_access VALUES (?1, ?2, ?3)", &[key, here, there])?;
    }
    shared.commit()?;
    own.commit()?;
    Ok(steps.iter().any(|step| step.goes == Some(Direction::In)))
}

/// The keys that have changed on either side since the two were last compared, each as both sides are to have it.
fn plan(db: &Connection, theirs: &BTreeMap<String, Body>) -> Result<Vec<Step>> {
    let own: BTreeMap<String, String> =
        db.all(OWN, &[], |row| Ok((row.column(0)?, row.column(1)?)))?.into_iter().collect();
    let last =
        db.all("SELECT * FROM shared_access", &[], |row| Ok((row.column(0)?, (row.column(1)?, row.column(2)?))))?;
    let last: BTreeMap<String, (Body, Body)> = last.into_iter().collect();
    let step = |key: &String| {
        let here = own.get(key).cloned();
        let goes = match (theirs.get(key), last.get(key)) {
            (None, _) => Some(Direction::Out),
            // Ports that had an account of one name before they shared keep their own, until either changes it.
            (Some(Some(_)), None) if here.is_some() => None,
            (Some(there), Some((was_here, was_there))) if there == was_there && here == *was_here => return None,
            (Some(there), Some((_, was_there))) if there == was_there => Some(Direction::Out),
            (Some(_), _) => Some(Direction::In),
        };
        let there = if goes == Some(Direction::Out) { here.clone() } else { theirs[key].clone() };
        let here = if goes == Some(Direction::In) { there.clone() } else { here };
        Some(Step { key: key.clone(), here, there, goes })
    };
    let keys: BTreeSet<&String> = own.keys().chain(theirs.keys()).chain(last.keys()).collect();
    Ok(keys.into_iter().filter_map(step).collect())
}

fn read_shared(shared: &Connection) -> Result<BTreeMap<String, Body>> {
    if !shared.table_exists(None, "access")? {
        return Ok(BTreeMap::new());
    }
    Ok(shared
        .all("SELECT key, body FROM access", &[], |row| Ok((row.column(0)?, row.column(1)?)))?
        .into_iter()
        .collect())
}

/// A row that is replaced keeps its number.
fn take(db: &Connection, key: &String, body: &Body) -> Result<()> {
    let row: Option<i64> = db.lookup(&format!("SELECT row FROM ({OWN}) WHERE key = ?1"), &[key])?;
    let (table, columns, values) = match key.starts_with("[\"admin\"") {
        true => ("admins", "name, password_hash, level", "?2 ->> 0, ?2 ->> 1, ?2 ->> 2"),
        false => (
            "bans",
            "name, network, flags, expires_at, reason, banned_by",
            "?2 ->> 0, ?2 ->> 1, ?2 ->> 2, ?2 ->> 3, ?2 ->> 4, ?2 ->> 5",
        ),
    };
    if let Some(ban) = row.filter(|_| table == "bans" && body.is_none()) {
        bans::withdraw_request(db, ban)?;
    }
    db.change(&format!("DELETE FROM {table} WHERE rowid = ?1"), &[&row])?;
    db.change(&format!("INSERT INTO {table} (rowid, {columns}) SELECT ?1, {values} WHERE ?2 NOTNULL"), &[&row, body])
        .map(drop)
}
