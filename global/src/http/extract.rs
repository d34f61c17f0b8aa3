//! The parts of a request that handlers ask for. Each refuses in the service's own words.

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::{header, request::Parts};
use serde::de::DeserializeOwned;

use super::{App, Caller};
use crate::clients::{Client, Role};
use crate::error::{Error, Result};

/// The largest ordinary body.
pub const SMALL: usize = 64 << 10;
/// The largest body that carries replays.
pub const LARGE: usize = 32 << 20;

/// A JSON body of at most `LIMIT` bytes.
pub struct Body<T, const LIMIT: usize = SMALL>(pub T);

impl<T: DeserializeOwned, const LIMIT: usize> FromRequest<App> for Body<T, LIMIT> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &App) -> Result<Self> {
        let declared =
            request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
        let bytes = axum::body::to_bytes(request.into_body(), LIMIT).await.map_err(|_| match declared {
            Some(length) if LIMIT >= length => Error::Invalid("the request was cut short".into()),
            _ => Error::TooLarge(LIMIT),
        })?;
        serde_json::from_slice(&bytes).map(Self).map_err(|error| Error::Invalid(format!("unreadable JSON: {error}")))
    }
}

/// The values in a URL's query.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|rejection| Error::BadAddress(rejection.body_text()))
    }
}

/// The values in a URL's path.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<App> for Path<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, app).await;
        path.map(|path| Self(path.0)).map_err(|rejection| Error::BadAddress(rejection.body_text()))
    }
}

impl FromRequestParts<App> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        parts.extensions.get().cloned().ok_or_else(|| Error::Storage("a route is outside the guard".into()))
    }
}

macro_rules! role {
    ($(#[$doc:meta] $name:ident: $role:expr;)+) => {$(
        #[$doc]
        pub struct $name(pub Client);

        impl FromRequestParts<App> for $name {
            type Rejection = Error;

            async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
                require_role(Caller::from_request_parts(parts, app).await?.client, $role).map(Self)
            }
        }
    )+};
}

role! {
    /// A caller with a game server's token.
    GameServer: Role::Server;
    /// A caller with a verifier's token.
    Verifier: Role::Verifier;
    /// A caller with a moderator's token.
    Moderator: Role::Moderator;
}

/// The client, if its token is of this role.
pub fn require_role(client: Option<Client>, role: Role) -> Result<Client> {
    client.filter(|client| client.role == role).ok_or_else(|| {
        Error::Unauthorized(format!("this needs a {}'s token, as `Authorization: Bearer TOKEN`", role.as_str()))
    })
}
