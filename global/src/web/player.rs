//! A player's page.

use askama::Template;
use axum::extract::State;
use jump_league::medals::{Suggest, Suggestion};
use jump_runs::api::{self, BoardRow, MapSummary, Profile};
use jump_runs::{Digest, PlayerName};
use serde::Deserialize;

use super::league::PlayerPanel;
use super::page::{Given, Page, render};
use super::view::{self, NameView};
use crate::http::App;
use crate::http::extract::Query;
use crate::records::{Paging, boards, catalog, rankings};
use crate::{league, players};

#[derive(Deserialize)]
pub struct PlayerQuery {
    name: PlayerName,
    /// Lists the maps left in place of the bests.
    left: Option<String>,
    /// Lists the bests that earn no points.
    other: Option<String>,
    /// Suggests maps.
    next: Option<String>,
}

#[derive(Template)]
#[template(path = "player.html")]
struct PlayerPage {
    profile: Profile,
    /// Left out beside the suggestions, which cost as much as a page may.
    league: Option<PlayerPanel>,
    list: List,
    has_other_bests: bool,
    paging: Paging,
}

enum List {
    Bests,
    Left(api::Page<MapSummary>),
    Next(Vec<Suggestion>),
    Other(api::Page<(BoardRow, Option<Digest>)>),
}

impl PlayerPage {
    /// What a row of a scoring board has for a version.
    const SCORING: &Option<Digest> = &None;

    /// Each scoring place, how often it is held, and the height of its bar in percent.
    fn bars(&self) -> Vec<(usize, u32, u32)> {
        let places = self.profile.totals.standing.places;
        let most = places.into_iter().max().unwrap_or(0).max(1);
        (1..).zip(places).map(|(place, count)| (place, count, (100 * count / most).max(2))).collect()
    }
}

pub async fn page(State(app): State<App>, query: Given<Query<PlayerQuery>>, paging: Given<Query<Paging>>) -> Page {
    let (query, paging) = (query?.0, paging?.0);
    let page = app.read(move |tx| {
        let player = players::require(tx, query.name)?;
        let list = match (query.left, query.other) {
            (Some(_), _) => List::Left(catalog::list(tx, "", Some(player), paging)?),
            (_, Some(_)) => List::Other(boards::other_bests_of(tx, player, paging)?),
            _ if query.next.is_some() => {
                List::Next(players::name(tx, player).and_then(|player| league::ask(tx, Suggest { player }))?)
            }
            _ => List::Bests,
        };
        let profile =
            rankings::profile(tx, query.name, if let List::Bests = list { paging } else { Paging::first(1) })?;
        Ok(PlayerPage {
            league: (!matches!(list, List::Next(_))).then(|| PlayerPanel::of(tx, profile.totals.player)).transpose()?,
            profile,
            list,
            has_other_bests: boards::count_other_bests(tx, player)? > 0,
            paging,
        })
    });
    render(&page.await?)
}
