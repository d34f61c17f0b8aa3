//! Running cached statements with the project's own types as parameters and columns.

use ipnet::IpNet;
use jump_runs::{Clock, Digest, MapName, PlayerName, RunId, RunTime, Team, Timestamp, Unranked};
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, Value, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, RowIndex};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;

/// The values for `?1`, `?2` and so on.
pub(crate) type Args<'a> = &'a [&'a dyn Arg];

pub(crate) trait Query {
    /// Runs a statement, and returns how many rows it changed.
    fn change(&self, sql: &str, args: Args) -> Result<usize>;
    fn all<T>(&self, sql: &str, args: Args, read: impl FnMut(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>>;
    fn first<T>(&self, sql: &str, args: Args, read: impl FnOnce(&Row) -> rusqlite::Result<T>) -> Result<Option<T>>;
    /// Visits the rows one by one, for results that need not fit in memory.
    fn each(&self, sql: &str, args: Args, visit: impl FnMut(&Row) -> Result<()>) -> Result<()>;

    /// The first column of the first row, if there is a row.
    fn lookup<T: Column>(&self, sql: &str, args: Args) -> Result<Option<T>> {
        self.first(sql, args, |row| row.column(0))
    }

    /// The first column of a statement that always gives a row.
    fn value<T: Column>(&self, sql: &str, args: Args) -> Result<T> {
        Ok(self.lookup(sql, args)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    /// The first column of every row.
    fn values<T: Column>(&self, sql: &str, args: Args) -> Result<Vec<T>> {
        self.all(sql, args, |row| row.column(0))
    }
}

impl Query for Connection {
    fn change(&self, sql: &str, args: Args) -> Result<usize> {
        Ok(self.prepare_cached(sql)?.execute(params(args))?)
    }

    fn all<T>(&self, sql: &str, args: Args, read: impl FnMut(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        Ok(self.prepare_cached(sql)?.query_map(params(args), read)?.collect::<Result<_, _>>()?)
    }

    fn first<T>(&self, sql: &str, args: Args, read: impl FnOnce(&Row) -> rusqlite::Result<T>) -> Result<Option<T>> {
        Ok(self.prepare_cached(sql)?.query_row(params(args), read).optional()?)
    }

    fn each(&self, sql: &str, args: Args, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut statement = self.prepare_cached(sql)?;
        let mut rows = statement.query(params(args))?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    }
}

fn params<'a>(args: Args<'a>) -> impl Params + 'a {
    rusqlite::params_from_iter(args.iter().map(|arg| Bridge(*arg)))
}

pub(crate) trait Columns {
    fn column<T: Column>(&self, index: impl RowIndex) -> rusqlite::Result<T>;
}

impl Columns for Row<'_> {
    fn column<T: Column>(&self, index: impl RowIndex) -> rusqlite::Result<T> {
        self.get(index).map(|Bridge(value)| value)
    }
}

/// Our [`ToSql`], which the orphan rule keeps us from implementing for the types of `jump_runs`.
pub(crate) trait Arg {
    fn bind(&self, slot: Assign) -> rusqlite::Result<()>;
}

/// Our [`FromSql`].
pub(crate) trait Column: Sized {
    fn read(value: ValueRef) -> FromSqlResult<Self>;
}

/// A column that holds JSON.
pub(crate) struct Json<T>(pub T);

/// A column that holds a hash as its bytes, as a run's id is held.
pub(crate) struct Id(pub Digest);

struct Bridge<T>(T);

impl ToSql for Bridge<&dyn Arg> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        self.0.bind(slot)
    }
}

impl<T: Column> FromSql for Bridge<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        T::read(value).map(Self)
    }
}

impl<T: Arg> Arg for Option<T> {
    fn bind(&self, slot: Assign) -> rusqlite::Result<()> {
        match self {
            Some(value) => value.bind(slot),
            None => slot.assign_null(),
        }
    }
}

impl<T: Column> Column for Option<T> {
    fn read(value: ValueRef) -> FromSqlResult<Self> {
        (value != ValueRef::Null).then(|| T::read(value)).transpose()
    }
}

impl<T: Serialize> Arg for Json<T> {
    fn bind(&self, slot: Assign) -> rusqlite::Result<()> {
        let json = serde_json::to_string(&self.0);
        json.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.to_sql(slot)
    }
}

impl<T: DeserializeOwned> Column for Json<T> {
    fn read(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

impl Arg for &str {
    fn bind(&self, slot: Assign) -> rusqlite::Result<()> {
        self.to_sql(slot)
    }
}

impl Arg for &[u8] {
    fn bind(&self, slot: Assign) -> rusqlite::Result<()> {
        self.to_sql(slot)
    }
}

/// Implements both traits from a pair of conversions.
macro_rules! stored_as {
    ($($type:ty),+: |$this:ident| $write:expr, |$value:ident| $read:expr) => {$(
        impl Arg for $type {
            fn bind(&self, slot: Assign) -> rusqlite::Result<()> {
                let $this = self;
                $write.to_sql(slot)
            }
        }

        impl Column for $type {
            fn read($value: ValueRef) -> FromSqlResult<Self> {
                $read
            }
        }
    )+};
}

stored_as!(bool, u8, u16, u32, i64, f64, String, Vec<u8>, Value: |plain| plain, |value| Self::column_result(value));
stored_as!(u64: |count| i64::try_from(*count).unwrap_or(i64::MAX), |value| Ok(value.as_i64()?.max(0) as u64));
stored_as!(RunTime: |time| time.ms(), |value| u32::column_result(value).map(Self::from_ms));
stored_as!(Timestamp: |moment| moment.ms(), |value| value.as_i64().map(Self::from_ms));
stored_as!(RunId: |id| id.to_bytes().to_vec(), |value| FromSql::column_result(value).map(Self::from_bytes));
stored_as!(Id: |id| id.0.0.to_vec(), |value| FromSql::column_result(value).map(|bytes| Self(Digest(bytes))));
stored_as!(PlayerName: |name| name.to_text(), |value| value.as_str()?.parse().map_err(FromSqlError::other));
stored_as!(Digest, IpNet: |shown| shown.to_string(), |value| value.as_str()?.parse().map_err(FromSqlError::other));
stored_as!(
    MapName, Team, Clock, Unranked:
    |word| word.as_str(),
    |value| value.as_str()?.parse().map_err(FromSqlError::other)
);
