//! The game thread's part in following the library: passing on orders and reports.

use jump_mapfile::Installer;
use jump_runs::MapName;

use super::keeper::{self, Report, Scope, Task};
use super::{Library, order};
use crate::command::Caller;
use crate::game::Game;
use crate::maps::{self, OnFetched, Supply};
use crate::server::CvarDeclaration;
use crate::uplink::{link, reason};

pub(super) const MAPS: CvarDeclaration = CvarDeclaration::new(
    "jump_global_maps",
    "0",
    "1 follows the global service's map library: its list, and all of its maps. 2 fetches a map only when it is chosen",
);

#[derive(Default)]
pub(super) struct Following {
    here: usize,
    offered: usize,
    to_fetch: usize,
    last_fault: Option<String>,
    /// Whether players know that the present map has a new version.
    has_told: bool,
}

pub(in crate::uplink) fn is_following(game: &Game) -> bool {
    scope(game).is_some()
}

/// Finishes what a killed server began, and takes up the list as it was last seen.
pub(super) fn start(game: &mut Game) {
    for (map, outcome) in Installer::new(&game.place.jump_dir).finish_pending(&game.place.game_dirs) {
        _ = outcome.inspect_err(|error| log::error!("{map} from the map library cannot be installed: {error}"));
    }
    if is_following(game) {
        *game.states.get_mut() = Supply::of(keeper::last_offers(&game.place));
    }
}

pub(super) fn map_loaded(game: &mut Game) {
    game.states.get_mut::<Library>().following.has_told = false;
    if game.states.get::<Library>().keeper.is_none() {
        maps::set_fetch(game, None);
    }
    order(game, Task::LookAgain);
}

/// After each poll. There is no revision during an outage.
pub(super) fn follow(game: &mut Game, revision: Option<u64>) {
    let scope = scope(game);
    order(game, Task::Follow { scope, revision });
    maps::set_fetch(game, scope.and(revision).map(|_| fetch as maps::Fetch));
    if scope.is_none() {
        maps::set_offers(game, Vec::new());
    }
}

pub(super) fn hear_reports(game: &mut Game) {
    while let Some(report) = game.states.get::<Library>().keeper.as_ref().and_then(keeper::Keeper::report) {
        let is_wanted = is_following(game);
        let present = game.level.name.clone();
        let following = &mut game.states.get_mut::<Library>().following;
        match report {
            Report::Offers(offers) if is_wanted => {
                let offered = || offers.iter().filter(|offer| offer.is_in_list());
                (following.offered, following.here) =
                    (offered().count(), offered().filter(|offer| offer.is_here).count());
                maps::set_offers(game, offers);
            }
            Report::Offers(_) => {}
            Report::Backlog { maps, fault } => (following.to_fetch, following.last_fault) = (maps, fault),
            Report::InPlay(map) => {
                if map.same_map(&present) && !std::mem::replace(&mut following.has_told, true) {
                    game.announce(format!("The new version of {map} is installed once the server has left the map."));
                }
            }
        }
    }
}

pub(super) fn status(game: &Game) -> Option<String> {
    let Following { here, offered, to_fetch, last_fault, .. } = &game.states.get::<Library>().following;
    let fault = last_fault.as_ref().map(|fault| format!("; {}", reason(fault))).unwrap_or_default();
    is_following(game).then(|| format!("map library: {here} of {offered} maps here, {to_fetch} to install{fault}"))
}

fn scope(game: &Game) -> Option<Scope> {
    match MAPS.number(&game.engine) {
        0.0 => None,
        2.0 => Some(Scope::Chosen),
        _ => Some(Scope::All),
    }
}

fn fetch(game: &mut Game, caller: Option<Caller>, map: MapName, then: OnFetched) {
    let (sender, answer) = crossbeam_channel::bounded(1);
    order(game, Task::Fetch(map, sender));
    link::when_answered(game, caller, answer, move |game, answer| {
        hear_reports(game);
        then(game, answer.map_err(reason).and_then(|outcome| outcome.map_err(reason)));
    });
}
