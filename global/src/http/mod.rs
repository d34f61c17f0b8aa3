//! The API over HTTP, and what the website shares with it: the guard, the limits and the way to the database.

mod api;
mod app;
mod cache;
mod derived;
pub mod downloads;
pub(crate) mod extract;
mod guard;
mod limits;
mod metrics;
mod problem;
mod refresh;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};

pub(crate) use api::league::keep_up;
pub use api::routes;
pub(crate) use app::{App, Settings};
pub(crate) use guard::Caller;

/// The API and these pages, all behind the guard.
pub(crate) fn guarded(app: &App, pages: Router<App>) -> Router {
    Router::new()
        .nest(jump_runs::api::PREFIX, api::router())
        .merge(pages)
        .route("/", post(refresh::handle))
        .route("/health", get(metrics::health))
        .route("/metrics", get(metrics::prometheus))
        .layer(DefaultBodyLimit::max(extract::SMALL))
        .layer(middleware::from_fn_with_state(app.clone(), guard::admit))
        .with_state(app.clone())
}
