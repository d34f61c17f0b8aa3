//! The map list with its tiers, ratings and tags, and a map's medals.

use askama::Template;
use axum::extract::State;
use axum::response::Redirect;
use jump_league::medals::{FindMaps, GetMap, MapBrief, MapCard, MapOrder, Opinion, Suggest, Suggestion};
use jump_runs::api::{self, BoardRow};
use jump_runs::league::{Medal, Tag, Tier};
use jump_runs::{Digest, MapName};

use crate::db::Tx;
use crate::error::Result;
use crate::http::App;
use crate::http::extract::Path;
use crate::library::catalog;
use crate::records::{Paging, boards, maps};
use crate::web::account::Session;
use crate::web::form::Fields;
use crate::web::page::{Given, Page, render};
use crate::web::view::{self, NameView};
use crate::{Error, league};

const SUGGESTED: usize = 3;

/// A label, where it leads, and whether that is this page.
type Link = (String, String, bool);

#[derive(Template)]
#[template(path = "league/maps.html")]
struct MapList {
    wish: FindMaps,
    maps: api::Page<MapBrief>,
    records: Vec<Option<BoardRow>>,
    suggestions: Vec<Suggestion>,
    in_test: Vec<MapName>,
}

fn url(wish: FindMaps) -> String {
    let query = serde_urlencoded::to_string(FindMaps { page: None, ..wish }).unwrap_or_default();
    format!("/maps?{query}{}", if query.is_empty() { "" } else { "&" })
}

impl MapList {
    fn here(&self) -> String {
        url(self.wish.clone())
    }

    fn orders(&self) -> [Link; 4] {
        [MapOrder::Name, MapOrder::Tier, MapOrder::Rating, MapOrder::Players].map(|order| {
            let is_current = self.wish.order.unwrap_or(MapOrder::Name) == order;
            (format!("{order:?}"), url(FindMaps { order: Some(order), ..self.wish.clone() }), is_current)
        })
    }

    /// One holds at a time, and choosing it again lifts it.
    fn filters(&self) -> Vec<Link> {
        let tiers = Tier::ALL.map(|tier| (format!("Tier {tier}"), (Some(tier), None)));
        let filters = tiers.into_iter().chain(Tag::all().map(|tag| (tag.to_string(), (None, Some(tag)))));
        let link = |(label, filter)| {
            let is_current = filter == (self.wish.tier, self.wish.tag);
            let (tier, tag) = if is_current { (None, None) } else { filter };
            (label, url(FindMaps { tier, tag, ..self.wish.clone() }), is_current)
        };
        filters.map(link).collect()
    }
}

pub async fn list(app: App, session: Option<Session>, wish: FindMaps) -> Page {
    let page = app.read(move |tx| {
        let maps = league::ask(tx, wish.clone())?;
        let record = |brief: &MapBrief| {
            let board = maps::require(tx, &brief.map)?.scoring_board();
            Ok(boards::rows(tx, board, Paging::first(1))?.pop())
        };
        let records = maps.rows.iter().map(record).collect::<Result<_>>()?;
        let suggestions =
            session.map(|session| league::ask(tx, Suggest { player: session.account.name })).transpose()?;
        let suggestions = suggestions.into_iter().flatten().take(SUGGESTED).collect();
        let in_test = if maps.page == 1 { catalog::newest_in_test(tx)? } else { Vec::new() };
        Ok(MapList { wish, maps, records, suggestions, in_test })
    });
    render(&page.await?)
}

/// The card beside a map's board.
#[derive(Template)]
#[template(path = "league/map_panel.html")]
pub struct MapPanel {
    card: MapCard,
    /// For the form of a visitor who may rate the map.
    proof: Option<Digest>,
}

impl MapPanel {
    pub fn of(tx: &mut Tx, map: &MapName, session: Option<&Session>) -> Result<Self> {
        let card = league::ask(tx, GetMap { map: map.clone(), player: session.map(|session| session.account.name) })?;
        Ok(Self { proof: session.filter(|_| card.own.time.is_some()).map(|session| session.proof), card })
    }

    fn medals(&self) -> Vec<Medal> {
        Medal::ALL.into_iter().rev().collect()
    }

    fn is_won(&self, medal: &Medal) -> bool {
        Some(*medal) <= self.card.own.medal
    }
}

pub async fn give_opinion(
    State(app): State<App>,
    session: Option<Session>,
    map: Given<Path<MapName>>,
    form: Fields,
) -> Page<Redirect> {
    let session = session.ok_or_else(|| Error::Denied("log in to rate a map".into()))?;
    session.check(&form)?;
    let (map, tags) = (map?.0, Tag::all().filter(|tag| !form.text(tag.as_str()).is_empty()).collect());
    let back = Redirect::to(&format!("{}#medals", view::map_url(&map)));
    let opinion =
        Opinion { map, player: session.account.name, stars: form.text("stars").parse().ok(), tags: Some(tags) };
    app.write(|tx| league::ask(tx, opinion)).await?;
    Ok(back)
}
