//! What game servers send.

use axum::Json;
use axum::extract::State;
use jump_runs::api::{
    ChatMessage, DONE, Decision, Deliveries, Delivery, Done, Heartbeat, MAX_SUBMISSIONS, News, Receipt, Receipts,
    ReplayUpload,
};
use jump_runs::{RunId, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::Answer;
use crate::error::{Error, Result};
use crate::http::App;
use crate::http::extract::{Body, GameServer, LARGE, Path};
use crate::http::limits::Source;
use crate::live;
use crate::records::submit::{self, Checked};
use crate::records::{listing, replays};
use crate::sync::{self, deeds};

const CHAT_PER_PLAYER: u32 = 6;
const CHAT_PER_SERVER: u32 = 40;

/// Send up to 200 runs. Sending one again is harmless, and a bad one costs only itself.
#[utoipa::path(
    post,
    path = "/runs",
    request_body = Deliveries<Delivery>,
    responses((status = OK, body = Receipts)),
    security(("server" = [])),
)]
pub async fn submit(
    State(app): State<App>,
    GameServer(server): GameServer,
    Body(batch): Body<Deliveries<Value>, LARGE>,
) -> Answer<Receipts> {
    if batch.submissions.len().max(batch.maps.len()) > MAX_SUBMISSIONS {
        return Err(Error::Invalid(format!("send at most {MAX_SUBMISSIONS} runs at a time")));
    }
    let arrived = Timestamp::now();
    let checked: Vec<_> = app.compute(|_| batch.submissions.into_iter().map(check).collect()).await?;
    let receipts = app.write(move |tx| {
        batch.maps.iter().try_for_each(|note| listing::hear(tx, note))?;
        let mut store = |run: Checked| sync::take_run(tx, &server, &run.sent_at(batch.now, arrived));
        checked.into_iter().map(|run| run.map_or_else(Ok, &mut store)).collect()
    });
    Ok(Json(Receipts { receipts: receipts.await? }))
}

/// The submission, or the receipt that refuses it. Without an id there can be no receipt.
fn check(json: Value) -> Result<std::result::Result<Checked, Receipt>> {
    let id =
        RunId::deserialize(&json["run"]["id"]).map_err(|_| Error::Invalid("each run needs a UUID as its id".into()))?;
    let submission = Delivery::deserialize(json).map_err(|error| Error::Invalid(error.to_string()));
    Ok(submission.and_then(submit::check).map_err(|error| submit::refusal(id, error.to_string())))
}

/// Send a replay that the news asked for.
#[utoipa::path(
    post,
    path = "/runs/{id}/replay",
    params(("id" = RunId, Path)),
    request_body = ReplayUpload,
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
pub async fn upload_replay(
    State(app): State<App>,
    GameServer(server): GameServer,
    Path(id): Path<RunId>,
    Body(upload): Body<ReplayUpload, LARGE>,
) -> Answer<Done> {
    app.compute(move |database| replays::receive(database, &server, id, upload.replay)).await.map(|()| Json(DONE))
}

/// Take one of this server's runs off the boards. For another's, a moderator is asked.
#[utoipa::path(
    post,
    path = "/runs/{id}/remove",
    params(("id" = RunId, Path)),
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
pub async fn remove(State(app): State<App>, GameServer(server): GameServer, Path(id): Path<RunId>) -> Answer<Done> {
    app.compute(move |database| deeds::take_bare(database, &server, Decision::Removed { run: id }))
        .await
        .map(|()| Json(DONE))
}

/// Put back a run that this server removed.
#[utoipa::path(
    post,
    path = "/runs/{id}/restore",
    params(("id" = RunId, Path)),
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
pub async fn restore(State(app): State<App>, GameServer(server): GameServer, Path(id): Path<RunId>) -> Answer<Done> {
    app.compute(move |database| deeds::take_bare(database, &server, Decision::Restored { run: id }))
        .await
        .map(|()| Json(DONE))
}

/// Say who is here, and hear the news.
#[utoipa::path(
    post,
    path = "/heartbeat",
    request_body = Heartbeat,
    responses((status = OK, body = News)),
    security(("server" = [])),
)]
pub async fn heartbeat(
    State(app): State<App>,
    GameServer(server): GameServer,
    Body(beat): Body<Heartbeat>,
) -> Answer<News> {
    app.compute(move |database| live::heartbeat(database, &server, &beat)).await.map(Json)
}

/// Talk to every server. The text is cut to 150 characters, made plain and filtered.
#[utoipa::path(
    post,
    path = "/chat",
    request_body = ChatMessage,
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
pub async fn chat(
    State(app): State<App>,
    GameServer(server): GameServer,
    Body(message): Body<ChatMessage>,
) -> Answer<Done> {
    app.limits.count("messages", Source::Player(server.id, message.from.name.folded()), CHAT_PER_PLAYER)?;
    app.limits.count("messages from this server", Source::Client(server.id), CHAT_PER_SERVER)?;
    app.write(move |tx| live::say(tx, &server, &message)).await.map(|()| Json(DONE))
}
