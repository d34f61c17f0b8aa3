//! What anyone may read.

use axum::Json;
use axum::extract::State;
use jump_runs::api::{
    BoardRow, BoardWithExtras, MapDetail, MapSummary, Overrides, Page, Profile, RankBy, Ranking, Readings, RunDetail,
    Servers, WithExtras,
};
use jump_runs::{Digest, MapName, PlayerName, RunId};
use serde::Deserialize;

use super::Answer;
use crate::clients::Role;
use crate::error::Result;
use crate::http::extract::{Path, Query};
use crate::http::{App, Caller};
use crate::records::boards::{self, BoardQuery};
use crate::records::paths::Paths;
use crate::records::{Paging, catalog, rankings, replays, runs};
use crate::{live, overrides, players};

#[derive(Deserialize)]
pub struct MapFilter {
    #[serde(default)]
    search: String,
    unfinished_by: Option<PlayerName>,
}

#[derive(Deserialize)]
pub struct Named {
    name: PlayerName,
}

#[derive(Deserialize)]
pub struct Against {
    against: Option<RunId>,
}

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

pub async fn map(State(app): State<App>, Path(map): Path<MapName>) -> Answer<MapDetail> {
    app.read(move |tx| catalog::detail(tx, &map)).await.map(Json)
}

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

pub async fn ranking(State(app): State<App>, Path(by): Path<RankBy>, Query(paging): Query<Paging>) -> Answer<Ranking> {
    app.read(move |tx| rankings::ranking(tx, by, paging)).await.map(Json)
}

pub async fn player(
    State(app): State<App>,
    Query(named): Query<Named>,
    Query(paging): Query<Paging>,
) -> Answer<Profile> {
    app.read(move |tx| rankings::profile(tx, named.name, paging)).await.map(Json)
}

pub async fn records(State(app): State<App>, Query(paging): Query<Paging>) -> Answer<Page<BoardRow>> {
    let rows = app.read(move |tx| boards::latest_records(tx, paging.limit())).await?;
    Ok(Json(Paging::first(paging.limit()).of(rows.len() as u32, rows)))
}

pub async fn run(State(app): State<App>, Path(id): Path<RunId>) -> Answer<WithExtras<RunDetail>> {
    app.read(move |tx| runs::detail(tx, id)).await.map(Json)
}

/// The inputs go only to verifiers, moderators and the server that sent them.
pub async fn replay(State(app): State<App>, caller: Caller, Path(id): Path<RunId>) -> Result<Vec<u8>> {
    let (stored, bytes) = app.read(move |tx| replays::load(tx, id)).await?;
    if caller.client.is_some_and(|client| client.role != Role::Server || client.id == stored.server) {
        return Ok(bytes);
    }
    app.render(move |_| Ok(replays::public(&bytes)?.encode())).await
}

pub async fn path(State(app): State<App>, Path(id): Path<RunId>, Query(query): Query<Against>) -> Answer<Paths> {
    let paths = app.render(move |database| {
        let other = query.against.map(|id| replays::load_public(database, id)).transpose()?;
        Ok(Paths::of(&replays::load_public(database, id)?, other.as_ref()))
    });
    paths.await.map(Json)
}

pub async fn servers(State(app): State<App>) -> Answer<Servers> {
    Ok(Json(Servers { servers: app.read(live::servers).await? }))
}

pub async fn overrides(State(app): State<App>) -> Answer<Overrides> {
    app.read(overrides::list).await.map(Json)
}

pub async fn readings(State(app): State<App>) -> Answer<Readings> {
    app.read(overrides::list_readings).await.map(Json)
}

pub async fn override_file(State(app): State<App>, Path(hash): Path<Digest>) -> Result<Vec<u8>> {
    app.read(move |tx| overrides::file(tx, hash)).await
}
