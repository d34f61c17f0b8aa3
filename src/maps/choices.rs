//! The maps that the end-of-map menu will offer.

use std::fmt;

use jump_runs::MapName;

use super::{Maps, is_offered};
use crate::command::{Args, Caller, Outcome};
use crate::game::Game;

/// Up to three maps.
#[derive(Default)]
pub struct NextMaps(pub Vec<MapName>);

impl NextMaps {
    /// How many are offered.
    pub const COUNT: usize = 3;

    /// Puts a map first, and the last one out.
    pub fn nominate(&mut self, map: MapName) {
        self.0.retain(|other| !other.same_map(&map));
        self.0.insert(0, map);
        self.0.truncate(Self::COUNT);
    }

    /// Up to so many maps that may come next, at random.
    pub fn random(game: &Game, count: usize) -> Vec<MapName> {
        let mut maps: Vec<&MapName> = game.states.get::<Maps>().all().iter().collect();
        fastrand::shuffle(&mut maps);
        maps.into_iter().filter(|map| is_offered(game, map)).take(count).cloned().collect()
    }

    /// After a change to the map list.
    pub(super) fn drop_unlisted(game: &mut Game) {
        let (next, list) = (&game.states.get::<Self>().0, game.states.get::<Maps>());
        if next.is_empty() || next.iter().any(|map| list.position(map.as_str()).is_none()) {
            Self::redraw(game);
        }
    }

    /// Replaces them with random ones.
    pub fn redraw(game: &mut Game) {
        game.states.get_mut::<Self>().0 = Self::random(game, Self::COUNT);
    }
}

impl fmt::Display for NextMaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.0.iter().map(MapName::as_str).collect();
        f.pad(&if names.is_empty() { "this one again".to_owned() } else { names.join(", ") })
    }
}

pub(super) fn show(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    game.reply(caller, format!("Next maps: {}.", game.states.get::<NextMaps>()));
    Ok(())
}
