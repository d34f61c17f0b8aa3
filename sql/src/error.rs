//! Why a request failed, and what can be wrong with the database as a whole.

use rusqlite::ErrorCode;

/// The result of a request.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request has no reply. Each reads as a sentence that can be shown to a player.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request makes no sense for the stored data, and changed nothing.
    #[error("{0}")]
    Refused(String),
    /// The database cannot be used at the moment.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The queue is full.
    #[error("the server is busy; try again in a moment")]
    Busy,
    /// Storage was shut down before the request ran.
    #[error("the server is shutting down")]
    Stopped,
    /// A statement failed although the database is in order.
    #[error("database error: {0}")]
    Sql(rusqlite::Error),
    /// The request panicked.
    #[error("internal error; see logs/server.txt")]
    Panicked,
}

/// A condition of the database that keeps it from being written or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the database is locked by another program")]
    Locked,
    #[error("the database or its folder is read-only")]
    ReadOnly,
    #[error("the disk is full")]
    Full,
    #[error("the disk reports an error")]
    Io,
    #[error("the database is damaged")]
    Corrupt,
    #[error("the database was written by a newer q2jump and is left untouched; upgrade this one")]
    Newer,
    #[error("the database belongs to another program and is left untouched; move it away")]
    Foreign,
}

impl Error {
    pub(crate) fn refused(reason: impl Into<String>) -> Self {
        Self::Refused(reason.into())
    }

    pub(crate) fn fault(&self) -> Option<Fault> {
        match self {
            Self::Fault(fault) => Some(*fault),
            _ => None,
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        Self::Fault(match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked | FileLockingProtocolFailed) => Fault::Locked,
            Some(ReadOnly | CannotOpen | PermissionDenied) => Fault::ReadOnly,
            Some(DiskFull) => Fault::Full,
            Some(SystemIoFailure) => Fault::Io,
            Some(DatabaseCorrupt | NotADatabase) => Fault::Corrupt,
            Some(OperationInterrupted) => return Self::Stopped,
            _ => return Self::Sql(error),
        })
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        Self::Fault(match error.kind() {
            PermissionDenied | ReadOnlyFilesystem => Fault::ReadOnly,
            StorageFull | QuotaExceeded | FileTooLarge => Fault::Full,
            _ => Fault::Io,
        })
    }
}
