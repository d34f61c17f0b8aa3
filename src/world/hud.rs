//! Health, checkpoints and laps on the HUD, and what falls, power-ups and death do to the view.

use glam::Vec3;
use jump_ffi::{EntityEvent, Slot};
use jump_hud::{BarFull, Line, Topic};

use super::Condition;
use crate::display::{Bar, Modes, Text, View, Widget};
use crate::game::Game;
use crate::player::Mode;

pub(super) const WIDGETS: &[Widget] = &[
    Widget { name: "health", help: "Health, while it is not the full amount", modes: Modes::PLAYING, draw: health },
    Widget { name: "checkpoints", help: "Checkpoints held", modes: Modes::PLAYING, draw: checkpoints },
    Widget { name: "laps", help: "Laps done", modes: Modes::PLAYING, draw: laps },
];

fn health(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.health(|game, view| Some(view.health.into()).filter(|&health| health != game.level.msets().health).unwrap_or(0))
}

fn checkpoints(game: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let write = |game: &Game, view: &View, line: &mut Line| {
        let held = game.players[view.subject].states.get::<Condition>().gains.checkpoints();
        line.labelled("Chkpts", format_args!("{held}/{}", game.level.msets().checkpoint_total));
    };
    if game.level.msets().checkpoint_total > 0 {
        bar.say(Topic::Checkpoints, Text::Free(write));
    }
    Ok(())
}

fn laps(game: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let write = |game: &Game, view: &View, line: &mut Line| {
        let done = game.players[view.subject].states.get::<Condition>().gains.laps;
        line.labelled("Laps", format_args!("{done}/{}", game.level.msets().lap_total));
    };
    if game.level.msets().lap_total > 0 {
        bar.say(Topic::Laps, Text::Free(write));
    }
    Ok(())
}

/// How a hard landing bows the view.
#[derive(Default)]
pub(super) struct Jolt {
    degrees: f32,
    frames_left: u8,
}

const JOLT_FRAMES: u8 = 3;

pub(super) fn show_landing(game: &mut Game, slot: Slot, force: f32) {
    let event = match force {
        ..15.0 => EntityEvent::FOOTSTEP,
        ..=30.0 => EntityEvent::FALL_SHORT,
        ..55.0 => EntityEvent::FALL,
        _ => EntityEvent::FALL_FAR,
    };
    if event != EntityEvent::FOOTSTEP {
        *game.players[slot].states.get_mut() = Jolt { degrees: (force / 2.0).min(40.0), frames_left: JOLT_FRAMES };
    }
    let mut body = game.engine.body_mut(slot);
    if body.event == EntityEvent::NONE {
        body.event = event;
    }
}

pub(super) fn tilt_view(game: &mut Game, slot: Slot) {
    let (player, state) = (&mut game.players[slot], game.engine.player_state_mut(slot));
    let jolt = player.states.get_mut::<Jolt>();
    let degrees = jolt.degrees * f32::from(jolt.frames_left) / f32::from(JOLT_FRAMES);
    jolt.frames_left = jolt.frames_left.saturating_sub(1);
    state.kick_angles.x += degrees.min(31.0);
    state.view_offset.z -= 0.4 * degrees;
    state.blend = player.states.get::<Condition>().powers.tint().unwrap_or(state.blend);
    if player.body.mode == Mode::Dead {
        state.view_angles = Vec3::new(-15.0, player.body.view_angles.y, 40.0);
    }
}
