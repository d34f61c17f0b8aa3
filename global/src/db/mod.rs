//! One small SQL interface over SQLite and PostgreSQL, so that every query is written once.
//!
//! Queries number their parameters `?1`, `?2`, and keep to what both engines understand. Writes take turns, across
//! all copies of the service, so a transaction may read and then write without racing another.

mod copy;
mod files;
mod postgres;
mod postgres_tls;
mod sqlite;
mod value;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::postgres::is_postgres_url;
pub use files::{FileStore, Stored};
pub use value::{Column, Json, Param, Row, Value};

use crate::error::{Error, Result};

/// Applied in order; a database remembers how many it has had.
const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/001_initial.sql"),
    include_str!("../../migrations/002_scenes.sql"),
    include_str!("../../migrations/003_extras.sql"),
    include_str!("../../migrations/004_feed.sql"),
    include_str!("../../migrations/005_map_list.sql"),
    include_str!("../../migrations/006_library.sql"),
    include_str!("../../migrations/007_people.sql"),
    include_str!("../../migrations/008_summaries.sql"),
    concat!(include_str!("../../migrations/009_league.sql"), include_str!("../../../league/tables.sql")),
    include_str!("../../migrations/010_likeness.sql"),
];
const MAX_IDLE_READERS: usize = 8;

/// The service's database.
pub struct Database {
    location: String,
    files: FileStore,
    writer: Mutex<Option<Box<dyn Driver>>>,
    readers: Mutex<Vec<Box<dyn Driver>>>,
}

impl Database {
    /// Opens a SQLite file or a `postgres://` URL, creating and migrating the tables as needed.
    pub fn open(location: &str) -> Result<Self> {
        let files = FileStore::beside(Path::new(if is_postgres_url(location) { "" } else { location }));
        let database =
            Self { location: location.to_owned(), files, writer: Mutex::default(), readers: Mutex::default() };
        database.write(migrate)?;
        Ok(database)
    }

    /// Keeps the map library's files here, and not beside a SQLite file or in the current folder.
    pub fn with_files(mut self, files: FileStore) -> Self {
        self.files = files;
        self
    }

    /// The map library's files.
    pub fn files(&self) -> &FileStore {
        &self.files
    }

    /// Runs queries on one consistent snapshot, without waiting for writers.
    pub fn read<T>(&self, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let mut connection = lock(&self.readers).pop();
        let result = self.transact(&mut connection, Access::Read, work);
        let mut idle = lock(&self.readers);
        if idle.len() < MAX_IDLE_READERS {
            idle.extend(connection);
        }
        result
    }

    /// Runs a transaction, which is durable when this returns and undone if `work` fails.
    pub fn write<T>(&self, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        self.transact(&mut lock(&self.writer), Access::Write, work)
    }

    /// Copies a SQLite database to a new file while it is in use, and then the map library's files to a folder beside it.
    pub fn backup(&self, target: &Path) -> Result<()> {
        if is_postgres_url(&self.location) {
            return Err(Error::Invalid(format!(
                "this is a PostgreSQL database: back it up with pg_dump, and then copy the map library's folder, {}",
                self.files.folder().display()
            )));
        }
        sqlite::backup(&self.location, target)?;
        self.files.copy_to(&FileStore::beside(target))
    }

    /// A connection returns to `slot` only once its transaction has ended cleanly, so a broken one is replaced.
    fn transact<T>(
        &self,
        slot: &mut Option<Box<dyn Driver>>,
        access: Access,
        work: impl FnOnce(&mut Tx) -> Result<T>,
    ) -> Result<T> {
        let mut tx = Tx(self.begin(slot.take(), access)?);
        let result = work(&mut tx);
        match result {
            Ok(_) => tx.0.script("COMMIT")?,
            Err(_) if tx.0.script("ROLLBACK").is_err() => return result,
            Err(_) => {}
        }
        *slot = Some(tx.0);
        result
    }

    fn begin(&self, idle: Option<Box<dyn Driver>>, access: Access) -> Result<Box<dyn Driver>> {
        if let Some(mut driver) = idle
            && driver.begin(access).is_ok()
        {
            return Ok(driver);
        }
        let mut driver: Box<dyn Driver> = if is_postgres_url(&self.location) {
            Box::new(postgres::Postgres::connect(&self.location)?)
        } else {
            Box::new(sqlite::Sqlite::open(&self.location)?)
        };
        driver.begin(access)?;
        Ok(driver)
    }
}

/// An open transaction.
pub struct Tx(Box<dyn Driver>);

/// The parameters of a query, in order.
pub type Params<'a> = &'a [&'a dyn Param];

impl Tx {
    /// Runs a statement and returns how many rows it changed.
    pub fn execute(&mut self, sql: &str, params: Params) -> Result<u64> {
        self.0.execute(sql, &values(params))
    }

    /// Every row of a query, each made into a value by `read`.
    pub fn all<T>(&mut self, sql: &str, params: Params, read: impl Fn(&mut Row) -> Result<T>) -> Result<Vec<T>> {
        self.0.query(sql, &values(params))?.iter_mut().map(read).collect()
    }

    /// The first row of a query, if there is one.
    pub fn first<T>(&mut self, sql: &str, params: Params, read: impl Fn(&mut Row) -> Result<T>) -> Result<Option<T>> {
        self.0.query(sql, &values(params))?.first_mut().map(read).transpose()
    }

    /// The first row of a query that always has one.
    pub fn one<T>(&mut self, sql: &str, params: Params, read: impl Fn(&mut Row) -> Result<T>) -> Result<T> {
        self.first(sql, params, read)?.ok_or_else(|| Error::Storage(format!("no row from: {sql}")))
    }

    /// The first column of every row.
    pub fn column<T: Column>(&mut self, sql: &str, params: Params) -> Result<Vec<T>> {
        self.all(sql, params, Row::take)
    }

    /// The first column of the first row, if there is one.
    pub fn find<T: Column>(&mut self, sql: &str, params: Params) -> Result<Option<T>> {
        self.first(sql, params, Row::take)
    }

    /// The answer of a query that always has one, such as a count.
    pub fn value<T: Column>(&mut self, sql: &str, params: Params) -> Result<T> {
        self.one(sql, params, Row::take)
    }

    /// Whether a query has any row.
    pub fn exists(&mut self, sql: &str, params: Params) -> Result<bool> {
        Ok(self.first(sql, params, |_| Ok(()))?.is_some())
    }
}

#[derive(Clone, Copy)]
enum Access {
    Read,
    Write,
}

trait Driver: Send {
    fn begin(&mut self, access: Access) -> Result<()>;
    fn script(&mut self, sql: &str) -> Result<()>;
    /// Runs a migration, which is written with SQLite's column types.
    fn define(&mut self, sql: &str) -> Result<()>;
    fn execute(&mut self, sql: &str, params: &[Value]) -> Result<u64>;
    fn query(&mut self, sql: &str, params: &[Value]) -> Result<Vec<Row>>;
}

fn migrate(tx: &mut Tx) -> Result<()> {
    tx.0.define("CREATE TABLE IF NOT EXISTS migrations (number INTEGER NOT NULL UNIQUE)")?;
    let applied: usize = tx.value("SELECT COUNT(*) FROM migrations", &[])?;
    if applied > MIGRATIONS.len() {
        return Err(Error::Storage(format!(
            "its schema is version {applied} and this program knows {}: upgrade jump-global",
            MIGRATIONS.len()
        )));
    }
    for (index, migration) in MIGRATIONS.iter().enumerate().skip(applied) {
        tx.0.define(migration)?;
        tx.execute("INSERT INTO migrations VALUES (?1)", &[&(index + 1)])?;
    }
    Ok(())
}

fn values(params: Params) -> Vec<Value> {
    params.iter().map(|param| param.to_value()).collect()
}

/// Takes a lock whose contents stay valid through a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
