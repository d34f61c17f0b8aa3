//! Taking times off a board, and putting them back. No run or replay is deleted.

use jump_runs::{MapName, PlayerName, RunTime, Timestamp};
use rusqlite::{Connection, Row};

use crate::outbox::{self, Kind};
use crate::query::{Columns, Query};
use crate::replays::Which;
use crate::runs::Line;
use crate::{Access, Error, Page, Paged, Request, Result, keys, scoring};

/// Removes times from a map's present board, and tells the global service.
pub struct RemoveTimes {
    pub map: MapName,
    pub scope: Scope,
    pub by: String,
}

/// Which times to remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// One line's best run. That player's next best moves up, with its replay.
    Best(Which),
    /// All runs of one line.
    Player(Which),
    Board,
}

/// Runs that were removed together, and are restored together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removal {
    pub id: i64,
    pub map: MapName,
    pub runs: u32,
    /// The fastest of the runs.
    pub fastest: (PlayerName, RunTime),
    pub at: Timestamp,
    pub by: String,
}

impl Request for RemoveTimes {
    type Reply = Removal;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Removal> {
        let (run, player) = match self.scope {
            Scope::Best(which) => (Some(which.find(db, &self.map)?.run), None),
            Scope::Player(which) => (None, Some(keys::known_player(db, &which.find(db, &self.map)?.player)?)),
            Scope::Board => (None, None),
        };
        let id: i64 = db.value(
            "INSERT INTO removals (map_id, removed_at, removed_by) VALUES (?1, ?2, ?3) RETURNING id",
            &[&keys::map(db, &self.map)?, &Timestamp::now(), &self.by],
        )?;
        db.change(
            "UPDATE runs SET removal_id = ?1
             WHERE board_id = ?2 AND counts AND coalesce(uid = ?3, 1) AND coalesce(player_id = ?4, 1)",
            &[&id, &keys::board(db, &self.map)?, &run, &player],
        )?;
        let removal = find(db, id)?.ok_or_else(|| Error::refused(format!("{} has no times", self.map)))?;
        outbox::add_removal(db, id, Kind::Removed)?;
        scoring::refresh(db, &lines(db, id)?)?;
        Ok(removal)
    }
}

/// Undoes a removal, and tells the global service.
pub enum RestoreTimes {
    /// The latest removal on a map.
    Latest(MapName),
    Removal(i64),
}

impl Request for RestoreTimes {
    type Reply = Removal;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Removal> {
        let id = match self {
            Self::Removal(id) => *id,
            Self::Latest(map) => db
                .value::<Option<i64>>("SELECT max(id) FROM removals WHERE map_id = ?1", &[&keys::find_map(db, map)?])?
                .ok_or_else(|| Error::refused(format!("no time has been removed from {map}")))?,
        };
        let removal = find(db, id)?.ok_or_else(|| Error::refused(format!("there is no removal {id}")))?;
        let lines = lines(db, id)?;
        outbox::add_removal(db, id, Kind::Restored)?;
        db.change("UPDATE runs SET removal_id = NULL WHERE removal_id = ?1", &[&id])?;
        db.change("DELETE FROM removals WHERE id = ?1", &[&id])?;
        scoring::refresh(db, &lines)?;
        Ok(removal)
    }
}

/// Lists the removals in force, newest first.
pub struct ListRemovals(pub Page);

impl Request for ListRemovals {
    type Reply = Paged<Removal>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        self.0.count_and_fetch(db, &format!("{SELECT} GROUP BY 1 ORDER BY 1 DESC"), &[], |row, _| read(row))
    }
}

/// With a lone `min`, SQLite takes `player` from the fastest row.
const SELECT: &str = "SELECT removals.id, maps.name, count(*), player, min(time_ms), removed_at, removed_by
    FROM removals CROSS JOIN maps ON maps.id = map_id CROSS JOIN runs ON removal_id = removals.id";

fn find(db: &Connection, id: i64) -> Result<Option<Removal>> {
    db.first(&format!("{SELECT} WHERE removals.id = ?1 GROUP BY 1"), &[&id], read)
}

fn read(row: &Row) -> rusqlite::Result<Removal> {
    Ok(Removal {
        id: row.column(0)?,
        map: row.column(1)?,
        runs: row.column(2)?,
        fastest: (row.column(3)?, row.column(4)?),
        at: row.column(5)?,
        by: row.column(6)?,
    })
}

fn lines(db: &Connection, removal: i64) -> Result<Vec<Line>> {
    db.all("SELECT DISTINCT board_id, player_id FROM runs WHERE removal_id = ?1", &[&removal], Line::read)
}
