//! The website. Pages are rendered here and work without scripts, except the run page's animation.

mod account;
mod drawing;
mod files;
mod form;
mod league;
mod map;
mod moderation;
mod page;
mod pages;
mod player;
mod run;
mod scenery;
mod uploads;
mod view;
mod viewer;

use axum::Router;
use axum::routing::get;

pub use page::{ErrorPage, explaining_errors};

use crate::error::Error;
use crate::http::App;

const SVG: &str = "image/svg+xml";

pub fn router() -> Router<App> {
    Router::new()
        .route("/", get(pages::front))
        .route("/search", get(pages::search))
        .route("/rankings", get(pages::rankings))
        .route("/maps", get(pages::maps))
        .route("/maps/{map}", get(map::page))
        .route("/maps/{map}/geometry.gz", get(scenery::geometry))
        .route("/maps/{map}/textures.gz", get(scenery::textures))
        .route("/maps/{map}/picture.jpg", get(scenery::map_picture))
        .route("/player", get(player::page))
        .route("/runs/{id}", get(run::page))
        .route("/runs/{id}/track.gz", get(scenery::track))
        .route("/runs/{id}/picture.jpg", get(scenery::run_picture))
        .route("/runs/{id}/path.svg", get(run::outline))
        .route("/runs/{id}/demo.dm2", get(run::demo))
        .merge(account::router())
        .merge(league::router())
        .merge(moderation::router())
        .merge(files::router())
        .merge(uploads::router())
        .fallback(async || ErrorPage(Error::NotFound("there is no page at this address".into())))
}
