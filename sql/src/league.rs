//! The port's database as the league's [`Tables`].

use jump_league::{Cell, Db, Question, Tables, Views};
use jump_runs::{MapName, PlayerName, Timestamp};
use rusqlite::Connection;
use rusqlite::types::Value;

use crate::query::{Arg, Query};
use crate::{Access, Error, Request, Result, keys};

const VIEWS: Views = Views {
    maps: "SELECT maps.id, name, scores AS listed, changes AS revision, changes, recounts
           FROM maps JOIN boards ON map_id = maps.id AND number = board",
    bests: "SELECT maps.id AS map, player_id AS player, run_id AS run, time_ms, tie_date AS date
            FROM maps JOIN boards ON map_id = maps.id AND number = board
            JOIN bests ON board_id = boards.id AND command_clock = 0",
    runs: "SELECT id, uid, player_id AS player, time_ms, tie_date AS date FROM runs WHERE counts",
    finishes: "SELECT runs.id, maps.id AS map, date, 0 AS server, number = board AS scores
               FROM maps JOIN boards ON map_id = maps.id JOIN runs ON board_id = boards.id
               WHERE counts AND clock <> 'imported'",
};

/// Asks one of the league's questions as of a moment. [`CatchUp`] first, for an answer that knows the latest runs.
pub struct Ask<Q>(pub Q, pub Timestamp);

impl<Q: Question> Request for Ask<Q> {
    type Reply = Q::Answer;
    const ACCESS: Access = if Q::CHANGES { Access::Write } else { Access::Read };

    fn run(&self, db: &Connection) -> Result<Q::Answer> {
        Ok(self.0.answer(&mut Db::new(&mut Port(db), self.1))?)
    }
}

/// Does a stint of the league's work. Replies whether more is left.
pub struct CatchUp(pub Timestamp);

impl Request for CatchUp {
    type Reply = bool;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<bool> {
        Ok(jump_league::catch_up(&mut Port(db), self.0)?)
    }
}

/// Carries out an admin's decision about a map. Replies with what was done.
pub struct Decide<F>(pub MapName, pub F, pub Timestamp);

impl<F: Fn(&mut Db, &MapName) -> jump_league::Result<String> + Send + 'static> Request for Decide<F> {
    type Reply = String;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<String> {
        keys::map(db, &self.0)?;
        Ok(self.1(&mut Db::new(&mut Port(db), self.2), &self.0)?)
    }
}

/// Tells the league that a board has one more run.
pub(crate) fn note_finish(db: &Connection, board: i64) -> Result<()> {
    let sql = "UPDATE maps SET changes = changes + 1 WHERE id = (SELECT map_id FROM boards WHERE id = ?1)";
    db.change(sql, &[&board]).map(drop)
}

/// Tells the league that a board's earlier runs may have changed; without one, those of any board.
pub(crate) fn note_recount(db: &Connection, board: Option<i64>) -> Result<()> {
    let sql = "UPDATE maps SET changes = changes + 1, recounts = recounts + 1";
    match board {
        Some(board) => db.change(&format!("{sql} WHERE id = (SELECT map_id FROM boards WHERE id = ?1)"), &[&board]),
        None => db.change(sql, &[]),
    }
    .map(drop)
}

struct Port<'a>(&'a Connection);

impl Tables for Port<'_> {
    fn views(&self) -> &'static Views {
        &VIEWS
    }

    fn execute(&mut self, sql: &str, params: &[Cell]) -> jump_league::Result<()> {
        self.query(sql, params).map(drop)
    }

    fn query(&mut self, sql: &str, params: &[Cell]) -> jump_league::Result<Vec<Vec<Cell>>> {
        let values: Vec<Value> = params.iter().cloned().map(value).collect();
        let args: Vec<&dyn Arg> = values.iter().map(|value| value as &dyn Arg).collect();
        Ok(self.0.all(sql, &args, |row| {
            (0..row.as_ref().column_count()).map(|column| row.get(column).map(cell)).collect()
        })?)
    }

    fn find_player(&mut self, name: PlayerName) -> jump_league::Result<Option<i64>> {
        Ok(keys::find_player(self.0, &name)?)
    }

    fn find_map(&mut self, name: &MapName) -> jump_league::Result<Option<i64>> {
        Ok(keys::find_map(self.0, name)?)
    }

    fn keep_replay(&mut self, run: i64) -> jump_league::Result<()> {
        let sql = "UPDATE replays SET spare_since = NULL WHERE run_id = ?1 AND spare_since IS NOT NULL";
        self.execute(sql, &[Cell::Integer(run)])
    }
}

fn value(cell: Cell) -> Value {
    match cell {
        Cell::Null => Value::Null,
        Cell::Integer(number) => Value::Integer(number),
        Cell::Text(text) => Value::Text(text),
        Cell::Blob(bytes) => Value::Blob(bytes),
    }
}

fn cell(value: Value) -> Cell {
    match value {
        Value::Null | Value::Real(_) => Cell::Null,
        Value::Integer(number) => Cell::Integer(number),
        Value::Text(text) => Cell::Text(text),
        Value::Blob(bytes) => Cell::Blob(bytes),
    }
}

impl From<Error> for jump_league::Error {
    fn from(error: Error) -> Self {
        Self::Database(error.into())
    }
}

/// A fault of the disk comes back as what it was, so that the worker retries.
impl From<jump_league::Error> for Error {
    fn from(error: jump_league::Error) -> Self {
        match error {
            jump_league::Error::Database(cause) => {
                cause.downcast().map_or_else(|other| Self::refused(other.to_string()), |own| *own)
            }
            refusal => Self::refused(refusal.to_string()),
        }
    }
}
