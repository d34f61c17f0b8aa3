//! The service's API, website and adapters, from a request's first line to its answer, without a socket.
//!
//! An input is a few requests, written much as on the wire, and then a replay's sections. In a request's body,
//! `$REPLAY` stands for that replay, since no mutation of Base64 would get past its checksum.

mod seeds;
mod world;

use std::net::SocketAddr;
use std::sync::{LazyLock, Mutex};

use axum::body::{self, Body};
use axum::extract::{ConnectInfo, Request};
use axum::http::header;
use axum::response::Response;
use jump_runs::api::Base64;

pub use self::seeds::seeds;
use self::world::World;
use crate::{replay, split_once};

const NEXT_REQUEST: &str = "\n---\n";
const THEN_REPLAY: &str = "\n===\n";
const MOST_REQUESTS: usize = 6;
/// Seeds put this in every text, and no page may hold it as it is.
const MARKUP: &str = "<x-";

static WORLD: LazyLock<Mutex<World>> = LazyLock::new(|| Mutex::new(World::new()));

pub fn check(input: &[u8]) {
    let mut world = WORLD.lock().unwrap();
    let (mut unread, sections) = split_once(input, THEN_REPLAY);
    let mut may_have_changed = false;
    for _ in 0..MOST_REQUESTS {
        let text;
        (text, unread) = split_once(unread, NEXT_REQUEST);
        let Some(request) = request(text, sections) else { continue };
        may_have_changed |= !request.method().is_safe();
        let asked = format!("{} {}", request.method(), request.uri());
        let answer = world.answer(request);
        world.runtime.block_on(check_answer(&asked, answer));
    }
    if may_have_changed {
        world.reset();
    }
}

/// `None` for what the HTTP server would refuse by itself.
fn request(text: &[u8], sections: &[u8]) -> Option<Request> {
    let (head, body) = split_once(text, "\n\n");
    let mut lines = head.split(|&byte| byte == b'\n');
    let (method, uri) = split_once(lines.next()?, " ");
    let peer = ConnectInfo(SocketAddr::from(([192, 0, 2, 1], 50_000)));
    let request = Request::builder().method(method).uri(uri).extension(peer);
    let request = lines.map(|line| split_once(line, ": ")).fold(request, |all, (name, value)| all.header(name, value));
    let body = match split_once(body, "$REPLAY") {
        (_, []) => body.to_vec(),
        (before, after) => [before, &serde_json::to_vec(&Base64(replay::assembled(sections))).unwrap(), after].concat(),
    };
    request.body(Body::from(body)).ok()
}

async fn check_answer(asked: &str, answer: Response) {
    let (head, body) = answer.into_parts();
    // The database is sound, so even a 503 is the request's doing.
    assert!(!head.status.is_server_error(), "{asked} was answered with {}", head.status);
    let body = body::to_bytes(body, usize::MAX).await.unwrap();
    let kind = head.headers.get(header::CONTENT_TYPE).map_or("", |kind| kind.to_str().unwrap());
    if kind.contains("html") || kind.contains("svg") {
        assert!(!str::from_utf8(&body).unwrap().contains(MARKUP), "{asked} has a visitor's markup");
    }
}
