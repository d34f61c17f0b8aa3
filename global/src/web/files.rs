//! The files of `static/`, which are built into the program.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header;
use axum::routing::{MethodRouter, get};
use jump_runs::Digest;

use crate::http::App;

macro_rules! files {
    ($($name:literal,)+) => { &[$(($name, include_str!(concat!("../../static/", $name))),)+] };
}

const FILES: &[(&str, &str)] = files![
    "icon.svg",
    "style.css",
    "forms.css",
    "viewer.css",
    "run.js",
    "viewer/cameras.js",
    "viewer/controls.js",
    "viewer/elements.js",
    "viewer/files.js",
    "viewer/gl.js",
    "viewer/graphs.js",
    "viewer/link.js",
    "viewer/plan.js",
    "viewer/playhead.js",
    "viewer/readouts.js",
    "viewer/runners.js",
    "viewer/shaders.js",
    "viewer/shapes.js",
    "viewer/space.js",
    "viewer/stage.js",
    "viewer/track.js",
    "viewer/walls.js",
    "viewer/words.js",
    "viewer/world.js",
];

/// Pages name the files in a folder that is new whenever one of them is, so browsers can keep them for good.
static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let all: String = FILES.iter().map(|(_, text)| *text).collect();
    format!("/static/{}", Digest::of(all.as_bytes()).short())
});

pub fn router() -> Router<App> {
    let robots = file("robots.txt", include_str!("../../static/robots.txt"), "max-age=86400");
    FILES.iter().fold(Router::new().route("/robots.txt", robots), |router, (name, text)| {
        // While copies of the service are being upgraded, one may be asked for another's folder.
        (router.route(&url(name), file(name, text, "max-age=31536000, immutable")))
            .route(&format!("/static/{{folder}}/{name}"), file(name, text, "no-store"))
            .route(&format!("/static/{name}"), file(name, text, "max-age=600"))
    })
}

/// The address of a file.
pub fn url(name: &str) -> String {
    format!("{}/{name}", *FOLDER)
}

fn file(name: &str, text: &'static str, caching: &'static str) -> MethodRouter<App> {
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => super::SVG,
        _ => "text/plain",
    };
    get(async move || ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching)], text))
}
