//! The maps that the end-of-map menu will offer.

use jump_runs::MapName;

use super::{Maps, is_offered};
use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::server::NextMaps;

/// Up to so many maps that may come next, at random.
pub fn random_maps(game: &Game, count: usize) -> Vec<MapName> {
    let mut maps: Vec<&MapName> = game.states.get::<Maps>().all().iter().collect();
    fastrand::shuffle(&mut maps);
    maps.into_iter().filter(|map| is_offered(game, map)).take(count).cloned().collect()
}

/// After a change to the map list.
pub(super) fn drop_unlisted(game: &mut Game) {
    let (next, list) = (&game.states.get::<NextMaps>().0, game.states.get::<Maps>());
    if next.is_empty() || next.iter().any(|map| list.position(map.as_str()).is_none()) {
        redraw_next_maps(game);
    }
}

/// Replaces the next maps with random ones.
pub fn redraw_next_maps(game: &mut Game) {
    game.states.get_mut::<NextMaps>().0 = random_maps(game, NextMaps::COUNT);
}

pub(super) fn show(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    game.reply(caller, format!("Next maps: {}.", game.states.get::<NextMaps>()));
    Ok(())
}
