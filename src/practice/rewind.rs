//! Going back in time on Easy: `rewind` and `undo`.

use std::collections::VecDeque;

use glam::Vec3;
use jump_ffi::Slot;
use jump_runs::Team;

use super::{Snapshot, require_easy, stores};
use crate::command::{Args, Command, Outcome, Refusal};
use crate::game::{Feature, Game};
use crate::level::FRAME;
use crate::player::Mode;
use crate::world::Moment;

const MEMORY_SECONDS: f32 = 60.0;
const DEFAULT_SECONDS: f32 = 2.0;

/// The last minute of every Easy player.
pub struct Rewind;

#[derive(Default)]
pub(super) struct Past {
    /// One for each server frame in which the player was alive on Easy and not held, oldest first.
    frames: VecDeque<Snapshot>,
    /// Where they were before their last jump in place or time.
    undo: Option<Box<Snapshot>>,
}

impl Feature for Rewind {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["rewind"], "[seconds]", "Goes back up to a minute on Easy; 2 s by default", rewind),
                Command::player(&["undo"], "", "Takes back your last recall, rewind or goto on Easy", undo),
            ]
        }
    }

    /// In the frame's second half, when everything has moved.
    fn after_frame(&self, game: &mut Game, slot: Slot) {
        let Some(snapshot) = present(game, slot).filter(|_| !game.players[slot].is_held()) else { return };
        let frames = &mut game.players[slot].states.get_mut::<Past>().frames;
        let capacity = frames_in(MEMORY_SECONDS) + 1;
        frames.reserve_exact(capacity - frames.len());
        if frames.len() == capacity {
            frames.pop_front();
        }
        frames.push_back(snapshot);
    }
}

/// Lets `undo` bring a player back to what was their [`present`].
pub(super) fn allow_undo(game: &mut Game, slot: Slot, present: Option<Snapshot>) {
    game.players[slot].states.get_mut::<Past>().undo = present.map(Box::new);
}

/// A player and their world as they are now, if they are practising.
pub(super) fn present(game: &mut Game, slot: Slot) -> Option<Snapshot> {
    let player = &game.players[slot];
    let is_practising = player.team == Some(Team::Easy) && player.body.mode != Mode::Dead;
    is_practising.then(|| Snapshot { world: Moment::passing(game, slot), ..Snapshot::of(game, slot) })
}

fn frames_in(seconds: f32) -> usize {
    (seconds / FRAME.as_secs_f32()).round() as usize
}

fn rewind(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    require_easy(game, slot, "rewind")?;
    let seconds = args.optional::<f32>(0)?.unwrap_or(DEFAULT_SECONDS);
    if !(0.0..=MEMORY_SECONDS).contains(&seconds) {
        return Err(Refusal::Because(format!("You can rewind from 0 to {MEMORY_SECONDS} seconds.")));
    }
    let frames = &game.players[slot].states.get::<Past>().frames;
    let kept = frames.len().saturating_sub(frames_in(seconds)).max(1);
    let snapshot = frames.get(kept - 1).cloned().ok_or("There is nothing to rewind to yet.")?;
    let why = format!("You are {:.1} s back.", (FRAME * (frames.len() - kept) as u32).as_secs_f32());
    stores::return_to(game, slot, Snapshot { is_in_play: true, ..snapshot }, &why)?;
    // What follows that moment is forgotten, so that another rewind goes further back.
    game.players[slot].states.get_mut::<Past>().frames.truncate(kept);
    Ok(())
}

fn undo(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    require_easy(game, slot, "undo")?;
    let snapshot = *game.players[slot].states.get::<Past>().undo.clone().ok_or("There is nothing to undo.")?;
    let is_in_play = snapshot.body.velocity != Vec3::ZERO;
    stores::return_to(game, slot, Snapshot { is_in_play, ..snapshot }, "You are back where you were.")
}
