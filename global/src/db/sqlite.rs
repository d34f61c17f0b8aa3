//! The embedded engine.

use std::path::Path;
use std::time::Duration;

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ToSql, params_from_iter};

use super::{Access, Driver, Row, Value};
use crate::error::{Error, Result};

pub struct Sqlite(Connection);

impl Sqlite {
    pub fn open(path: &str) -> Result<Self> {
        // If this fails, SQLite does too, and says why.
        _ = create_private(path.as_ref());
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(10))?;
        connection.set_prepared_statement_cache_capacity(256);
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
             PRAGMA cache_size = -4000; PRAGMA temp_store = MEMORY;",
        )?;
        Ok(Self(connection))
    }
}

/// The copy gets its name only when it is whole.
pub fn backup(path: &str, target: &Path) -> Result<()> {
    if target.exists() {
        return Err(Error::Conflict(format!("{} exists already: name a new file", target.display())));
    }
    let failed = |error: std::io::Error| Error::Storage(format!("cannot write {}: {error}", target.display()));
    let mut partial = target.as_os_str().to_owned();
    partial.push(".partial");
    _ = std::fs::remove_file(&partial);
    let file = create_private(partial.as_ref()).map_err(failed)?;
    Sqlite::open(path)?.0.execute("VACUUM INTO ?1", [partial.to_string_lossy()])?;
    file.sync_all().map_err(failed)?;
    drop(file);
    std::fs::rename(&partial, target).map_err(failed)
}

/// A database holds passwords' hashes, so a new one is for its owner alone.
fn create_private(path: &Path) -> std::io::Result<std::fs::File> {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

impl Driver for Sqlite {
    fn begin(&mut self, access: Access) -> Result<()> {
        self.script(match access {
            Access::Read => "BEGIN",
            Access::Write => "BEGIN IMMEDIATE",
        })
    }

    fn script(&mut self, sql: &str) -> Result<()> {
        Ok(self.0.execute_batch(sql)?)
    }

    fn define(&mut self, sql: &str) -> Result<()> {
        self.script(sql)
    }

    fn execute(&mut self, sql: &str, params: &[Value]) -> Result<u64> {
        Ok(self.0.prepare_cached(sql)?.execute(params_from_iter(params))? as u64)
    }

    fn query(&mut self, sql: &str, params: &[Value]) -> Result<Vec<Row>> {
        let mut statement = self.0.prepare_cached(sql)?;
        let columns = statement.column_count();
        let rows = statement
            .query_and_then(params_from_iter(params), |row| (0..columns).map(|n| value(row.get_ref(n)?)).collect())?;
        rows.collect()
    }
}

fn value(cell: ValueRef) -> Result<Value> {
    Ok(match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text).into_owned()),
        ValueRef::Blob(bytes) => Value::Blob(bytes.to_vec()),
        ValueRef::Real(number) => return Err(Error::Storage(format!("unexpected fraction {number}"))),
    })
}

impl ToSql for Value {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        let cell = match self {
            Value::Null => ValueRef::Null,
            Value::Integer(number) => ValueRef::Integer(*number),
            Value::Text(text) => ValueRef::Text(text.as_bytes()),
            Value::Blob(bytes) => ValueRef::Blob(bytes),
        };
        cell.to_sql(slot)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Storage(error.to_string())
    }
}
