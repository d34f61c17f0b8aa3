//! What the global service and its clients say to each other: version 1 of the JSON API.
//!
//! Both sides ignore fields that they do not know, so JSON may gain a field, with a default, but never changes one.
//! Other programs build these structs and match these enums, so a released one stays as it is: a new field goes in a
//! type that wraps it, as in [`WithExtras`].

mod accounts;
mod boards;
mod claims;
mod library;
mod live;
mod map_list;
mod review;
mod run;
#[cfg(feature = "openapi")]
mod schemas;
mod status;
mod submit;
mod sync;

pub use accounts::*;
pub use boards::*;
pub use claims::*;
pub use library::*;
pub use live::*;
pub use map_list::*;
pub use review::*;
pub use run::*;
pub use status::*;
pub use submit::*;
pub use sync::*;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

/// What every route's path starts with.
pub const PREFIX: &str = "/api/v1";

/// The body of every answer whose status is not 200.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Problem {
    pub error: ProblemKind,
    /// One sentence for a person.
    pub message: String,
}

/// Why a request failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    Invalid,
    /// The bearer token is missing, revoked, or of the wrong role.
    Unauthorized,
    /// A player's password, code or login was not accepted, or the caller may not do this.
    Denied,
    NotFound,
    /// The service has no such request: the URL is wrong, or the service is older than its caller.
    NoRoute,
    Conflict,
    TooLarge,
    RateLimited,
    #[serde(other)]
    Unavailable,
}

/// The answer of a request that has nothing to report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Done {
    /// Always true; it tells this answer from any other JSON that a proxy might send.
    pub ok: bool,
}

/// The only [`Done`].
pub const DONE: Done = Done { ok: true };

/// Makes text safe as one segment of a URL's path, or one value of its query.
pub fn url_escaped(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// Bytes that cross JSON as standard base64.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Base64(pub Vec<u8>);

impl TryFrom<String> for Base64 {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        base64::Engine::decode(&base64::prelude::BASE64_STANDARD, text).map(Self)
    }
}

impl From<Base64> for String {
    fn from(bytes: Base64) -> Self {
        base64::Engine::encode(&base64::prelude::BASE64_STANDARD, bytes.0)
    }
}

impl std::fmt::Debug for Base64 {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "<{} bytes>", self.0.len())
    }
}
