//! Every way in which a request can fail.

use std::time::Duration;

/// The result of anything that the service does.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something was not done. All but [`Self::Storage`] are worded for the caller.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    /// A value in the URL cannot be read. The words are for programmers.
    #[error("{0}")]
    BadAddress(String),
    /// The bearer token does not allow this.
    #[error("{0}")]
    Unauthorized(String),
    /// The player or server may not do this.
    #[error("{0}")]
    Denied(String),
    #[error("{0}")]
    NotFound(String),
    #[error("the API has no {0}: see /api/v1/openapi.json")]
    NoRoute(String),
    #[error("{0}")]
    Conflict(String),
    #[error("the request is larger than {0} bytes: send less at a time")]
    TooLarge(usize),
    #[error("too many {what}: try again in {} s", whole_seconds(*.wait))]
    RateLimited { what: &'static str, wait: Duration },
    #[error("the database failed: {0}")]
    Storage(String),
}

/// Rounded up, so that whoever waits this long is not refused again.
pub fn whole_seconds(wait: Duration) -> u64 {
    wait.as_secs_f64().ceil().max(1.0) as u64
}
