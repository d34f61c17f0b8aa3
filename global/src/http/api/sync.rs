//! How game servers stay in step with the service.

use axum::Json;
use axum::extract::State;
use jump_runs::Timestamp;
use jump_runs::api::{Deeds, Deliveries, Delivery, Feed, LostRuns, Taken, Trail};

use super::Answer;
use crate::http::App;
use crate::http::extract::{Body, GameServer, Moderator};
use crate::moderation::requests::{self, Request};
use crate::sync::{self, deeds};

/// Room for the most rulings and deeds.
const MAX_DEEDS_BYTES: usize = 2 << 20;

/// Read on in this server's feed: its deliveries, the service's rulings, and the answers to its deeds.
#[utoipa::path(
    post,
    path = "/sync",
    request_body = Trail,
    responses((status = OK, body = Feed)),
    security(("server" = [])),
)]
pub async fn feed(State(app): State<App>, GameServer(server): GameServer, Body(trail): Body<Trail>) -> Answer<Feed> {
    app.read(move |tx| sync::read(tx, &server, &trail)).await.map(Json)
}

/// Send what this server's admins have decided, and the rulings that the service has lost.
#[utoipa::path(
    post,
    path = "/sync/deeds",
    request_body = Deeds,
    responses((status = OK, body = Taken)),
    security(("server" = [])),
)]
pub async fn take_deeds(
    State(app): State<App>,
    GameServer(server): GameServer,
    Body(sent): Body<Deeds, MAX_DEEDS_BYTES>,
) -> Answer<Taken> {
    let arrived = Timestamp::now();
    app.write(move |tx| deeds::take(tx, &server, sent, arrived)).await.map(Json)
}

/// Fetch runs that this server has delivered, with their whole replays.
#[utoipa::path(
    post,
    path = "/sync/runs",
    request_body = LostRuns,
    responses((status = OK, body = Deliveries<Delivery>)),
    security(("server" = [])),
)]
pub async fn lost_runs(
    State(app): State<App>,
    GameServer(server): GameServer,
    Body(lost): Body<LostRuns>,
) -> Answer<Deliveries> {
    app.read(move |tx| sync::lost_runs(tx, &server, &lost.ids)).await.map(Json)
}

/// What game servers ask a moderator to do.
#[utoipa::path(
    get,
    path = "/moderation/requests",
    responses((status = OK, body = Vec<Request>)),
    security(("moderator" = [])),
)]
pub async fn list_requests(State(app): State<App>, _: Moderator) -> Answer<Vec<Request>> {
    app.read(requests::waiting).await.map(Json)
}
