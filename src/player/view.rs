//! What a player sees through their own eyes, and how others see them. Nothing here moves anyone.

use glam::Vec3;
use jump_ffi::{Contents, MoveKind, PlayerState, Slot, ViewFlags, units};

use super::{Body, Mode, animation};
use crate::game::Game;

/// Sets the whole view afresh, so whatever a feature changed in the last frame is gone unless it does so again.
pub(crate) fn update_view(game: &mut Game, slot: Slot) {
    super::turn_to(game, slot);
    let player = &game.players[slot];
    let (body, fov) = (player.body, player.userinfo.fov);
    let mut movement = body.move_state();
    // The client has to predict a new mode before its next command has been run in it.
    movement.kind = match body.mode {
        _ if movement.kind == MoveKind::FREEZE || player.is_held() => MoveKind::FREEZE,
        Mode::Walking => MoveKind::NORMAL,
        Mode::Flying => MoveKind::SPECTATOR,
        Mode::Dead => MoveKind::DEAD,
    };
    let around_eyes = if body.water_level >= 2 { game.engine.contents(body.eyes()) } else { Contents::empty() };
    *game.engine.player_state_mut(slot) = PlayerState {
        movement,
        view_angles: body.view_angles,
        view_offset: units::clamp_to_quarters(Vec3::Z * body.view_height),
        fov,
        blend: tint(around_eyes),
        view_flags: if around_eyes.intersects(Contents::MASK_WATER) {
            ViewFlags::UNDERWATER
        } else {
            ViewFlags::empty()
        },
        ..PlayerState::default()
    };
    game.engine.set_eyes(slot, slot);
    game.engine.body_mut(slot).angles = model_angles(&body);
    animation::advance(game, slot);
}

/// Red, green, blue and opacity, as in the original's `SV_CalcBlend`.
fn tint(liquid: Contents) -> [f32; 4] {
    let tints = [
        (Contents::LAVA, [1.0, 0.3, 0.0, 0.6]),
        (Contents::SLIME, [0.0, 0.1, 0.05, 0.6]),
        (Contents::WATER, [0.5, 0.3, 0.2, 0.4]),
    ];
    tints.into_iter().find(|&(kind, _)| liquid.contains(kind)).map_or([0.0; 4], |(_, tint)| tint)
}

/// The model follows a third of the pitch, and leans into a sidestep, as in `ClientEndServerFrame`.
fn model_angles(body: &Body) -> Vec3 {
    const FULL_LEAN_DEGREES: f32 = 8.0;
    const FULL_LEAN_SPEED: f32 = 200.0;
    let Vec3 { x: pitch, y: yaw, .. } = body.view_angles;
    if body.mode == Mode::Dead {
        return Vec3::new(0.0, yaw, 0.0);
    }
    let (sin, cos) = yaw.to_radians().sin_cos();
    let sideways = body.velocity.dot(Vec3::new(sin, -cos, 0.0));
    Vec3::new(pitch / 3.0, yaw, (sideways / FULL_LEAN_SPEED).clamp(-1.0, 1.0) * FULL_LEAN_DEGREES)
}
