//! Setting a damaged database aside, and starting again from whatever can still be read of it.

use std::fs;
use std::path::{Path, PathBuf};

use jump_runs::Timestamp;
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags};

use crate::database::{self, with_suffix};
use crate::query::Query;
use crate::{Result, scoring};

/// What SQLite adds to a database's name for the files that go with it.
const SIDE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];
/// Tables that are computed from the others.
const DERIVED: [&str; 3] = ["bests", "standings", "outbox_counts"];

/// Moves the database to a name that nothing will overwrite, and puts its readable rows in a new one.
pub(crate) fn replace_damaged(path: &Path) -> Result<()> {
    let mut copied = 0;
    let replacement = build_beside(path, |new| {
        if let Ok(old) = database::connect_read_only(path) {
            copied = copy_readable(&old, new)?;
        }
        Ok(())
    })?;
    let aside = set_aside(path, "damaged")?;
    move_into_place(&replacement, path)?;
    log::error!(
        "{} was damaged and is now {}; the {copied} runs that could be read are in a new database. \
         If some are missing, `jumpctl restore` brings back a backup",
        path.display(),
        aside.display()
    );
    Ok(())
}

/// Builds a complete database next to `path` and returns its name, so that a crash meanwhile changes nothing.
pub(crate) fn build_beside(path: &Path, fill: impl FnOnce(&Connection) -> Result<()>) -> Result<PathBuf> {
    let partial = with_suffix(path, ".partial");
    let discard = || ["", "-journal"].map(|suffix| fs::remove_file(with_suffix(&partial, suffix)).is_ok());
    discard();
    let built = (|| {
        let mut db = database::connect(&partial, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
        database::migrate(&mut db)?;
        db.execute_batch("PRAGMA foreign_keys = OFF; BEGIN")?;
        fill(&db)?;
        Ok(db.execute_batch("COMMIT")?)
    })();
    if built.is_err() {
        discard();
    }
    built.map(|()| partial)
}

/// Renames a database and its logs to `local_db.<why>-<date>.sqlite3`.
pub(crate) fn set_aside(path: &Path, why: &str) -> Result<PathBuf> {
    let aside = unused_name(path, why);
    fs::rename(path, &aside)?;
    for suffix in SIDE_FILES {
        if with_suffix(path, suffix).exists() {
            fs::rename(with_suffix(path, suffix), with_suffix(&aside, suffix))?;
        }
    }
    Ok(aside)
}

/// Renames a whole database to `path`. A log left there by another one would be replayed into it.
pub(crate) fn move_into_place(whole: &Path, path: &Path) -> Result<()> {
    for suffix in SIDE_FILES {
        let _ = fs::remove_file(with_suffix(path, suffix));
    }
    Ok(fs::rename(whole, path)?)
}

pub(crate) fn unused_name(path: &Path, why: &str) -> PathBuf {
    let mut tag = format!("{why}-{}", Timestamp::now().utc().format("%Y%m%d-%H%M%S"));
    while path.with_extension(format!("{tag}.sqlite3")).exists() {
        tag.push('+');
    }
    path.with_extension(format!("{tag}.sqlite3"))
}

/// Returns how many runs it has saved.
fn copy_readable(old: &Connection, new: &Connection) -> Result<u64> {
    let tables: Vec<String> =
        new.values("SELECT name FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite%'", &[])?;
    for table in tables.iter().filter(|table| !DERIVED.contains(&table.as_str())) {
        copy_table(old, new, table)?;
    }
    // A run names its player and map, so it can outlive their rows.
    new.execute_batch(
        "INSERT OR IGNORE INTO players (id, name) SELECT player_id, player FROM runs;
         INSERT OR IGNORE INTO maps (id, name) SELECT map_id, map FROM runs JOIN boards ON boards.id = board_id;
         INSERT OR IGNORE INTO maps (name) SELECT map FROM runs;
         INSERT OR IGNORE INTO boards (id, map_id, number, scores)
             SELECT board_id, maps.id, board, 1 FROM runs JOIN maps ON name = map;
         INSERT OR IGNORE INTO boards (map_id, number, scores) SELECT id, board, 1 FROM maps;
         UPDATE runs SET fingerprint_id = NULL WHERE fingerprint_id NOT IN (SELECT id FROM fingerprints);
         UPDATE maps SET fingerprint_id = NULL WHERE fingerprint_id NOT IN (SELECT id FROM fingerprints);
         DELETE FROM runs WHERE player_id NOT IN (SELECT id FROM players) OR board_id NOT IN (SELECT id FROM boards);
         DELETE FROM replays WHERE run_id NOT IN (SELECT id FROM runs);
         DELETE FROM outbox WHERE run_id NOT IN (SELECT id FROM runs);",
    )?;
    scoring::rebuild(new)?;
    new.value("SELECT count(*) FROM runs", &[])
}

/// Reads forward until a damaged page stops it, then seeks ever further past that page and goes on.
fn copy_table(old: &Connection, new: &Connection, table: &str) -> Result<()> {
    let columns: Vec<String> = new.values("SELECT name FROM pragma_table_info(?1)", &[&table])?;
    let (names, marks) = (columns.join(", "), vec!["?"; columns.len()].join(", "));
    let mut insert = new.prepare(&format!("INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})"))?;
    let has_rowid: bool = new.value("SELECT NOT wr FROM pragma_table_list(?1)", &[&table])?;
    let key = if has_rowid { "rowid" } else { &columns[0] };
    let select = format!("SELECT {key}, {names} FROM {table} NOT INDEXED WHERE {key} > ?1 ORDER BY {key}");
    let Ok(mut select) = old.prepare(&select) else { return Ok(()) };
    let (mut last_key, mut failures) = (0_i64, 0_u32);
    while failures < 4096 {
        let mut rows = select.query([last_key])?;
        loop {
            let row = match rows.next() {
                Ok(Some(row)) => row,
                Ok(None) => return Ok(()),
                Err(_) => break,
            };
            let values: rusqlite::Result<Vec<Value>> = (1..=columns.len()).map(|column| row.get(column)).collect();
            if let Some(key) = row.get(0).ok().filter(|key| *key > last_key) {
                (last_key, failures) = (key, 0);
            }
            let inserted = values.and_then(|values| insert.execute(rusqlite::params_from_iter(values)));
            // A garbled row costs only itself, but a disk that refuses must not pass for one.
            if let Some(fault) = inserted.err().and_then(|error| crate::Error::from(error).fault()) {
                return Err(fault.into());
            }
        }
        failures += 1;
        last_key = last_key.saturating_add(i64::from(failures / 256).pow(3).max(1));
    }
    Ok(())
}
