//! One command: the timer, then the engine's `Pmove`, then whatever the player touched.

use jump_ffi::{Channel, Contents, MoveKind, MoveResult, Slot, Sound, UserCmd, units};

use super::{Body, Mode};
use crate::game::Game;
use crate::{each_feature, run};

/// `Pmove` takes an upward speed from this on as a jump.
const JUMP_THRESHOLD: i16 = 10;
pub(super) const JUMP_SOUND: &str = "*jump1.wav";

/// How a command is about to be run.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub command: UserCmd,
    pub kind: MoveKind,
    pub gravity: f32,
}

/// What a command did.
#[derive(Clone, Debug)]
pub struct Moved {
    /// As the client sent it.
    pub command: UserCmd,
    /// The body as `Pmove` got it.
    pub before: Body,
    pub result: MoveResult,
}

impl Moved {
    /// Whether the player jumped off the ground.
    pub fn jumped(&self) -> bool {
        let left_ground = self.before.ground.is_some() && self.result.ground.is_none();
        left_ground && self.command.up >= JUMP_THRESHOLD && self.result.water_level == 0
    }
}

/// Runs one of a player's commands.
pub fn think(game: &mut Game, slot: Slot, command: UserCmd) {
    if !game.players[slot].is_present() {
        return;
    }
    if !game.players[slot].output.heard_from() {
        game.prefetch_player(slot);
    }
    let player = &mut game.players[slot];
    player.frame_rate.count(command.msec);
    let previous = std::mem::replace(&mut player.input, command);
    let mut is_intercepted = false;
    each_feature(|feature| is_intercepted = is_intercepted || feature.intercept(game, slot, &command, &previous));
    if is_intercepted {
        return;
    }

    run::count(game, slot, &command);
    let kind = match game.players[slot].body.mode {
        Mode::Walking => MoveKind::NORMAL,
        Mode::Flying => MoveKind::SPECTATOR,
        Mode::Dead => MoveKind::DEAD,
    };
    let mut step = Step { command, kind, gravity: game.level.msets().gravity as f32 };
    each_feature(|feature| feature.before_move(game, slot, &mut step));
    let moved = Moved { command, before: game.players[slot].body, result: move_body(game, slot, step) };
    if moved.jumped() {
        let sound = Sound::new(game.engine.sound(JUMP_SOUND), Channel::Voice);
        crate::spectate::play_from_player(game, slot, sound);
    }
    each_feature(|feature| feature.after_move(game, slot, &moved));
    run::conclude(game, slot);
}

fn move_body(game: &mut Game, slot: Slot, step: Step) -> MoveResult {
    let body = &mut game.players[slot].body;
    (body.movement.kind, body.movement.gravity) = (step.kind, units::wrap_to_i16(step.gravity));
    let state = body.move_state();
    let mask = if body.mode == Mode::Dead { Contents::MASK_DEAD_SOLID } else { Contents::MASK_PLAYER_SOLID };
    let result = game.engine.move_player(slot, state, step.command, state != body.last_result, mask);
    *body = Body {
        mode: body.mode,
        origin: units::from_eighths(result.state.origin),
        velocity: units::from_eighths(result.state.velocity),
        view_angles: if body.mode == Mode::Dead { body.view_angles } else { result.view_angles },
        view_height: result.view_height,
        bounds: result.bounds,
        movement: result.state,
        last_result: result.state,
        ground: result.ground,
        liquid: result.liquid,
        water_level: result.water_level,
    };
    game.place_player(slot);
    result
}
