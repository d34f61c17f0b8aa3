//! The website. Pages are rendered here and work without scripts, except the run page's animation.

mod account;
mod drawing;
mod page;
mod pages;
mod review;
mod run;
mod view;

use axum::Router;
use axum::http::header;
use axum::routing::{MethodRouter, get, post};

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
        .route("/account", get(account::page).post(account::act))
        .route("/login", post(account::log_in))
        .route("/register", post(account::register))
        .route("/moderation", get(review::page).post(review::act))
        .route("/static/style.css", file("text/css", STYLE))
        .route("/static/run.js", file("text/javascript", RUN_SCRIPT))
        .route("/static/icon.svg", file(SVG, ICON))
        .fallback(async || ErrorPage(Error::NotFound("there is no page at this address".into())))
}

fn file(kind: &'static str, text: &'static str) -> MethodRouter<App> {
    get(async move || ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=600")], text))
}
