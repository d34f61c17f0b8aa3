//! The pages that list records, maps and players: the front page, search, the rankings and the maps.

use askama::Template;
use axum::extract::State;
use jump_league::medals::FindMaps;
use jump_runs::api::{self, BoardRow, LiveServer, MapSummary, RankBy, Ranking, RankingRow, url_escaped};
use jump_runs::{MapName, PlayerName};
use serde::Deserialize;

use super::account::Session;
use super::page::{Given, Page, render};
use super::view::{self, NameView};
use crate::db::Tx;
use crate::error::Result;
use crate::http::App;
use crate::http::extract::Query;
use crate::records::{Paging, boards, catalog, maps, rankings, runs};
use crate::{live, players};

/// How many of the latest records get a picture.
const PICTURED: usize = 4;

#[derive(Template)]
#[template(path = "front.html")]
struct Front {
    runs: u64,
    players: u32,
    leaders: Ranking,
    pictured: Vec<BoardRow>,
    records: Vec<BoardRow>,
    servers: Vec<ServerView>,
}

/// A live server, and which of the names on it have pages.
struct ServerView {
    live: LiveServer,
    is_map_known: bool,
    players: Vec<(PlayerName, bool)>,
}

impl ServerView {
    fn of(tx: &mut Tx, live: LiveServer) -> Result<Self> {
        let is_map_known = live.map.as_ref().map_or(Ok(None), |map| maps::find(tx, map))?.is_some();
        let players = live.players.iter().map(|&name| Ok((name, players::find(tx, name)?.is_some())));
        Ok(Self { players: players.collect::<Result<_>>()?, is_map_known, live })
    }
}

pub async fn front(State(app): State<App>) -> Page {
    let front = app.read(|tx| {
        let mut pictured = boards::standing_records(tx, 12)?;
        Ok(Front {
            runs: runs::count(tx)?,
            players: players::count(tx)?,
            leaders: rankings::ranking(tx, RankBy::Points, Paging::first(5))?,
            records: pictured.split_off(PICTURED.min(pictured.len())),
            pictured,
            servers: live::servers(tx)?.into_iter().map(|live| ServerView::of(tx, live)).collect::<Result<_>>()?,
        })
    });
    render(&front.await?)
}

#[derive(Deserialize)]
pub struct SearchQuery {
    #[serde(default)]
    q: String,
}

#[derive(Template)]
#[template(path = "search.html")]
struct Search {
    text: String,
    maps: api::Page<MapSummary>,
    players: api::Page<RankingRow>,
    here: String,
}

pub async fn search(State(app): State<App>, query: Given<Query<SearchQuery>>, paging: Given<Query<Paging>>) -> Page {
    let (text, paging): (String, _) = (query?.0.q.trim().chars().take(MapName::MAX_LEN).collect(), paging?.0);
    let here = format!("/search?q={}&{}", url_escaped(&text), paging.query());
    let found = app.read(move |tx| {
        let maps = catalog::list(tx, &text, None, Paging::default())?;
        Ok(Search { maps, players: rankings::search(tx, &text, paging)?, text, here })
    });
    render(&found.await?)
}

#[derive(Deserialize)]
pub struct RankingQuery {
    #[serde(default)]
    by: RankBy,
    /// Whose page to open.
    player: Option<PlayerName>,
}

#[derive(Template)]
#[template(path = "rankings.html")]
struct Rankings {
    by: RankBy,
    ranking: Ranking,
    own_rank: Option<u32>,
    here: String,
}

pub async fn rankings(State(app): State<App>, query: Given<Query<RankingQuery>>, paging: Given<Query<Paging>>) -> Page {
    let (RankingQuery { by, player }, paging) = (query?.0, paging?.0);
    let here = format!("/rankings?by={}&{}", by.as_str(), paging.query());
    let page = app.read(move |tx| {
        let player = player.map_or(Ok(None), |name| players::find(tx, name))?;
        let own_rank = player.map_or(Ok(None), |player| rankings::place(tx, by, player))?;
        Ok(Rankings { by, ranking: rankings::ranking(tx, by, paging.around(own_rank))?, own_rank, here })
    });
    render(&page.await?)
}

#[derive(Template)]
#[template(path = "maps.html")]
struct Maps {
    maps: api::Page<MapSummary>,
    here: String,
}

pub async fn maps(
    State(app): State<App>,
    session: Option<Session>,
    wish: Given<Query<FindMaps>>,
    query: Given<Query<SearchQuery>>,
    paging: Given<Query<Paging>>,
) -> Page {
    let (text, paging) = (query?.0.q, paging?.0);
    if text.is_empty() {
        return super::league::map_list(app, session, wish?.0).await;
    }
    let here = format!("/maps?q={}&{}", url_escaped(&text), paging.query());
    let page = app.read(move |tx| Ok(Maps { maps: catalog::list(tx, &text, None, paging)?, here }));
    render(&page.await?)
}
