//! A map's page: one of its boards, the history of its record and its versions.

use std::collections::BTreeMap;

use askama::Template;
use axum::extract::State;
use jump_runs::api::{self, Board, BoardRow, MapDetail, MapState};
use jump_runs::{BoardKey, Edition, Extras, MapName, PlayerName, RECALLS, RunId, RunTime, Timestamp};

use super::account::Session;
use super::drawing::HistoryChart;
use super::league::MapPanel;
use super::page::{Given, Page, render};
use super::uploads::About;
use super::view::{self, NameView};
use crate::http::App;
use crate::http::extract::{Path, Query};
use crate::records::boards::{self, BoardQuery};
use crate::records::{Paging, catalog, maps};

#[derive(Template)]
#[template(path = "map.html")]
struct MapPage {
    board: Board,
    extras: BTreeMap<RunId, Extras>,
    detail: MapDetail,
    state: MapState,
    about: Option<About>,
    chart: Option<HistoryChart>,
    league: MapPanel,
    /// Of the whole board, whatever the filter leaves out.
    record: Option<RunTime>,
    command_clock_only: bool,
    /// The player whose row the address asks for.
    sought: Option<PlayerName>,
    paging: Paging,
    /// What addresses in a link preview start with.
    site: String,
}

impl MapPage {
    /// This board's URL, ready for one more value.
    fn here(&self) -> String {
        let edition = Edition::chosen(self.board.other_version.map(|version| version.to_string()), None);
        let shown = BoardKey { map: self.board.map.clone(), edition, command_clock: self.command_clock_only };
        format!("{}?{}{}", view::map_url(&self.board.map), shown.query(), self.paging.query())
    }

    /// The page's rows, and the visitor's own if it is on another page.
    fn rows(&self) -> Vec<&BoardRow> {
        let mut rows: Vec<_> = self.board.page.rows.iter().chain(&self.board.own).collect();
        rows.sort_by_key(|row| row.rank);
        rows.dedup_by_key(|row| row.rank);
        rows
    }

    fn description(&self) -> String {
        let record = self.detail.history.last().map(|row| format!("The record is {} s, by {}.", row.time, row.player));
        record.unwrap_or_else(|| "Nobody has finished it yet.".into())
    }

    fn missing_player(&self) -> Option<PlayerName> {
        self.sought.filter(|_| self.board.own.is_none())
    }

    fn is_own(&self, row: &BoardRow) -> bool {
        self.board.own.as_ref().is_some_and(|own| own.run == row.run)
    }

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

pub async fn page(
    State(app): State<App>,
    session: Option<Session>,
    name: Given<Path<MapName>>,
    query: Given<Query<BoardQuery>>,
    paging: Given<Query<Paging>>,
) -> Page {
    let (name, query, paging) = (name?.0, query?.0, paging?.0);
    let (key, sought, site) = (query.key(name), query.player, view::site(&app));
    let page = app.read(move |tx| {
        let map = maps::require(tx, &key.map)?;
        let own =
            sought.map_or(Ok(None), |_| boards::board(tx, &key, sought, Paging::first(1)).map(|board| board.own))?;
        let about = About::of(tx, &key.map, session.as_ref().is_some_and(|session| session.is_moderator))?;
        let viewer = sought.or(session.as_ref().map(|session| session.account.name));
        let board = boards::board(tx, &key, viewer, paging.around(own.map(|row| row.rank)))?;
        let api::BoardWithExtras { board, extras } = boards::with_extras(tx, board)?;
        let (detail, id) = (catalog::detail(tx, &key.map)?, maps::require_board(tx, &map, &key.edition)?);
        Ok(MapPage {
            chart: HistoryChart::of(&detail.history, Timestamp::now().ms()),
            record: boards::record(tx, id)?,
            league: MapPanel::of(tx, &key.map, session.as_ref())?,
            state: map.state,
            about,
            command_clock_only: key.command_clock,
            board,
            extras,
            detail,
            sought,
            site,
            paging,
        })
    });
    render(&page.await?)
}
