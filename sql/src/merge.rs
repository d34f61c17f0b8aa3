//! Adding another q2jump database's runs to this one, all or nothing. Doing it twice changes nothing.

use std::collections::BTreeMap;
use std::path::Path;

use jump_runs::{MapName, PlayerName, Team};
use rusqlite::types::Value;
use rusqlite::{Connection, Row, TransactionBehavior};

use crate::database::{self, Contents};
use crate::query::{Columns, Query};
use crate::runs::{self, Line};
use crate::spool::Spool;
use crate::{Access, Database, Error, FILE_NAME, Request, Result, keys, removals, scoring, sync};

/// Left in a folder that has been merged, so that servers stop pointing at it.
pub const MARK: &str = "merged.txt";

/// What became of the other database's runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Merged {
    pub added: u32,
    /// Those of the added that were removed there, or on an earlier board. Here they are all removed.
    pub removed: u32,
    pub here_already: u32,
}

/// Whether a folder holds a database that has not been merged into another.
pub fn is_outstanding(port_dir: &Path) -> bool {
    port_dir.join(FILE_NAME).is_file() && !port_dir.join(MARK).exists()
}

impl Database {
    /// Takes over the runs of a stopped server's folder, its spool included, and what its players had stored.
    pub fn merge(&mut self, port_dir: &Path) -> Result<Merged> {
        let source = migrated_copy(&port_dir.join(FILE_NAME))?;
        for spooled in Spool::new(port_dir, Some(&std::env::temp_dir())).load() {
            spooled.run(&source)?;
        }
        let db = self.connection_for(Access::Write)?.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let last_earlier_run = db.value("SELECT coalesce(max(id), 0) FROM runs", &[])?;
        let merged = copy_runs(&source, &db)?;
        copy_belongings(&source, &db)?;
        scoring::rebuild(&db)?;
        sync::settle_runs_after(&db, last_earlier_run)?;
        db.commit()?;
        Ok(merged)
    }
}

/// A temporary copy, so that the file itself stays as it is.
fn migrated_copy(path: &Path) -> Result<Connection> {
    let original = database::connect_unchanging(path)?;
    if !matches!(database::contents(&original)?, Contents::Current | Contents::Older) {
        return Err(Error::refused("it is not a q2jump database; for an earlier mod's, use jumpctl import"));
    }
    database::migrated_copy(&original)
}

/// What a run's row says beyond the run.
struct Listed {
    id: i64,
    credited: PlayerName,
    tie_date: i64,
    held: bool,
    verdict: Value,
    /// The board and the removal that keep it off the present board, if any do.
    set_aside: Option<(i64, Option<i64>)>,
}

impl Listed {
    const SELECT: &str = "SELECT runs.id, players.name, tie_date, verdict, held, board_id, removal_id,
                                 removal_id IS NOT NULL OR (counts AND boards.number <> maps.board) AS is_set_aside
        FROM runs JOIN players ON players.id = player_id JOIN boards ON boards.id = board_id JOIN maps ON maps.id = map_id
        WHERE NOT undone ORDER BY runs.id";

    fn read(row: &Row) -> rusqlite::Result<Self> {
        let place = (row.column("board_id")?, row.column("removal_id")?);
        Ok(Self {
            id: row.column("id")?,
            credited: row.column("name")?,
            tie_date: row.column("tie_date")?,
            verdict: row.column("verdict")?,
            held: row.column("held")?,
            set_aside: row.column::<bool>("is_set_aside")?.then_some(place),
        })
    }
}

fn copy_runs(source: &Connection, db: &Connection) -> Result<Merged> {
    let mut merged = Merged::default();
    let mut set_aside = BTreeMap::new();
    for listed in source.all(Listed::SELECT, &[], Listed::read)? {
        let stored = runs::load(source, listed.id)?;
        let run = &stored.run;
        if keys::find_run(db, run.id)?.is_some() {
            merged.here_already += 1;
            continue;
        }
        let removal = match listed.set_aside {
            Some(cause) if !set_aside.contains_key(&cause) => {
                Some(*set_aside.entry(cause).or_insert(removals::add(db, keys::map(db, &run.map)?, "merge")?))
            }
            cause => cause.map(|cause| set_aside[&cause]),
        };
        let line = Line { board: keys::board(db, &run.map)?, player: keys::player(db, &listed.credited)? };
        let id = runs::insert(db, run, &stored.extras, line, stored.completions)?;
        db.change(
            "UPDATE runs SET tie_date = ?2, verdict = ?3, removal_id = ?4, held = ?5 WHERE id = ?1",
            &[&id, &listed.tie_date, &listed.verdict, &removal, &listed.held],
        )?;
        let is_replay_kept = copy_replay(source, listed.id, db, id)?;
        if run.team == Team::Hard {
            let login: Option<String> =
                source.value("SELECT max(login) FROM outbox WHERE run_id = ?1", &[&listed.id])?;
            db.change(
                "INSERT INTO outbox (run_id, kind, with_replay, login, backlog) VALUES (?1, 'run', ?2, ?3, 1)",
                &[&id, &is_replay_kept, &login],
            )?;
        }
        merged.added += 1;
        merged.removed += u32::from(removal.is_some());
    }
    // A run on an earlier board was never removed from the global one.
    for ((_, was_removed), removal) in set_aside {
        if was_removed.is_some() {
            removals::carry_out(db, removal)?;
        }
    }
    Ok(merged)
}

/// True if the run has a replay that is kept for good.
fn copy_replay(source: &Connection, from: i64, db: &Connection, to: i64) -> Result<bool> {
    let replay = source.first("SELECT spare_since, data FROM replays WHERE run_id = ?1", &[&from], |row| {
        Ok((row.column::<Option<i64>>(0)?, row.column::<Vec<u8>>(1)?))
    })?;
    let Some((spare_since, data)) = replay else { return Ok(false) };
    db.change("INSERT INTO replays (run_id, spare_since, data) VALUES (?1, ?2, ?3)", &[&to, &spare_since, &data])?;
    Ok(spare_since.is_none())
}

/// Visits, preferences, named stores and attempts. Where both sides have a preference or a store, this one's stays.
fn copy_belongings(source: &Connection, db: &Connection) -> Result<()> {
    // Each query gives a player, a map or NULL, and two values, which its statement takes as ?1 to ?4.
    const TABLES: [(&str, &str); 4] = [
        (
            "SELECT name, NULL, NULL, last_seen FROM players WHERE last_seen IS NOT NULL",
            "UPDATE players SET last_seen = ?4 WHERE id = ?1 AND coalesce(last_seen < ?4, 1)",
        ),
        (
            "SELECT players.name, NULL, preferences.name, value FROM preferences JOIN players ON id = player_id",
            "INSERT OR IGNORE INTO preferences (player_id, name, value) VALUES (?1, ?3, ?4)",
        ),
        (
            "SELECT players.name, maps.name, stores.name, state
             FROM stores JOIN players ON players.id = player_id JOIN maps ON maps.id = map_id",
            "INSERT OR IGNORE INTO stores (player_id, map_id, name, state) VALUES (?1, ?2, ?3, ?4)",
        ),
        (
            "SELECT players.name, maps.name, attempts, played_ms
             FROM efforts JOIN players ON players.id = player_id JOIN maps ON maps.id = map_id",
            "INSERT INTO efforts (player_id, map_id, attempts, played_ms) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET attempts = max(attempts, ?3), played_ms = max(played_ms, ?4)",
        ),
    ];
    for (select, insert) in TABLES {
        let rows: Vec<(PlayerName, Option<MapName>, Value, Value)> =
            source.all(select, &[], |row| Ok((row.column(0)?, row.column(1)?, row.column(2)?, row.column(3)?)))?;
        for (player, map, first, second) in rows {
            let map = map.map(|map| keys::map(db, &map)).transpose()?;
            db.change(insert, &[&keys::player(db, &player)?, &map, &first, &second])?;
        }
    }
    Ok(())
}
