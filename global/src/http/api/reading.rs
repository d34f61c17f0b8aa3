//! What anyone may read.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use jump_runs::api::{
    BoardRow, BoardWithExtras, MapDetail, MapSummary, Overrides, Page, Profile, RankBy, Ranking, Readings, RunDetail,
    Servers, WithExtras,
};
use jump_runs::{Digest, MapName, PlayerName, RunId};
use serde::Deserialize;
use utoipa::IntoParams;

use super::Answer;
use crate::clients::Role;
use crate::error::Result;
use crate::http::extract::{Path, Query};
use crate::http::{App, Caller};
use crate::records::boards::{self, BoardQuery};
use crate::records::paths::Paths;
use crate::records::{Paging, catalog, rankings, replays, runs};
use crate::{live, overrides, players};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MapFilter {
    /// Part of the name.
    #[serde(default)]
    search: String,
    unfinished_by: Option<PlayerName>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Named {
    name: PlayerName,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Against {
    against: Option<RunId>,
}

/// Maps in alphabetical order.
#[utoipa::path(get, path = "/maps", params(MapFilter, Paging), responses((status = OK, body = Page<MapSummary>)))]
pub async fn maps(
    State(app): State<App>,
    Query(filter): Query<MapFilter>,
    Query(paging): Query<Paging>,
) -> Answer<Page<MapSummary>> {
    let page = app.read(move |tx| {
        let player = filter.unfinished_by.map(|name| players::require(tx, name)).transpose()?;
        catalog::list(tx, &filter.search, player, paging)
    });
    page.await.map(Json)
}

/// A map's versions and the history of its record.
#[utoipa::path(get, path = "/maps/{map}", params(("map" = MapName, Path)), responses((status = OK, body = MapDetail)))]
pub async fn map(State(app): State<App>, Path(map): Path<MapName>) -> Answer<MapDetail> {
    app.read(move |tx| catalog::detail(tx, &map)).await.map(Json)
}

/// One of a map's boards: by default the one that scores.
#[utoipa::path(
    get,
    path = "/maps/{map}/board",
    params(("map" = MapName, Path), BoardQuery, Paging),
    responses((status = OK, body = BoardWithExtras)),
)]
pub async fn board(
    State(app): State<App>,
    Path(map): Path<MapName>,
    Query(query): Query<BoardQuery>,
    Query(paging): Query<Paging>,
) -> Answer<BoardWithExtras> {
    let board = app.read(move |tx| {
        let board = boards::board(tx, &query.key(map), query.player, paging)?;
        boards::with_extras(tx, board)
    });
    board.await.map(Json)
}

/// Players in order.
#[utoipa::path(
    get,
    path = "/rankings/{by}",
    params(("by" = RankBy, Path), Paging),
    responses((status = OK, body = Ranking)),
)]
pub async fn ranking(State(app): State<App>, Path(by): Path<RankBy>, Query(paging): Query<Paging>) -> Answer<Ranking> {
    app.read(move |tx| rankings::ranking(tx, by, paging)).await.map(Json)
}

/// A player's totals and bests.
#[utoipa::path(get, path = "/player", params(Named, Paging), responses((status = OK, body = Profile)))]
pub async fn player(
    State(app): State<App>,
    Query(named): Query<Named>,
    Query(paging): Query<Paging>,
) -> Answer<Profile> {
    app.read(move |tx| rankings::profile(tx, named.name, paging)).await.map(Json)
}

/// The latest world records, on one page.
#[utoipa::path(get, path = "/records", params(Paging), responses((status = OK, body = Page<BoardRow>)))]
pub async fn records(State(app): State<App>, Query(paging): Query<Paging>) -> Answer<Page<BoardRow>> {
    let rows = app.read(move |tx| boards::latest_records(tx, paging.limit())).await?;
    Ok(Json(Paging::first(paging.limit()).of(rows.len() as u32, rows)))
}

/// One run.
#[utoipa::path(
    get,
    path = "/runs/{id}",
    params(("id" = RunId, Path)),
    responses((status = OK, body = WithExtras<RunDetail>)),
)]
pub async fn run(State(app): State<App>, Path(id): Path<RunId>) -> Answer<WithExtras<RunDetail>> {
    app.read(move |tx| runs::detail(tx, id)).await.map(Json)
}

/// A replay file. Its inputs go only to verifiers, moderators and the server that sent them.
#[utoipa::path(
    get,
    path = "/runs/{id}/replay",
    params(("id" = RunId, Path)),
    responses((status = OK, content_type = "application/octet-stream")),
)]
pub async fn replay(State(app): State<App>, caller: Caller, Path(id): Path<RunId>) -> Result<Bytes> {
    if let Some(client) = caller.client {
        let whole = app.read(move |tx| {
            let may_have_inputs = client.role != Role::Server || client.id == runs::require(tx, id)?.server;
            may_have_inputs.then(|| replays::load(tx, id)).transpose()
        });
        if let Some((_, bytes)) = whole.await? {
            return Ok(bytes.into());
        }
    }
    app.public_replay_file(id).await
}

/// A run's path, and its gap to another run on the same map.
#[utoipa::path(
    get,
    path = "/runs/{id}/path",
    params(("id" = RunId, Path), Against),
    responses((status = OK, body = Paths)),
)]
pub async fn path(
    State(app): State<App>,
    Path(id): Path<RunId>,
    Query(query): Query<Against>,
) -> Result<impl IntoResponse> {
    let json = app.paths_as_json(id, query.against).await?;
    Ok(([(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "max-age=86400")], json))
}

/// The game servers that are up, the busiest first.
#[utoipa::path(get, path = "/servers", responses((status = OK, body = Servers)))]
pub async fn servers(State(app): State<App>) -> Answer<Servers> {
    Ok(Json(Servers { servers: app.read(live::servers).await? }))
}

/// The files that make the canonical versions of maps.
#[utoipa::path(get, path = "/overrides", responses((status = OK, body = Overrides)))]
pub async fn overrides(State(app): State<App>) -> Answer<Overrides> {
    app.read(overrides::list).await.map(Json)
}

/// The canonical versions' `.reading` files.
#[utoipa::path(get, path = "/readings", responses((status = OK, body = Readings)))]
pub async fn readings(State(app): State<App>) -> Answer<Readings> {
    app.read(overrides::list_readings).await.map(Json)
}

/// One of the published files.
#[utoipa::path(
    get,
    path = "/overrides/{hash}",
    params(("hash" = Digest, Path)),
    responses((status = OK, content_type = "application/octet-stream")),
)]
pub async fn override_file(State(app): State<App>, Path(hash): Path<Digest>) -> Result<Vec<u8>> {
    app.read(move |tx| overrides::file(tx, hash)).await
}
