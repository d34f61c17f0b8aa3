//! Ways to practise a map. None of them reaches a ranked run: see `docs/practice.md`.

mod flight;
mod hook;
mod kill_guard;
mod named;
mod rewind;
mod snapshot;
mod stored;
mod stores;
mod takeover;
mod within_run;

pub use flight::{Flight, set_down};
pub use hook::{Hook, let_go_of_hook};
use jump_ffi::Slot;
use jump_runs::Team;
pub use kill_guard::KillGuard;
pub use named::NamedStores;
pub use rewind::Rewind;
pub use snapshot::Snapshot;
pub use stores::Stores;
pub use takeover::Takeover;
pub use within_run::obey_within_run;

use crate::command::Outcome;
use crate::game::Game;

crate::game::states! {
    OnPlayer is PlayerStates.practice {
        out: hook::Out => Attempt,
        drawn: hook::Drawn => Map,
        asked: kill_guard::Asked => Attempt,
        shelf: named::Shelf => Map,
        past: rewind::Past => Map,
        recent: stores::Recent => Map,
        within_run: within_run::WithinRun => Attempt,
        destination: stores::Destination => Map,
        knows_the_way: stores::KnowsTheWay => Map,
        marker: stores::Marker => Map,
    }
}

fn require_easy(game: &Game, slot: Slot, command: &str) -> Outcome {
    match game.players[slot].team {
        Some(Team::Easy) => Ok(()),
        _ => Err(format!("\"{command}\" is for practice: join \"team easy\" first.").into()),
    }
}

fn require_team(game: &Game, slot: Slot) -> Outcome {
    game.players[slot].team.map(drop).ok_or("Join a team first: \"team easy\" or \"team hard\".".into())
}
