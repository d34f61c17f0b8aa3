//! The map list, and which version of each map scores.

use askama::Template;
use jump_runs::MapName;
use jump_runs::api::{self, MapState, MapVersion};

use super::Frame;
use super::offer::Offer;
use crate::db::Tx;
use crate::error::Result;
use crate::moderation::Action;
use crate::records::maps::Map;
use crate::records::{boards, catalog, editions, listing};
use crate::web::page::{Page, render};
use crate::web::view::{self, NameView};

const STATES: [MapState; 4] = [MapState::Listed, MapState::Test, MapState::Retired, MapState::Unlisted];

#[derive(Template)]
#[template(path = "moderation/maps.html")]
struct Maps<'a> {
    frame: &'a Frame,
    is_closed: bool,
    /// Opens the list, or closes it.
    switch: Offer,
    maps: api::Page<Row>,
}

struct Row {
    map: Map,
    players: u32,
    /// The other states, each with its button's label.
    moves: Vec<(&'static str, Offer)>,
    /// Each with the offer to make it score.
    versions: Vec<(MapVersion, Offer)>,
    new_board: Offer,
    old_board: Option<Offer>,
    /// To set its tier, its medals, and a day for it.
    league: [Offer; 3],
}

pub fn draw(tx: &mut Tx, frame: &Frame) -> Page {
    let (is_closed, paging) = (listing::is_closed(tx)?, frame.paging());
    let state = STATES.into_iter().find(|state| state.as_str() == frame.query.text("state"));
    let found = listing::search(tx, frame.query.text("find"), state, paging)?;
    let rows = found.rows.into_iter().map(|map| row(tx, map)).collect::<Result<_>>()?;
    let switch = Offer::of(tx, if is_closed { &Action::OpenList } else { &Action::CloseList })?;
    render(&Maps { frame, is_closed, switch, maps: paging.of(found.total, rows) })
}

fn row(tx: &mut Tx, map: Map) -> Result<Row> {
    let name = || -> MapName { map.name.clone() };
    let mut moves = Vec::new();
    for (state, label, action) in [
        (MapState::Listed, "List", Action::List { map: name() }),
        (MapState::Test, "Test", Action::Test { map: name() }),
        (MapState::Retired, "Retire", Action::Retire { map: name() }),
    ] {
        if state != map.state {
            moves.push((label, Offer::of(tx, &action)?));
        }
    }
    let mut versions = Vec::new();
    // An old board has a made-up version, without a BSP.
    for version in
        catalog::detail(tx, &map.name)?.versions.into_iter().filter(|version| version.fingerprint.bsp.is_some())
    {
        let offer = Offer::of(tx, &Action::Canonical { map: name(), version: version.id.short() })?;
        versions.push((version, offer));
    }
    let new_board = Offer::of(tx, &Action::NewBoard { map: name() })?;
    let old_board =
        editions::has_old_board(tx, &map)?.then(|| Offer::of(tx, &Action::OldBoard { map: name() })).transpose()?;

    let league = [
        Offer::of(tx, &Action::Tier { map: name(), tier: None })?,
        Offer::of(tx, &Action::Medals { map: name(), times: Vec::new() })?,
        Offer::of(tx, &Action::Daily { map: name(), day: None })?,
    ];
    Ok(Row { players: boards::size(tx, map.scoring_board())?, moves, versions, new_board, old_board, league, map })
}
