//! Maps from a library: they join the server's own list, and one that is lacking is fetched when it is wanted.

use std::collections::{HashMap, HashSet};

use jump_runs::MapName;
use jump_runs::api::MapState;

use super::list;
use crate::command::Caller;
use crate::game::Game;

/// Is told whether a map has arrived, or why not.
pub type OnFetched = Box<dyn FnOnce(&mut Game, Result<(), String>)>;
pub type Fetch = fn(&mut Game, Option<Caller>, MapName, OnFetched);

/// What the library has. Empty on a server that follows none.
#[derive(Default)]
pub struct Supply {
    offers: Vec<Offer>,
    /// Unset during an outage.
    fetch: Option<Fetch>,
}

/// One of the library's maps.
#[derive(Clone, PartialEq, Eq)]
pub struct Offer {
    pub map: MapName,
    pub state: MapState,
    pub is_here: bool,
    /// Whether the library has its files.
    pub can_be_fetched: bool,
}

impl Offer {
    /// Whether it is in the map list of a server that follows the library.
    pub fn is_in_list(&self) -> bool {
        matches!(self.state, MapState::Listed | MapState::Test) && (self.is_here || self.can_be_fetched)
    }
}

/// The maps that players may choose, and those of them that score.
pub(super) struct Merged {
    pub offered: Vec<MapName>,
    pub scoring: Vec<MapName>,
}

/// Replaces what the library has.
pub fn set_offers(game: &mut Game, offers: Vec<Offer>) {
    if game.states.get::<Supply>().offers != offers {
        game.states.get_mut::<Supply>().offers = offers;
        list::merge_again(game);
    }
}

/// Without a way to fetch maps, only those that are here are offered.
pub fn set_fetch(game: &mut Game, fetch: Option<Fetch>) {
    if std::mem::replace(&mut game.states.get_mut::<Supply>().fetch, fetch).is_some() != fetch.is_some() {
        list::merge_again(game);
    }
}

impl Supply {
    /// For a start before the first map.
    pub fn of(offers: Vec<Offer>) -> Self {
        Self { offers, fetch: None }
    }

    /// Whether the library puts a map in the list, so that no admin here can take it out.
    pub fn lists(&self, map: &MapName) -> bool {
        self.offer(map).is_some_and(Offer::is_in_list)
    }

    /// Whether the library takes a map out of the list, so that no admin here can add it.
    pub fn retires(&self, map: &MapName) -> bool {
        self.offer(map).is_some_and(|offer| offer.state == MapState::Retired)
    }

    /// Whether the library has a map's files, even if it cannot be reached just now.
    pub(super) fn has(&self, map: &MapName) -> bool {
        self.offer(map).is_some_and(|offer| offer.can_be_fetched)
    }

    pub(super) fn fetch(&self) -> Option<Fetch> {
        self.fetch
    }

    /// The server's own maps keep their places, and the library's others follow.
    pub(super) fn merged_with(&self, own: &[MapName]) -> Merged {
        let offers: HashMap<String, &Offer> = self.offers.iter().map(|offer| (offer.map.key(), offer)).collect();
        let mut seen = HashSet::new();
        let listed = self.offers.iter().filter(|offer| offer.is_in_list()).map(|offer| &offer.map);
        let mut merged = Merged { offered: Vec::new(), scoring: Vec::new() };
        for map in own.iter().chain(listed).filter(|map| seen.insert(map.key())) {
            let offer = offers.get(&map.key());
            let state = offer.map_or(MapState::Listed, |offer| offer.state);
            if state != MapState::Retired && offer.is_none_or(|offer| offer.is_here || self.fetch.is_some()) {
                merged.offered.push(map.clone());
            }
            if !matches!(state, MapState::Retired | MapState::Test) {
                merged.scoring.push(map.clone());
            }
        }
        if merged.offered.is_empty() {
            merged.offered = own.to_vec();
        }
        merged
    }

    fn offer(&self, map: &MapName) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.map.same_map(map))
    }
}
