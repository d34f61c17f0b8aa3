//! The little that the league needs of a database. Its SQL keeps to what SQLite and PostgreSQL both understand.

use jump_runs::league::{Day, Medal, Tier};
use jump_runs::{MapName, PlayerName, RunId, RunTime, Timestamp};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::step::Effect;

/// So many rows go in one statement, since each costs a trip to PostgreSQL.
const ROWS_AT_ONCE: usize = 50;

pub type Result<T> = std::result::Result<T, Error>;

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    NotFound(String),
    /// Whatever [`Tables`] failed with.
    #[error(transparent)]
    Database(Box<dyn std::error::Error + Send + Sync>),
}

/// An open transaction on a database that has `tables.sql`.
pub trait Tables {
    fn views(&self) -> &'static Views;
    fn execute(&mut self, sql: &str, params: &[Cell]) -> Result<()>;
    fn query(&mut self, sql: &str, params: &[Cell]) -> Result<Vec<Vec<Cell>>>;
    /// The row of `players`, which has `id` and `name`, that a name's runs are credited to.
    fn find_player(&mut self, name: PlayerName) -> Result<Option<i64>>;
    fn find_map(&mut self, name: &MapName) -> Result<Option<i64>>;
    /// Sees to it that a run's replay stays watchable, although the run is nobody's best.
    fn keep_replay(&mut self, run: i64) -> Result<()>;
}

/// Queries that show one side's own tables in a common shape. The league's SQL names them as `{maps}` and so on.
pub struct Views {
    /// `id, name, listed, revision, changes, recounts`. `revision` moves with the bests, `changes` with any run that
    /// counts, and `recounts` only when runs that were there come, go or change hands.
    pub maps: &'static str,
    /// `map, player, run, time_ms, date`, of the boards that score.
    pub bests: &'static str,
    /// `id, uid, player, time_ms, date`, of the runs that count on any board.
    pub runs: &'static str,
    /// `id, map, date, server, scores`: the same without imported times, quick to find by map and date.
    pub finishes: &'static str,
}

/// A parameter or a column.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Null,
    Integer(i64),
    Text(String),
    Blob(Vec<u8>),
}

/// [`Tables`] at one moment, with the league's types.
pub struct Db<'a> {
    pub(crate) tables: &'a mut dyn Tables,
    pub(crate) now: Timestamp,
    /// Which game server is asking, as in [`Views::finishes`].
    pub(crate) server: i64,
    /// While there is such a list, nothing is written.
    pub(crate) put_off: Option<Vec<Effect>>,
}

/// Its text and its parameters.
pub(crate) type Statement = (String, Vec<Cell>);

pub(crate) type Params<'a> = &'a [&'a dyn ToCell];

impl<'a> Db<'a> {
    pub fn new(tables: &'a mut dyn Tables, now: Timestamp) -> Self {
        Self { tables, now, server: 0, put_off: None }
    }

    /// The same, on behalf of one of the service's game servers.
    pub fn for_server(self, server: i64) -> Self {
        Self { server, ..self }
    }

    pub(crate) fn today(&self) -> Day {
        Day::of(self.now)
    }

    pub(crate) fn execute(&mut self, sql: &str, params: Params) -> Result<()> {
        Effect::Run(self.statement(sql, params)).cause(self)
    }

    pub(crate) fn statement(&self, sql: &str, params: Params) -> Statement {
        (self.expanded(sql), cells(params))
    }

    /// Runs a statement for many rows, which take the place of its `{rows}`.
    pub(crate) fn execute_for<const N: usize>(&mut self, sql: &str, rows: &[[Cell; N]]) -> Result<()> {
        // Only two sizes, since every statement's text is cached.
        let batches = rows.chunks_exact(ROWS_AT_ONCE);
        for batch in batches.clone().chain(batches.remainder().chunks(1)) {
            let row = |row| {
                format!("({})", (1..=N).map(|column| format!("?{}", row * N + column)).collect::<Vec<_>>().join(","))
            };
            let places: Vec<String> = (0..batch.len()).map(row).collect();
            Effect::Run((sql.replace("{rows}", &places.join(",")), batch.as_flattened().to_vec())).cause(self)?;
        }
        Ok(())
    }

    /// Every row of a query, as a tuple.
    pub(crate) fn all<T: FromRow>(&mut self, sql: &str, params: Params) -> Result<Vec<T>> {
        let unreadable = || Error::Database(format!("a row does not hold a {}", std::any::type_name::<T>()).into());
        let rows = self.tables.query(&self.expanded(sql), &cells(params))?;
        rows.into_iter().map(|row| T::from_row(row).ok_or_else(unreadable)).collect()
    }

    pub(crate) fn first<T: FromRow>(&mut self, sql: &str, params: Params) -> Result<Option<T>> {
        Ok(self.all(sql, params)?.into_iter().next())
    }

    /// The only column of every row.
    pub(crate) fn column<T: FromCell>(&mut self, sql: &str, params: Params) -> Result<Vec<T>> {
        Ok(self.all(sql, params)?.into_iter().map(|(value,)| value).collect())
    }

    /// The only column of the first row, or the default without one.
    pub(crate) fn value<T: FromCell + Default>(&mut self, sql: &str, params: Params) -> Result<T> {
        Ok(self.column(sql, params)?.into_iter().next().unwrap_or_default())
    }

    /// The player that a question names, if it names one who is known.
    pub(crate) fn player(&mut self, name: Option<PlayerName>) -> Result<Option<i64>> {
        Ok(name.map(|name| self.tables.find_player(name)).transpose()?.flatten())
    }

    pub(crate) fn require_map(&mut self, name: &MapName) -> Result<i64> {
        self.tables.find_map(name)?.ok_or_else(|| Error::NotFound(format!("no map is named {name}")))
    }

    fn expanded(&self, sql: &str) -> String {
        let Views { maps, bests, runs, finishes } = self.tables.views();
        let views = [("{maps}", maps), ("{bests}", bests), ("{runs}", runs), ("{finishes}", finishes)];
        views.into_iter().fold(sql.to_owned(), |sql, (name, view)| sql.replace(name, &format!("({view})")))
    }
}

fn cells(params: Params) -> Vec<Cell> {
    params.iter().map(|param| param.cell()).collect()
}

pub(crate) trait ToCell {
    fn cell(&self) -> Cell;
}

pub(crate) trait FromCell: Sized {
    fn from_cell(cell: Cell) -> Option<Self>;
}

pub(crate) trait FromRow: Sized {
    fn from_row(row: Vec<Cell>) -> Option<Self>;
}

/// A value kept as JSON text.
#[derive(Default)]
pub(crate) struct Json<T>(pub T);

macro_rules! kept_as {
    ($variant:ident: $($type:ty, $write:expr, $read:expr;)+) => {$(
        impl ToCell for $type {
            fn cell(&self) -> Cell {
                let write: fn(&$type) -> _ = $write;
                Cell::$variant(write(self))
            }
        }

        impl FromCell for $type {
            fn from_cell(cell: Cell) -> Option<Self> {
                if let Cell::$variant(value) = cell { Some(value).and_then($read) } else { None }
            }
        }
    )+};
}

kept_as! { Integer:
    i64, |number| *number, Some;
    u32, |number| i64::from(*number), |number| number.try_into().ok();
    bool, |flag| i64::from(*flag), |number| Some(number != 0);
    RunTime, |time| time.ms().into(), |ms| ms.try_into().ok().map(RunTime::from_ms);
    Timestamp, |date| date.ms(), |ms| Some(Timestamp::from_ms(ms));
    Day, |day| day.number(), |number| Some(Day::from_number(number));
    Tier, |tier| tier.number().into(), |number| u8::try_from(number).ok()?.try_into().ok();
    Medal, |medal| *medal as i64, |number| Medal::ALL.get(usize::try_from(number).ok()?).copied();
}

kept_as! { Text:
    String, String::clone, Some;
    PlayerName, PlayerName::to_text, |text| text.parse().ok();
    MapName, MapName::to_string, |text| text.parse().ok();
}

/// A port keeps a run's id as bytes, and the service as text.
impl FromCell for RunId {
    fn from_cell(cell: Cell) -> Option<Self> {
        match cell {
            Cell::Blob(bytes) => bytes.try_into().ok().map(Self::from_bytes),
            cell => String::from_cell(cell)?.parse().ok(),
        }
    }
}

impl<T: ToCell> ToCell for Option<T> {
    fn cell(&self) -> Cell {
        self.as_ref().map_or(Cell::Null, T::cell)
    }
}

impl<T: FromCell> FromCell for Option<T> {
    fn from_cell(cell: Cell) -> Option<Self> {
        if cell == Cell::Null { Some(None) } else { T::from_cell(cell).map(Some) }
    }
}

impl<T: Serialize> ToCell for Json<T> {
    fn cell(&self) -> Cell {
        serde_json::to_string(&self.0).map_or(Cell::Null, Cell::Text)
    }
}

impl<T: DeserializeOwned> FromCell for Json<T> {
    fn from_cell(cell: Cell) -> Option<Self> {
        serde_json::from_str(&String::from_cell(cell)?).ok().map(Json)
    }
}

/// Makes a row of every tuple up to this length.
macro_rules! rows {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: FromCell, $($rest: FromCell),*> FromRow for ($first, $($rest,)*) {
            fn from_row(row: Vec<Cell>) -> Option<Self> {
                let mut row = row.into_iter();
                Some(($first::from_cell(row.next()?)?, $($rest::from_cell(row.next()?)?,)*))
            }
        }

        rows!($($rest)*);
    };
}

rows!(A B C D E F G H I J);
