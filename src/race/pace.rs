//! Draws where a player's rival is.

use jump_ffi::{Beam, Message, Slot, TempEntity};
use jump_runs::replay::Playback;

use super::{BODY, head_start_ms, rival};
use crate::game::Game;
use crate::spectate::Figure;
use crate::{level, player, replay};

const FRAME_MS: f64 = level::FRAME.as_millis() as f64;
/// The beam trails its head by this many frames.
const SEGMENTS: u32 = 3;
/// A longer ping is a stall, not a distance to allow for.
const MAX_PING_MS: u32 = 500;

#[derive(Default)]
pub(super) struct Body {
    figure: Option<Figure>,
    /// The moment that it last showed.
    moment: f64,
}

/// Shows a player their rival, or the rival of the player whom they follow.
pub fn show(game: &mut Game, slot: Slot) {
    let subject = player::chased(&game.players[slot]).unwrap_or(slot);
    let raced = rival(&game.players[subject]).filter(|_| game.gsets().allow_race_spark).cloned();
    let Some((playback, clock)) = raced.zip(clock_on_screen(game, slot, subject)) else {
        return remove_body(game, slot);
    };
    let moment = |ms: f64| looped(&playback, ms + head_start_ms(&game.players[subject]));
    // A beam stands still for a frame, so it is right halfway through. An entity arrives at the frame's end.
    let (head, body) = (moment(clock + FRAME_MS / 2.0), moment(clock + FRAME_MS));
    draw_beam(game, slot, &playback, head);
    if game.engine.has_private_entities() && BODY.is_on(&game.players[slot]) {
        move_body(game, slot, &playback, body);
    } else {
        remove_body(game, slot);
    }
}

pub fn remove_body(game: &mut Game, slot: Slot) {
    if let Some(figure) = game.players[slot].states.get_mut::<Body>().figure.take() {
        figure.remove(game);
    }
}

/// How far the run on a player's screen has come when this frame reaches it; `None` without a run.
fn clock_on_screen(game: &Game, viewer: Slot, subject: Slot) -> Option<f64> {
    // A camera is blended from the last frame, and so is a frame behind.
    if let Some((_, moment)) = replay::watching(game, viewer) {
        return Some(moment - FRAME_MS);
    }
    let timer = &game.players[subject].timer;
    // Players predict their own moves, and are a round trip further on than the server knows.
    let ahead = if viewer == subject { game.engine.ping(viewer).min(MAX_PING_MS).into() } else { -FRAME_MS };
    timer.is_running().then(|| f64::from(timer.elapsed().ms()) + ahead)
}

/// After its finish the rival starts again.
fn looped(playback: &Playback, ms: f64) -> f64 {
    ms.max(0.0) % (playback.finish_moment().max(0.0) + FRAME_MS * f64::from(SEGMENTS))
}

fn draw_beam(game: &mut Game, slot: Slot, playback: &Playback, head: f64) {
    let moment = |segment: u32| (head - FRAME_MS * f64::from(segment)).min(playback.finish_moment()).max(0.0);
    for (earlier, later) in (0..SEGMENTS).map(|segment| (moment(segment + 1), moment(segment))) {
        if earlier < later && !playback.snaps_between(earlier, later) {
            let [from, to] = [earlier, later].map(|ms| playback.pose_at(ms).origin.into());
            game.engine.unicast(slot, Message::Effect(TempEntity::Beam { kind: Beam::BfgLaser, from, to }));
        }
    }
}

fn move_body(game: &mut Game, slot: Slot, playback: &Playback, moment: f64) {
    let Body { figure, moment: before } = std::mem::take(game.players[slot].states.get_mut());
    let snap = figure.is_none() || moment < before - FRAME_MS || playback.snaps_between(before, moment);
    let figure = figure.or_else(|| Figure::for_one(game, slot));
    if let Some(figure) = &figure {
        figure.pose(game, &playback.pose_at(moment), moment, snap);
    }
    *game.players[slot].states.get_mut() = Body { figure, moment };
}
