//! Recording runs, and watching them.

mod choice;
mod library;
mod record;
mod watch;

pub use choice::Choice;
use jump_sql::replays::Discard;
pub use library::{Download, GlobalSource, Library, OnDownload, adopt, fetch, load_run, title};
pub use record::{
    Opening, Order, Outside, Recorder, Sequel, StoreOrder, Witness, begin_again, belongings, can_resume, latest_sample,
    note, note_catch_up, note_move, note_notice, note_order, record_whole, sample_of, setup_of, turn,
};
pub use watch::{Viewer, watch, watching};

use crate::game::Game;

crate::game::states! {
    OnGame is GameStates.replay {
        has_start_line: record::HasStartLine => Map,
        shelf: library::Shelf => Forever,
        loading: library::Loading => Forever,
        global_source: Option<GlobalSource> => Forever,
        fastest: library::Fastest => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.replay {
        tape: record::Tape => Forever,
        turns: record::Turns => Attempt,
        known_client: record::KnownClient => Forever,
        watching: watch::Watching => Attempt,
    }
}

/// Freeing more samples than this would take a noticeable part of a frame.
const SAMPLES_FREED_AT_ONCE: usize = 50_000;

/// Drops something that holds a path of this length, on a worker if it is long.
fn discard(game: &Game, samples: usize, value: impl Send + 'static) {
    if samples > SAMPLES_FREED_AT_ONCE {
        drop(game.storage.ask(Discard(value)));
    }
}
