//! What can be voted on, and what happens when it passes.

use std::fmt;

use jump_runs::MapName;

use crate::admin::{self, Subject};
use crate::game::Game;
use crate::maps;
use crate::server::NextMaps;

/// The question of a vote.
#[derive(Clone, Debug)]
pub enum Motion {
    Map(MapName),
    Nominate(MapName),
    Redraw,
    Time(i32),
    Boot(Subject),
    Silence(Subject),
    /// It only counts opinions.
    Poll(String),
}

impl Motion {
    pub(super) fn carry_out(self, game: &mut Game) {
        match self {
            Self::Map(map) => maps::change_to(game, map),
            Self::Nominate(map) => {
                game.states.get_mut::<NextMaps>().nominate(map);
                announce_next_maps(game);
            }
            Self::Redraw => {
                maps::redraw_next_maps(game);
                announce_next_maps(game);
            }
            Self::Time(minutes) => maps::add_time(game, minutes),
            Self::Boot(subject) => admin::boot(game, subject, "the players voted you off"),
            Self::Silence(subject) => admin::silence(game, subject),
            Self::Poll(_) => {}
        }
    }
}

fn announce_next_maps(game: &mut Game) {
    game.announce(format!("Next maps: {}.", game.states.get::<NextMaps>()));
}

impl fmt::Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |minutes: &i32| if minutes.abs() == 1 { "" } else { "s" };
        match self {
            Self::Map(map) => write!(f, "change to {map}"),
            Self::Nominate(map) => write!(f, "nominate {map}"),
            Self::Redraw => write!(f, "draw other next maps"),
            Self::Time(minutes @ 0..) => write!(f, "add {minutes} minute{}", plural(minutes)),
            Self::Time(minutes) => write!(f, "take off {} minute{}", -minutes, plural(minutes)),
            Self::Boot(subject) => write!(f, "boot {}", subject.name.to_text()),
            Self::Silence(subject) => write!(f, "silence {}", subject.name.to_text()),
            Self::Poll(question) => f.write_str(question),
        }
    }
}
