//! The service's database as the league's [`Tables`].

use jump_league::{Cell, Db, Question, Tables, Views};
use jump_runs::{MapName, PlayerName, Timestamp};

use crate::db::{Column, Database, Param, Tx, Value};
use crate::error::{Error, Result};
use crate::players;
use crate::records::pending;

const VIEWS: Views = Views {
    maps: "SELECT id, name, CASE WHEN state = 'listed' THEN 1 ELSE 0 END AS listed, revision, changes, recounts FROM maps",
    bests: "SELECT map, player, run, time_ms, date FROM bests WHERE board = 0",
    runs: "SELECT id, uuid AS uid, player, time_ms, date FROM counted_runs",
    // Only imported times have a shift, but the index is on the sum.
    finishes:
        "SELECT id, of_map AS map, date + tie_shift AS date, server, CASE WHEN number = 0 THEN 1 ELSE 0 END AS scores
               FROM (SELECT id AS of_map, 0 AS number FROM maps UNION ALL SELECT map, id FROM versions) AS boards
               CROSS JOIN counted_runs WHERE map = of_map AND board = number AND clock <> 'imported'",
};

/// Works on the league within a transaction.
pub fn with<T>(tx: &mut Tx, work: impl FnOnce(&mut Db) -> jump_league::Result<T>) -> Result<T> {
    let now = now(tx)?;
    Ok(work(&mut Db::new(tx, now))?)
}

/// Answers one of the league's questions.
pub fn ask<Q: Question>(tx: &mut Tx, question: Q) -> Result<Q::Answer> {
    with(tx, |db| question.answer(db))
}

/// See [`jump_league::catch_up`]. Boards are read before the write begins, so that runs need not wait for that.
/// True if more may be left.
pub fn catch_up(database: &Database) -> Result<bool> {
    let prepared = database.read(|tx| {
        let now = now(tx)?;
        Ok(jump_league::is_behind(tx, now)?.then(|| jump_league::prepare_stint(tx, now)).transpose()?)
    })?;
    let Some(steps) = prepared else { return Ok(false) };
    let had_any = !steps.is_empty();
    database.write(|tx| {
        let now = now(tx)?;
        Ok(jump_league::finish_stint(tx, now, steps)?)
    })?;
    Ok(had_any)
}

/// The league's present.
pub fn now(tx: &mut Tx) -> Result<Timestamp> {
    let shift: Option<i64> = tx.find("SELECT value FROM counters WHERE name = 'calendar_shift'", &[])?;
    Ok(Timestamp::from_ms(Timestamp::now().ms() + shift.unwrap_or(0)))
}

/// Sets the league's calendar, which runs on from there, so that a test can play a week in seconds.
#[doc(hidden)]
pub fn set_date(tx: &mut Tx, date: Timestamp) -> Result<()> {
    let sql =
        "INSERT INTO counters VALUES ('calendar_shift', ?1) ON CONFLICT (name) DO UPDATE SET value = excluded.value";
    tx.execute(sql, &[&(date.ms() - Timestamp::now().ms())]).map(drop)
}

impl Tables for Tx {
    fn views(&self) -> &'static Views {
        &VIEWS
    }

    fn execute(&mut self, sql: &str, params: &[Cell]) -> jump_league::Result<()> {
        Ok(Tx::execute(self, sql, &as_params(params)).map(drop)?)
    }

    fn query(&mut self, sql: &str, params: &[Cell]) -> jump_league::Result<Vec<Vec<Cell>>> {
        Ok(self.all(sql, &as_params(params), |row| Ok(row.rest()))?)
    }

    fn find_player(&mut self, name: PlayerName) -> jump_league::Result<Option<i64>> {
        Ok(players::find(self, name)?)
    }

    fn find_map(&mut self, name: &MapName) -> jump_league::Result<Option<i64>> {
        Ok(self.find("SELECT id FROM maps WHERE key = ?1", &[&name.key()])?)
    }

    fn keep_replay(&mut self, run: i64) -> jump_league::Result<()> {
        Ok(pending::want_replay(self, run)?)
    }
}

fn as_params(cells: &[Cell]) -> Vec<&dyn Param> {
    cells.iter().map(|cell| cell as &dyn Param).collect()
}

impl Param for Cell {
    fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Integer(number) => number.to_value(),
            Self::Text(text) => text.to_value(),
            Self::Blob(bytes) => bytes.to_value(),
        }
    }
}

impl Column for Cell {
    fn from_value(value: Value) -> Option<Self> {
        Some(match value {
            Value::Null => Self::Null,
            Value::Integer(number) => Self::Integer(number),
            Value::Text(text) => Self::Text(text),
            Value::Blob(bytes) => Self::Blob(bytes),
        })
    }
}

impl From<Error> for jump_league::Error {
    fn from(error: Error) -> Self {
        Self::Database(error.into())
    }
}

impl From<jump_league::Error> for Error {
    fn from(error: jump_league::Error) -> Self {
        match error {
            jump_league::Error::Refused(reason) => Self::Invalid(reason),
            jump_league::Error::NotFound(missing) => Self::NotFound(missing),
            jump_league::Error::Database(cause) => {
                cause.downcast().map_or_else(|other| Self::Storage(other.to_string()), |own| *own)
            }
        }
    }
}
