//! The pages that list records, maps and players.

use std::collections::BTreeMap;

use askama::Template;
use axum::extract::State;
use jump_runs::api::{
    self, Board, BoardRow, LiveServer, MapDetail, MapState, MapSummary, Profile, RankBy, Ranking, RankingRow,
    url_escaped,
};
use jump_runs::{BoardKey, Edition, Extras, MapName, PlayerName, RECALLS, RunId, Timestamp};
use serde::Deserialize;

use super::drawing::HistoryChart;
use super::page::{Given, Page, render};
use super::view::{self, NameView};
use crate::http::App;
use crate::http::extract::{Path, Query};
use crate::live;
use crate::players;
use crate::records::boards::{self, BoardQuery};
use crate::records::{Paging, catalog, maps, rankings, runs};

/// How many of the latest records get a picture.
const PICTURED: usize = 4;
const SEARCH_RESULTS: u32 = 30;

#[derive(Template)]
#[template(path = "front.html")]
struct Front {
    runs: u64,
    players: u32,
    leaders: Ranking,
    pictured: Vec<BoardRow>,
    records: Vec<BoardRow>,
    servers: Vec<LiveServer>,
}

pub async fn front(State(app): State<App>) -> Page {
    let front = app.read(|tx| {
        let mut pictured = boards::latest_records(tx, 12)?;
        Ok(Front {
            runs: runs::count(tx)?,
            players: players::count(tx)?,
            leaders: rankings::ranking(tx, RankBy::Points, Paging::first(5))?,
            records: pictured.split_off(PICTURED.min(pictured.len())),
            pictured,
            servers: live::servers(tx)?,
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
    players: Vec<RankingRow>,
}

pub async fn search(State(app): State<App>, query: Given<Query<SearchQuery>>) -> Page {
    let text: String = query?.0.q.trim().chars().take(MapName::MAX_LEN).collect();
    let found = app.read(|tx| {
        let maps = catalog::list(tx, &text, None, Paging::first(SEARCH_RESULTS))?;
        Ok(Search { maps, players: rankings::search(tx, &text, SEARCH_RESULTS)?, text })
    });
    render(&found.await?)
}

#[derive(Deserialize)]
pub struct RankingQuery {
    #[serde(default)]
    by: RankBy,
}

#[derive(Template)]
#[template(path = "rankings.html")]
struct Rankings {
    by: RankBy,
    ranking: Ranking,
}

pub async fn rankings(State(app): State<App>, query: Given<Query<RankingQuery>>, paging: Given<Query<Paging>>) -> Page {
    let (by, paging) = (query?.0.by, paging?.0);
    render(&Rankings { by, ranking: app.read(move |tx| rankings::ranking(tx, by, paging)).await? })
}

#[derive(Template)]
#[template(path = "maps.html")]
struct Maps {
    maps: api::Page<MapSummary>,
    here: String,
}

pub async fn maps(State(app): State<App>, query: Given<Query<SearchQuery>>, paging: Given<Query<Paging>>) -> Page {
    let (text, paging) = (query?.0.q, paging?.0);
    let here = format!("/maps?q={}&", url_escaped(&text));
    render(&Maps { maps: app.read(move |tx| catalog::list(tx, &text, None, paging)).await?, here })
}

#[derive(Template)]
#[template(path = "map.html")]
struct Map {
    board: Board,
    extras: BTreeMap<RunId, Extras>,
    detail: MapDetail,
    state: MapState,
    chart: Option<HistoryChart>,
    command_clock_only: bool,
    /// This board's URL, ready for one more value.
    here: String,
}

impl Map {
    fn is_in_segments(&self, row: &BoardRow) -> bool {
        self.extras.get(&row.run).is_some_and(|extras| extras.get(RECALLS).is_some())
    }

    /// How a version differs from the one that scores.
    fn difference(&self, version: &api::MapVersion) -> String {
        let canonical = self.detail.versions.iter().find(|other| other.canonical);
        match canonical.filter(|_| version.fingerprint.is_resolved()) {
            Some(canonical) => {
                let parts = version.fingerprint.differences(&canonical.fingerprint);
                format!("other {}", parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
            }
            None => "unidentified".into(),
        }
    }
}

pub async fn map(
    State(app): State<App>,
    name: Given<Path<MapName>>,
    query: Given<Query<BoardQuery>>,
    paging: Given<Query<Paging>>,
) -> Page {
    let (name, query, paging) = (name?.0, query?.0, paging?.0);
    let key = query.key(name);
    let command_clock_only = key.command_clock;
    let found = app.read(move |tx| {
        let (detail, board) = (catalog::detail(tx, &key.map)?, boards::board(tx, &key, query.player, paging)?);
        Ok((detail, maps::require(tx, &key.map)?.state, boards::with_extras(tx, board)?))
    });
    let (detail, state, api::BoardWithExtras { board, extras }) = found.await?;
    let edition = Edition::chosen(board.other_version.map(|version| version.to_string()), None);
    let shown = BoardKey { map: board.map.clone(), edition, command_clock: command_clock_only };
    let here = format!("{}?{}", view::map_url(&board.map), shown.query());
    render(&Map {
        chart: HistoryChart::of(&detail.history, Timestamp::now().ms()),
        board,
        extras,
        detail,
        state,
        command_clock_only,
        here,
    })
}

#[derive(Deserialize)]
pub struct PlayerQuery {
    name: PlayerName,
    /// Lists the maps left in place of the bests.
    left: Option<String>,
}

#[derive(Template)]
#[template(path = "player.html")]
struct Player {
    profile: Profile,
    left: Option<api::Page<MapSummary>>,
}

impl Player {
    /// Each scoring place, how often it is held, and the height of its bar in percent.
    fn bars(&self) -> Vec<(usize, u32, u32)> {
        let places = self.profile.totals.standing.places;
        let most = places.into_iter().max().unwrap_or(0).max(1);
        (1..).zip(places).map(|(place, count)| (place, count, (100 * count / most).max(2))).collect()
    }
}

pub async fn player(State(app): State<App>, query: Given<Query<PlayerQuery>>, paging: Given<Query<Paging>>) -> Page {
    let (query, paging) = (query?.0, paging?.0);
    let page = app.read(move |tx| {
        let player = players::require(tx, query.name)?;
        let left = query.left.map(|_| catalog::list(tx, "", Some(player), paging)).transpose()?;
        Ok(Player { profile: rankings::profile(tx, query.name, paging)?, left })
    });
    render(&page.await?)
}
