//! The pages of medals, tiers, rivalry, days and cups, and their panels on other pages.

mod contests;
mod maps;
mod players;
mod start;

use axum::Router;
use axum::routing::{get, post};

pub use maps::{MapPanel, list as map_list};
pub use players::PlayerPanel;

use crate::http::App;

pub fn router() -> Router<App> {
    Router::new()
        .route("/start", get(start::page))
        .route("/daily", get(contests::day))
        .route("/season", get(contests::season))
        .route("/cups", get(contests::cups))
        .route("/cups/{id}", get(contests::cup))
        .route("/mastery", get(players::mastery))
        .route("/rivals", get(players::rivals))
        .route("/maps/{map}/opinion", post(maps::give_opinion))
}

/// The start of a query that keeps a list's page size, ready for one more value.
fn sized(per_page: Option<u32>) -> String {
    per_page.map(|rows| format!("per_page={rows}&")).unwrap_or_default()
}
