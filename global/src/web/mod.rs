//! The website. Pages are rendered here and work without scripts, except the run page's animation.

mod account;
mod drawing;
mod form;
mod moderation;
mod page;
mod pages;
mod run;
mod view;

use axum::Router;
use axum::http::header;
use axum::routing::{MethodRouter, get};

pub use page::ErrorPage;

use crate::error::Error;
use crate::http::App;

const STYLE: &str = include_str!("../../static/style.css");
const RUN_SCRIPT: &str = include_str!("../../static/run.js");
const ICON: &str = include_str!("../../static/icon.svg");
const SVG: &str = "image/svg+xml";

pub fn router() -> Router<App> {
    Router::new()
        .route("/", get(pages::front))
        .route("/search", get(pages::search))
        .route("/rankings", get(pages::rankings))
        .route("/maps", get(pages::maps))
        .route("/maps/{map}", get(pages::map))
        .route("/player", get(pages::player))
        .route("/runs/{id}", get(run::page))
        .route("/runs/{id}/path.svg", get(run::picture))
        .route("/runs/{id}/demo.dm2", get(run::demo))
        .merge(account::router())
        .merge(moderation::router())
        .route("/static/forms.css", file("text/css", include_str!("../../static/forms.css")))
        .route("/static/style.css", file("text/css", STYLE))
        .route("/static/run.js", file("text/javascript", RUN_SCRIPT))
        .route("/static/icon.svg", file(SVG, ICON))
        .fallback(async || ErrorPage(Error::NotFound("there is no page at this address".into())))
}

fn file(kind: &'static str, text: &'static str) -> MethodRouter<App> {
    get(async move || ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=600")], text))
}
