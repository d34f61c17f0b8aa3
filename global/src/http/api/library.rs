//! The map library.

use axum::Json;
use axum::extract::State;
use jump_mapfile::bsp_path;
use jump_runs::api::{Catalog, DONE, Done, LibraryNews, MapPackage, PlayedVersion, url_escaped};
use jump_runs::{Digest, MapName};
use serde::Deserialize;

use super::Answer;
use super::review::Outcome;
use crate::http::App;
use crate::http::extract::{Body, GameServer, LARGE, Moderator, Path, Query};
use crate::library::{arrivals, catalog, played};
use crate::map_review::{self, MapAction};
use crate::records::listing;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct NewsQuery {
    /// The `cursor` of the last answer. Without one, only later arrivals are sent.
    after: Option<u64>,
    /// The map that the caller is playing.
    map: Option<MapName>,
    /// The hash of that map's BSP file.
    bsp: Option<Digest>,
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct VersionQuery {
    /// The first digits of the hash of a version that has runs. Without it, the current one.
    version: Option<String>,
}

/// New maps, and where players download.
#[utoipa::path(get, path = "/library/news", params(NewsQuery), responses((status = OK, body = LibraryNews)))]
pub async fn library_news(State(app): State<App>, Query(query): Query<NewsQuery>) -> Answer<LibraryNews> {
    let website = app.settings.public_url.clone();
    let news = app.read(move |tx| {
        let (arrivals, cursor) = arrivals::after(tx, query.after)?;
        // Q2PRO gives up on a texture that it does not find here, although its game server may have it.
        let is_empty = !tx.exists("SELECT 1 FROM library_maps", &[])?;
        let mut downloads = if is_empty { String::new() } else { "/download/".to_owned() };
        // A client that got the library's BSP for a server's other one could not join, then or later.
        if let Some((map, bsp)) = query.map.zip(query.bsp).filter(|_| !is_empty)
            && catalog::served(tx, &bsp_path(&map))?.is_some_and(|served| served.hash != bsp)
        {
            downloads += &format!("with/{}/{bsp}/", url_escaped(&map.key()));
        }
        Ok(LibraryNews { revision: listing::revision(tx)?, cursor, arrivals, website, downloads })
    });
    news.await.map(Json)
}

/// The map list, and which of its maps the library has.
#[utoipa::path(get, path = "/library/maps", responses((status = OK, body = Catalog)))]
pub async fn library_maps(State(app): State<App>) -> Answer<Catalog> {
    app.read(catalog::list).await.map(Json)
}

/// The files of one version of a map. Each is at `/download/by-hash/{hash}`, outside the API's prefix.
#[utoipa::path(
    get,
    path = "/library/maps/{map}",
    params(("map" = MapName, Path), VersionQuery),
    responses((status = OK, body = MapPackage)),
)]
pub async fn library_map(
    State(app): State<App>,
    Path(map): Path<MapName>,
    Query(query): Query<VersionQuery>,
) -> Answer<MapPackage> {
    app.read(move |tx| catalog::package(tx, &map, query.version.as_deref())).await.map(Json)
}

/// Send the overrides with which a server plays one of the library's BSPs, for verifiers.
#[utoipa::path(
    post,
    path = "/library/played",
    request_body = PlayedVersion,
    responses((status = OK, body = Done)),
    security(("server" = [])),
)]
pub async fn played_version(
    State(app): State<App>,
    GameServer(server): GameServer,
    Body(version): Body<PlayedVersion, LARGE>,
) -> Answer<Done> {
    app.compute(move |database| played::keep(database, &server, &version)).await.map(|()| Json(DONE))
}

/// Publish, reject or describe a map. The fields are the arguments of `jump-global maps`.
#[utoipa::path(
    post,
    path = "/library/moderation",
    request_body = MapAction,
    responses((status = OK, body = Outcome)),
    security(("moderator" = [])),
)]
pub async fn review_map(
    State(app): State<App>,
    Moderator(moderator): Moderator,
    Body(action): Body<MapAction>,
) -> Answer<Outcome> {
    let store = app.database().files().clone();
    let outcome = app.write(move |tx| map_review::apply(tx, &store, &moderator.name, &action)).await?;
    Ok(Json(Outcome { outcome }))
}
