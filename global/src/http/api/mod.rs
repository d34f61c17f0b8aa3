//! Version 1 of the JSON API. `openapi.json` describes it, and a test keeps the two in step.

mod accounts;
mod reading;
mod review;
mod servers;

use axum::http::{Method, Uri, header};
use axum::response::IntoResponse;
use axum::{Json, Router, routing};

use super::App;
use crate::error::{Error, Result};

/// A JSON answer, or a problem.
type Answer<T> = Result<Json<T>>;

macro_rules! routes {
    ($($method:ident $path:literal $handler:expr,)+) => {
        /// The method and path of everything that the API answers.
        pub const ROUTES: &[(&str, &str)] = &[$((stringify!($method), $path)),+];

        pub fn router() -> Router<App> {
            Router::new()$(.route($path, routing::$method($handler)))+.fallback(unknown).method_not_allowed_fallback(unknown)
        }
    };
}

routes! {
    get "/openapi.json" openapi,
    get "/maps" reading::maps,
    get "/maps/{map}" reading::map,
    get "/maps/{map}/board" reading::board,
    get "/rankings/{by}" reading::ranking,
    get "/player" reading::player,
    get "/records" reading::records,
    get "/runs/{id}" reading::run,
    get "/runs/{id}/replay" reading::replay,
    get "/runs/{id}/path" reading::path,
    get "/servers" reading::servers,
    get "/overrides" reading::overrides,
    get "/overrides/{hash}" reading::override_file,
    get "/readings" reading::readings,

    post "/runs" servers::submit,
    post "/runs/{id}/replay" servers::upload_replay,
    post "/runs/{id}/remove" servers::remove,
    post "/runs/{id}/restore" servers::restore,
    post "/heartbeat" servers::heartbeat,
    post "/chat" servers::chat,

    post "/accounts" accounts::register,
    post "/logins" accounts::log_in,
    post "/logins/{id}/resume" accounts::resume,
    post "/logins/{id}/end" accounts::log_out,
    post "/logins/{id}/account" accounts::change,
    post "/logins/{id}/password" accounts::change_password,
    post "/logins/{id}/delete-account" accounts::delete,

    post "/verifications/lease" review::lease,
    post "/verifications/{id}" review::report,
    post "/scenes/lease" review::lease_scene,
    post "/scenes/{id}" review::upload_scene,
    get "/moderation" review::queue,
    post "/moderation" review::moderate,
}

async fn openapi() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], include_str!("../../../openapi.json"))
}

async fn unknown(method: Method, uri: Uri) -> Error {
    Error::NoRoute(format!("{method} {}", uri.path()))
}
