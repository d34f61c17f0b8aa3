//! Medals, tiers, rivalry, the map of the day and cups.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use jump_league::cups::{CupResults, GetCup, ListCups, SaveCup};
use jump_league::daily::{DayBoard, GetDay, GetSeason, SeasonTable};
use jump_league::medals::{
    AllMaps, FindMaps, GetMap, GetMastery, MapBrief, MapCard, Mastery, Opinion, Suggest, Suggestion,
};
use jump_league::rivalry::{GetLosses, Loss, Visit};
use jump_league::{Db, Question};
use jump_runs::api::{Done, Page};
use jump_runs::league::Cup;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Answer;
use crate::error::Result;
use crate::http::extract::{Body, GameServer, Query};
use crate::http::{App, Caller};
use crate::league;

const POLL: Duration = Duration::from_secs(1);
/// Between two stints of a backlog, so that runs get their turn at the database.
const BREATH: Duration = Duration::from_millis(20);

pub fn handlers() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(maps))
        .routes(routes!(lessons))
        .routes(routes!(all_maps))
        .routes(routes!(map))
        .routes(routes!(suggestions))
        .routes(routes!(mastery))
        .routes(routes!(losses))
        .routes(routes!(day))
        .routes(routes!(season))
        .routes(routes!(cup))
        .routes(routes!(cups, save_cup))
        .routes(routes!(visit))
        .routes(routes!(opinion))
}

/// Keeps the league up with the runs and the calendar, for as long as the service runs.
pub async fn keep_up(app: App) {
    loop {
        let has_more = catch_up(&app).await.unwrap_or_else(|error| {
            log::warn!("the league is behind: {error}");
            false
        });
        tokio::time::sleep(if has_more { BREATH } else { POLL }).await;
    }
}

async fn catch_up(app: &App) -> Result<bool> {
    app.compute(league::catch_up).await
}

/// A game server asks just after it has sent a run, and must find that run in the answer. A visitor never writes.
async fn read<Q: Question>(app: App, caller: Caller, question: Q) -> Answer<Q::Answer> {
    if caller.client.is_some() {
        catch_up(&app).await?;
    }
    app.read(move |tx| league::ask(tx, question)).await.map(Json)
}

async fn write<Q: Question>(app: App, GameServer(server): GameServer, change: Q) -> Answer<Q::Answer> {
    catch_up(&app).await?;
    let answer = app.write(move |tx| {
        let now = league::now(tx)?;
        Ok(change.answer(&mut Db::new(tx, now).for_server(server.id))?)
    });
    answer.await.map(Json)
}

/// One hall of the tutorial.
#[derive(serde::Serialize, utoipa::ToSchema)]
struct Lesson {
    title: &'static str,
    hint: String,
}

/// What the tutorial teaches, in the order of its halls.
#[utoipa::path(get, path = "/league/lessons", operation_id = "league_lessons", responses((status = OK, body = Vec<Lesson>)))]
async fn lessons() -> Json<Vec<Lesson>> {
    let halls = jump_course::Lesson::all();
    Json(halls.map(|hall| Lesson { title: hall.title, hint: hall.hint.replace('\n', " ") }).into())
}

/// Listed maps with their tiers, ratings and tags.
#[utoipa::path(get, path = "/league/maps", operation_id = "league_maps", params(FindMaps), responses((status = OK, body = Page<MapBrief>)))]
async fn maps(State(app): State<App>, caller: Caller, Query(question): Query<FindMaps>) -> Answer<Page<MapBrief>> {
    read(app, caller, question).await
}

/// The same without pages, as game servers keep it.
#[utoipa::path(get, path = "/league/all-maps", operation_id = "league_all_maps", responses((status = OK, body = Vec<MapBrief>)))]
async fn all_maps(State(app): State<App>, caller: Caller) -> Answer<Vec<MapBrief>> {
    read(app, caller, AllMaps {}).await
}

/// A map's tier and medals, and what one player has there.
#[utoipa::path(get, path = "/league/map", operation_id = "league_map", params(GetMap), responses((status = OK, body = MapCard)))]
async fn map(State(app): State<App>, caller: Caller, Query(question): Query<GetMap>) -> Answer<MapCard> {
    read(app, caller, question).await
}

/// What a player could play next.
#[utoipa::path(get, path = "/league/suggestions", operation_id = "league_suggestions", params(Suggest), responses((status = OK, body = Vec<Suggestion>)))]
async fn suggestions(
    State(app): State<App>,
    caller: Caller,
    Query(question): Query<Suggest>,
) -> Answer<Vec<Suggestion>> {
    read(app, caller, question).await
}

/// Players in order of mastery.
#[utoipa::path(get, path = "/league/mastery", operation_id = "league_mastery", params(GetMastery), responses((status = OK, body = Mastery)))]
async fn mastery(State(app): State<App>, caller: Caller, Query(question): Query<GetMastery>) -> Answer<Mastery> {
    read(app, caller, question).await
}

/// The places that a player has lost.
#[utoipa::path(get, path = "/league/losses", operation_id = "league_losses", params(GetLosses), responses((status = OK, body = Page<Loss>)))]
async fn losses(State(app): State<App>, caller: Caller, Query(question): Query<GetLosses>) -> Answer<Page<Loss>> {
    read(app, caller, question).await
}

/// The board of a map of the day.
#[utoipa::path(get, path = "/league/day", operation_id = "league_day", params(GetDay), responses((status = OK, body = DayBoard)))]
async fn day(State(app): State<App>, caller: Caller, Query(question): Query<GetDay>) -> Answer<DayBoard> {
    read(app, caller, question).await
}

/// A season's standings and days.
#[utoipa::path(get, path = "/league/season", operation_id = "league_season", params(GetSeason), responses((status = OK, body = SeasonTable)))]
async fn season(State(app): State<App>, caller: Caller, Query(question): Query<GetSeason>) -> Answer<SeasonTable> {
    read(app, caller, question).await
}

/// Cups, the latest first.
#[utoipa::path(get, path = "/league/cups", operation_id = "league_cups", params(ListCups), responses((status = OK, body = Page<Cup>)))]
async fn cups(State(app): State<App>, caller: Caller, Query(question): Query<ListCups>) -> Answer<Page<Cup>> {
    read(app, caller, question).await
}

/// A cup's standings and rounds.
#[utoipa::path(get, path = "/league/cup", operation_id = "league_cup", params(GetCup), responses((status = OK, body = CupResults)))]
async fn cup(State(app): State<App>, caller: Caller, Query(question): Query<GetCup>) -> Answer<CupResults> {
    read(app, caller, question).await
}

/// Take the lost places that a player has not been told of.
#[utoipa::path(
    post,
    path = "/league/visits",
    request_body = Visit,
    responses((status = OK, body = Page<Loss>)),
    security(("server" = [])),
)]
async fn visit(State(app): State<App>, server: GameServer, Body(change): Body<Visit>) -> Answer<Page<Loss>> {
    write(app, server, change).await
}

/// Rate or tag a map for a player.
#[utoipa::path(
    post,
    path = "/league/opinions",
    request_body = Opinion,
    responses((status = OK, body = MapCard)),
    security(("server" = [])),
)]
async fn opinion(State(app): State<App>, server: GameServer, Body(change): Body<Opinion>) -> Answer<MapCard> {
    write(app, server, change).await
}

/// Send a cup of this server's, as it stands now.
#[utoipa::path(
    post,
    path = "/league/cups",
    request_body = SaveCup,
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
async fn save_cup(State(app): State<App>, server: GameServer, Body(change): Body<SaveCup>) -> Answer<Done> {
    write(app, server, change).await
}
