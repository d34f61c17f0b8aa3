use std::io;

/// What can go wrong in starting a server or playing on one.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    NoEngine(String),
    #[error("cannot {action}: {source}")]
    Io { action: String, source: io::Error },
    #[error("the server ended before {awaited}; its console said:\n{console}")]
    Ended { awaited: String, console: String },
    #[error("gave up waiting for {awaited}; the last output was:\n{output}")]
    TimedOut { awaited: String, output: String },
    #[error("the server refused the connection: {0}")]
    Refused(String),
    #[error("the connection ended before {awaited}: {reason}")]
    Disconnected { awaited: String, reason: String },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// For `map_err`: names what was being done.
    pub(crate) fn during(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { action: action.into(), source }
    }
}
