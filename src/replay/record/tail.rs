//! Hands storage a whole replay, once the second after its finish has been recorded.

use std::sync::Arc;

use arrayvec::ArrayVec;
use jump_runs::replay::Replay;
use jump_sql::replays::AppendTail;

use super::recording::Tracks;
use crate::game::Game;
use crate::replay::{SAMPLES_FREED_AT_ONCE, library};

/// The tracks of stored replays, so that a restart after a finish neither copies nor allocates its own.
#[derive(Default)]
pub struct SpareTracks(ArrayVec<Tracks, 3>);

impl SpareTracks {
    pub(super) fn take(&mut self) -> Tracks {
        self.0.pop().unwrap_or_default()
    }
}

pub(super) fn store(game: &mut Game, replay: Replay) {
    let (run, replay) = (replay.header.run.id, Arc::new(replay));
    // A long one is left for the worker to free.
    let kept = (replay.path.len() <= SAMPLES_FREED_AT_ONCE).then(|| Arc::clone(&replay));
    game.ask_unhurried(AppendTail(replay), move |game, outcome| {
        match outcome {
            Ok(()) => library::outdate(game, run),
            Err(error) => log::warn!("run {run} is stored without the second after its finish: {error}"),
        }
        if let Some(replay) = kept.and_then(Arc::into_inner) {
            _ = game.states.get_mut::<SpareTracks>().0.try_push(Tracks::salvaged_from(replay));
        }
    });
}
