//! Accounts, as a game server uses them for its players.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Digest, PlayerName};

/// Names a login without giving it away: the hash of its token.
pub type LoginId = Digest;

/// A password, code or token. It never prints.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(pub String);

impl Secret {
    /// The token in a file, which is letters and digits. The rest is what editors and shells add: quotes, spaces, line ends.
    pub fn token_in(file: &[u8]) -> Option<Self> {
        let token: String =
            crate::text::decode_file(file).into_iter().filter(u8::is_ascii_alphanumeric).map(char::from).collect();
        (!token.is_empty()).then_some(Self(token))
    }

    /// What is stored in place of a token.
    pub fn digest(&self) -> Digest {
        Digest::of(self.0.as_bytes())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<secret>")
    }
}

/// `POST /accounts` and `POST /logins`. A one-time code from the website can stand for the password at login.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Credentials {
    pub name: PlayerName,
    pub password: Secret,
}

/// The answer to `POST /accounts`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Registration {
    /// Whether the name has imported times, so that a moderator must approve the claim first.
    pub pending: bool,
    pub login: Option<Login>,
}

/// A new login, which only the server that asked for it can use until it shares it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Login {
    pub token: Secret,
    pub account: Account,
    /// Always 0: a login credits only the runs that its server then names, in [`super::OwnRuns`].
    pub credited: u32,
}

/// The answer to `POST /logins/{id}/resume`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Resumed {
    pub account: Account,
    /// Always 0, as in [`Login`].
    pub credited: u32,
}

/// What follows a player from server to server.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Account {
    pub name: PlayerName,
    /// Whether the player is left out of the lists of who is playing.
    pub hidden: bool,
    /// The game's preferences, which the service keeps without reading.
    pub settings: BTreeMap<String, String>,
}

/// `POST /logins/{id}/account`. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AccountChange {
    pub hidden: Option<bool>,
    pub settings: Option<BTreeMap<String, String>>,
}

/// `POST /logins/{id}/password`, which ends the account's other logins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PasswordChange {
    pub old: Secret,
    pub new: Secret,
}

/// `POST /logins/{id}/delete-account`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AccountDeletion {
    pub password: Secret,
}
