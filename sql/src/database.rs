//! Opening and migrating the database file, and using it directly from a tool.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::query::Query;
use crate::{Access, Error, Fault, FolderLock, Request, Result};

/// The database's name in a port's folder.
pub const FILE_NAME: &str = "local_db.sqlite3";

/// Applied in order. `user_version` is how many a database has had.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_initial.sql"),
    include_str!("../migrations/0002_extras.sql"),
    include_str!("../migrations/0003_held.sql"),
    include_str!("../migrations/0004_imported_versions.sql"),
    include_str!("../migrations/0005_sync.sql"),
    concat!(include_str!("../migrations/0006_league.sql"), include_str!("../../league/tables.sql")),
];
/// The version of a database that has had them all.
pub(crate) const LATEST: usize = MIGRATIONS.len();
/// "Q2JP".
const APPLICATION_ID: i64 = 0x5132_4a50;
/// Short, because the worker retries by itself and must notice a shutdown.
const WORKER_PATIENCE: Duration = Duration::from_millis(100);
const TOOL_PATIENCE: Duration = Duration::from_secs(10);

/// A port's database, used without workers. Safe beside a running server.
pub struct Database {
    pub(crate) connection: Connection,
    /// Set while the file is in an earlier version's format.
    older: Option<Older>,
}

/// Reading such a file must not migrate it, since its own version may be running on it or be put back.
struct Older {
    port_dir: PathBuf,
    is_copied: bool,
}

/// Why a tool cannot use a port's database.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{} has no {FILE_NAME}; give a port's folder, such as jump/27910", .0.display())]
    Missing(PathBuf),
    #[error("{} is not in this version's format yet; start the server on it once", .0.display())]
    Unmigrated(PathBuf),
    #[error("{}: {}", .0.display(), .1)]
    Unusable(PathBuf, Error),
}

impl Database {
    /// Opens a port's existing database. One of an earlier version is migrated by the first write, and not before.
    pub fn open(port_dir: &Path) -> Result<Self, OpenError> {
        let path = port_dir.join(FILE_NAME);
        if !path.is_file() {
            return Err(OpenError::Missing(port_dir.to_owned()));
        }
        // A server that is starting or stopping has the whole file for a moment.
        let deadline = Instant::now() + TOOL_PATIENCE;
        let mut contents = identify(&path);
        while matches!(contents, Err(Error::Fault(Fault::Locked))) && Instant::now() < deadline {
            contents = identify(&path);
        }
        let older = match contents {
            Ok(Contents::Current) => None,
            Ok(Contents::Older) => Some(Older { port_dir: port_dir.to_owned(), is_copied: false }),
            Ok(_) => return Err(OpenError::Unmigrated(path)),
            Err(error) => return Err(OpenError::Unusable(path, error)),
        };
        let opened = connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE).or_else(|_| connect_read_only(&path));
        Self::from(opened, path).map(|database| Self { older, ..database })
    }

    /// Opens a port's database, creating or migrating it as a server would. The caller holds the [`FolderLock`].
    pub fn create(port_dir: &Path) -> Result<Self, OpenError> {
        let path = port_dir.join(FILE_NAME);
        Self::from(open_for_writing(&path, None), path)
    }

    /// Runs a request in a transaction of its own.
    pub fn run<R: Request>(&mut self, request: R) -> Result<R::Reply> {
        let transaction = self.connection_for(R::ACCESS)?.transaction_with_behavior(match R::ACCESS {
            Access::Read => TransactionBehavior::Deferred,
            Access::Write => TransactionBehavior::Immediate,
        })?;
        let reply = request.run(&transaction)?;
        transaction.commit()?;
        Ok(reply)
    }

    /// A connection on which the present version's queries work.
    pub(crate) fn connection_for(&mut self, access: Access) -> Result<&mut Connection> {
        match (&mut self.older, access) {
            (None | Some(Older { is_copied: true, .. }), Access::Read) | (None, Access::Write) => {}
            (Some(older), Access::Read) => {
                self.connection = migrated_copy(&self.connection)?;
                older.is_copied = true;
            }
            (Some(older), Access::Write) => {
                self.connection = upgrade(&older.port_dir)?;
                self.connection.busy_timeout(TOOL_PATIENCE)?;
                self.older = None;
            }
        }
        Ok(&mut self.connection)
    }

    fn from(opened: Result<Connection>, path: PathBuf) -> Result<Self, OpenError> {
        let patient = opened.and_then(|connection| Ok(connection.busy_timeout(TOOL_PATIENCE).map(|()| connection)?));
        patient.map(|connection| Self { connection, older: None }).map_err(|error| OpenError::Unusable(path, error))
    }
}

/// What a database file holds, if it is something we may write to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Current,
    Empty,
    /// Ours, with migrations to come.
    Older,
    Refresh,
}

/// Looks without writing, so that a file we must leave alone is not even checkpointed.
pub(crate) fn identify(path: &Path) -> Result<Contents> {
    if !path.try_exists()? {
        return Ok(Contents::Empty);
    }
    contents(&connect_read_only(path)?)
}

pub(crate) fn contents(db: &Connection) -> Result<Contents> {
    let tables: Vec<String> = db.values("SELECT name FROM sqlite_schema WHERE type = 'table'", &[])?;
    if db.value::<i64>("PRAGMA application_id", &[])? == APPLICATION_ID {
        return match version(db)?.cmp(&LATEST) {
            std::cmp::Ordering::Less => Ok(Contents::Older),
            std::cmp::Ordering::Equal => Ok(Contents::Current),
            std::cmp::Ordering::Greater => Err(Fault::Newer.into()),
        };
    }
    match tables.as_slice() {
        [] => Ok(Contents::Empty),
        _ if tables.iter().any(|table| table == "MapTimes") => Ok(Contents::Refresh),
        _ => Err(Fault::Foreign.into()),
    }
}

pub(crate) fn open_for_writing(path: &Path, max_bytes: Option<u64>) -> Result<Connection> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    // Only a connection that can write takes back a transaction that Refresh left unfinished.
    if with_suffix(path, "-journal").exists() {
        connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    }
    let contents = identify(path)?;
    if contents == Contents::Refresh {
        crate::import::refresh::migrate_in_place(path)?;
    }
    let mut db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    if db.is_readonly(rusqlite::MAIN_DB)? {
        return Err(Fault::ReadOnly.into());
    }
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216")?;
    if contents != Contents::Current {
        migrate(&mut db)?;
    }
    if let Some(max_bytes) = max_bytes {
        let pages = (max_bytes / db.value::<u64>("PRAGMA page_size", &[])?).clamp(1, u64::from(u32::MAX - 1));
        db.execute_batch(&format!("PRAGMA max_page_count = {pages}"))?;
    }
    Ok(db)
}

pub(crate) fn open_for_reading(path: &Path) -> Result<Connection> {
    match identify(path)? {
        Contents::Current => connect_read_only(path),
        Contents::Older => migrated_copy(&connect_read_only(path)?),
        _ => Err(Fault::ReadOnly.into()),
    }
}

/// Migrates a port's file for a tool, unless a server is still running on it.
fn upgrade(port_dir: &Path) -> Result<Connection> {
    let _lock = FolderLock::acquire(port_dir).map_err(|_| {
        Error::refused("a server of an earlier version is running on this database; restart it on this version first")
    })?;
    open_for_writing(&port_dir.join(FILE_NAME), None)
}

/// The same rows in the present format, in a temporary file that SQLite removes.
pub(crate) fn migrated_copy(older: &Connection) -> Result<Connection> {
    let mut copy = connect("".as_ref(), OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    Backup::new(older, &mut copy)?.run_to_completion(i32::MAX, WORKER_PATIENCE, None)?;
    migrate(&mut copy)?;
    Ok(copy)
}

fn migrate(db: &mut Connection) -> Result<()> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    migrate_to(&transaction, LATEST)?;
    Ok(transaction.commit()?)
}

/// Applies the migrations that a database lacks of the first so many, within the caller's transaction.
pub(crate) fn migrate_to(db: &Connection, target: usize) -> Result<()> {
    for migration in MIGRATIONS.iter().take(target).skip(version(db)?) {
        db.execute_batch(migration)?;
    }
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(db.pragma_update(None, "user_version", target as i64)?)
}

pub(crate) fn version(db: &Connection) -> Result<usize> {
    Ok(db.value::<u64>("PRAGMA user_version", &[])? as usize)
}

pub(crate) fn connect_read_only(path: &Path) -> Result<Connection> {
    match connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY) {
        // A read-only folder has no room for the log's index. Without a log, the file alone is the whole database.
        Err(Error::Fault(Fault::ReadOnly | Fault::Full | Fault::Io)) if !has_log(path) => connect_unchanging(path),
        opened => opened,
    }
}

/// Reads a file that nobody is writing, and leaves no trace beside it unless it has a log.
pub(crate) fn connect_unchanging(path: &Path) -> Result<Connection> {
    if has_log(path) {
        return connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
    }
    connect(immutable_uri(path).as_ref(), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
}

pub(crate) fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    if flags.contains(OpenFlags::SQLITE_OPEN_CREATE) && path.symlink_metadata().is_err() {
        // If this fails, SQLite does too, and says why.
        _ = crate::private::create(path);
    }
    let db = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(WORKER_PATIENCE)?;
    db.set_prepared_statement_cache_capacity(256);
    // Or else SQLite plans a statement anew whenever a value is bound to it.
    db.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; SELECT count(*) FROM sqlite_schema")?;
    Ok(db)
}

fn has_log(path: &Path) -> bool {
    with_suffix(path, "-wal").metadata().is_ok_and(|log| log.len() > 0)
}

fn immutable_uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
    format!("file:{path}?immutable=1")
}

/// `path` with more after its name, as SQLite names the files that go with a database.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
