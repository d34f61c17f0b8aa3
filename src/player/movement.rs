//! One command: any tick that is due, the timer, then the engine's `Pmove`, then whatever the player touched.

use glam::Vec3;
use jump_ffi::{Channel, Contents, MoveKind, MoveState, Slot, Sound, Touched, UserCmd, units};

use super::{Mode, clock};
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
    /// What `Pmove` got, and what it gave.
    pub before: MoveState,
    pub after: MoveState,
    /// The body's, before it was rounded for `Pmove`.
    pub velocity_before: Vec3,
    /// Set if the last move had another.
    pub new_gravity: Option<i16>,
    pub touched: Touched,
}

/// Runs one of a player's commands.
pub fn think(game: &mut Game, slot: Slot, command: UserCmd) {
    if !game.players[slot].is_present() {
        return;
    }
    turn_to(game, slot);
    clock::run_due_ticks(game, slot);
    clock::note_arrival(game, slot, command.msec);
    let player = &mut game.players[slot];
    player.output.heard_from();
    player.frame_rate.count(command.msec);
    let previous = std::mem::replace(&mut player.input, command);
    each_feature(|feature| feature.input_arrived(game, slot, &command, &previous));
    let mut is_intercepted = false;
    each_feature(|feature| is_intercepted = is_intercepted || feature.intercept(game, slot, &command, &previous));
    if is_intercepted {
        return;
    }

    if game.players[slot].team.is_some() {
        game.players[slot].clock.count(command.msec);
    }
    run::count(game, slot, &command);
    let kind = match game.players[slot].body.mode {
        Mode::Walking => MoveKind::NORMAL,
        Mode::Flying => MoveKind::SPECTATOR,
        Mode::Dead => MoveKind::DEAD,
    };
    let mut step = Step { command, kind, gravity: game.level.msets().gravity as f32 };
    each_feature(|feature| feature.before_move(game, slot, &mut step));
    move_body(game, slot, command, step);
    run::save_finish(game, slot);
}

/// Has traces meet the map as this player has it, until another is turned to.
pub fn turn_to(game: &mut Game, slot: Slot) {
    each_feature(|feature| feature.turn_to(game, slot));
}

fn move_body(game: &mut Game, slot: Slot, command: UserCmd, step: Step) {
    let body = &mut game.players[slot].body;
    let gravity = units::wrap_to_i16(step.gravity);
    let before = MoveState { kind: step.kind, gravity, ..body.move_state() };
    let mut moved = Moved {
        command,
        before,
        after: before,
        velocity_before: body.velocity,
        new_gravity: (gravity != body.movement.gravity).then_some(gravity),
        touched: Touched::new(),
    };
    let mask = if body.mode == Mode::Dead { Contents::MASK_DEAD_SOLID } else { Contents::MASK_PLAYER_SOLID };
    let result =
        game.engine.move_player(slot, before, step.command, before != body.last_result, mask, &mut moved.touched);
    let left_ground = body.ground.is_some() && result.ground.is_none();
    moved.after = result.state;
    body.adopt(&result);
    game.place_player(slot);
    if left_ground && command.up >= JUMP_THRESHOLD && result.water_level == 0 {
        sound_jump(game, slot);
    }
    each_feature(|feature| feature.after_move(game, slot, &moved));
}

fn sound_jump(game: &mut Game, slot: Slot) {
    let sound = Sound::new(game.engine.sound(JUMP_SOUND), Channel::Voice);
    super::play_from_player(game, slot, sound);
}
