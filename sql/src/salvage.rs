//! Setting a damaged database aside, and starting again from whatever can still be read of it.

use std::fs;
use std::path::{Path, PathBuf};

use jump_runs::Timestamp;
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags};

use crate::database::{self, LATEST, with_suffix};
use crate::query::Query;
use crate::{Error, Fault, Result, scoring};

/// What SQLite adds to a database's name for the files that go with it.
const SIDE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];
/// Tables that are computed from the others.
const DERIVED: [&str; 7] = ["bests", "standings", "outbox_counts", "grades", "merits", "masters", "day_results"];

/// What came out of a damaged database.
pub(crate) struct Salvaged {
    runs: u64,
    /// The tables that could not be read whole. Empty only if every row was rescued.
    pub incomplete: Vec<String>,
}

/// Moves the database to a name that nothing will overwrite, and puts its readable rows in a new one.
/// An error leaves it where it is: a lock or a full disk is no reason to give up on its rows.
pub(crate) fn replace_damaged(path: &Path) -> Result<Salvaged> {
    let mut salvaged = Salvaged { runs: 0, incomplete: vec!["every table".to_owned()] };
    let replacement = build_beside(path, |new| {
        match database::connect_read_only(path) {
            Ok(old) => salvaged = copy_readable(&old, new)?,
            Err(Error::Fault(Fault::Corrupt)) => database::migrate_to(new, LATEST)?,
            Err(error) => return Err(error),
        }
        Ok(())
    })?;
    let aside = set_aside(path, "damaged")?;
    move_into_place(&replacement, path)?;
    let losses = match salvaged.incomplete.join(", ") {
        tables if tables.is_empty() => "Every row could be read".to_owned(),
        tables => format!("Rows of {tables} could not be read; `jumpctl restore` brings back a backup"),
    };
    let runs = salvaged.runs;
    log::error!(
        "{} was damaged and is now {}; a new database has {runs} runs. {losses}",
        path.display(),
        aside.display()
    );
    Ok(salvaged)
}

/// Builds a complete database next to `path` and returns its name, so that a crash meanwhile changes nothing.
/// `fill` gets it without tables.
pub(crate) fn build_beside(path: &Path, fill: impl FnOnce(&Connection) -> Result<()>) -> Result<PathBuf> {
    let partial = with_suffix(path, ".partial");
    let discard = || ["", "-journal"].map(|suffix| fs::remove_file(with_suffix(&partial, suffix)).is_ok());
    discard();
    let built = (|| {
        let db = database::connect(&partial, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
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

/// Copies the rows into tables of the old file's own version, and migrates them from there as an upgrade would.
fn copy_readable(old: &Connection, new: &Connection) -> Result<Salvaged> {
    let version = database::version(old)?;
    if version > LATEST {
        return Err(Fault::Newer.into());
    }
    database::migrate_to(new, version.max(1))?;
    let tables: Vec<String> = new.values(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite%' ORDER BY name",
        &[],
    )?;
    let mut incomplete = Vec::new();
    for table in tables.into_iter().filter(|table| !DERIVED.contains(&table.as_str())) {
        if !copy_table(old, new, &table)? {
            incomplete.push(table);
        }
    }
    database::migrate_to(new, LATEST)?;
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
         DELETE FROM outbox WHERE run_id NOT IN (SELECT id FROM runs);
         -- Reading the global service's feed afresh brings back the runs that were lost here.
         DELETE FROM feed;
         UPDATE runs SET noted = 0;
         -- An admin or a ban that could not be read must not pass for one that was removed.
         DELETE FROM shared_access;",
    )?;
    scoring::rebuild(new)?;
    Ok(Salvaged { runs: new.value("SELECT count(*) FROM runs", &[])?, incomplete })
}

/// Reads forward until a damaged page stops it, then seeks ever further past that page and goes on.
/// Returns whether it got every row.
fn copy_table(old: &Connection, new: &Connection, table: &str) -> Result<bool> {
    let columns: Vec<String> = new.values("SELECT name FROM pragma_table_info(?1)", &[&table])?;
    let (names, marks) = (columns.join(", "), vec!["?"; columns.len()].join(", "));
    let mut insert = new.prepare(&format!("INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})"))?;
    let has_rowid: bool = new.value("SELECT NOT wr FROM pragma_table_list(?1)", &[&table])?;
    let key = if has_rowid { "rowid" } else { &columns[0] };
    let select = format!("SELECT {key}, {names} FROM {table} NOT INDEXED WHERE {key} > ?1 ORDER BY {key}");
    let mut select = match old.prepare(&select) {
        Ok(select) => select,
        Err(error) => return unless_passing(error).map(|()| false),
    };
    let (mut last_key, mut failures, mut is_whole) = (0_i64, 0_u32, true);
    while failures < 4096 {
        let mut rows = select.query([last_key])?;
        loop {
            let row = match rows.next() {
                Ok(Some(row)) => row,
                Ok(None) => return Ok(is_whole),
                Err(error) => break unless_passing(error)?,
            };
            let values: rusqlite::Result<Vec<Value>> = (1..=columns.len()).map(|column| row.get(column)).collect();
            if let Some(key) = row.get(0).ok().filter(|key| *key > last_key) {
                (last_key, failures) = (key, 0);
            }
            let inserted = values.and_then(|values| insert.execute(rusqlite::params_from_iter(values)));
            is_whole &= matches!(inserted, Ok(1));
            // A garbled row costs only itself, but a disk that refuses must not pass for one.
            if let Some(fault) = inserted.err().and_then(|error| Error::from(error).fault()) {
                return Err(fault.into());
            }
        }
        (failures, is_whole) = (failures + 1, false);
        last_key = last_key.saturating_add(i64::from(failures / 256).pow(3).max(1));
    }
    Ok(false)
}

/// Accepts a failed read as damage, unless its cause will pass.
fn unless_passing(error: rusqlite::Error) -> Result<()> {
    match Error::from(error) {
        error @ (Error::Stopped | Error::Fault(Fault::Locked | Fault::Full | Fault::ReadOnly)) => Err(error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &[u8] = include_bytes!("../../releases/0.1.0/port/local_db.sqlite3");
    const PAGE_BYTES: usize = 4096;

    fn released(dir: &Path) -> (PathBuf, Connection) {
        let path = dir.join(crate::FILE_NAME);
        fs::write(&path, RELEASED).unwrap();
        (path.clone(), Connection::open(path).unwrap())
    }

    fn counts(db: &Connection) -> [i64; 6] {
        ["runs", "replays", "bests", "stores", "admins", "outbox"]
            .map(|table| db.value(&format!("SELECT count(*) FROM {table}"), &[]).unwrap())
    }

    #[test]
    fn a_file_from_before_a_migration_gives_up_every_readable_row_and_names_the_rest() {
        for (damaged, incomplete) in [("bests", &[][..]), ("bans", &["bans"])] {
            let dir = tempfile::tempdir().unwrap();
            let (path, intact) = released(dir.path());
            let page: u64 =
                intact.value("SELECT rootpage - 1 FROM sqlite_schema WHERE name = ?1", &[&damaged]).unwrap();
            let before = counts(&intact);
            drop(intact);
            let mut bytes = RELEASED.to_vec();
            bytes[page as usize * PAGE_BYTES..][..PAGE_BYTES].fill(0xff);
            fs::write(&path, bytes).unwrap();

            let salvaged = replace_damaged(&path).unwrap();
            assert!(salvaged.incomplete == incomplete && salvaged.runs > 10, "{:?}", salvaged.incomplete);
            assert_eq!(database::identify(&path).unwrap(), database::Contents::Current);
            assert_eq!(counts(&Connection::open(&path).unwrap()), before);
        }
    }

    #[test]
    fn a_table_that_cannot_be_selected_is_not_taken_for_an_empty_one() {
        let dir = tempfile::tempdir().unwrap();
        let (path, db) = released(dir.path());
        db.execute_batch("ALTER TABLE stores RENAME state TO garbled").unwrap();
        drop(db);
        assert_eq!(replace_damaged(&path).unwrap().incomplete, ["stores"]);
    }

    #[test]
    fn a_file_that_is_only_locked_stays_where_it_is() {
        let dir = tempfile::tempdir().unwrap();
        let (path, db) = released(dir.path());
        db.execute_batch("BEGIN EXCLUSIVE").unwrap();
        assert!(matches!(replace_damaged(&path), Err(Error::Fault(Fault::Locked))));
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    }
}
