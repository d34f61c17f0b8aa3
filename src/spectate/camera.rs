//! Puts a spectator's view where somebody else is.

use glam::Vec3;
use jump_ffi::{Bounds, Contents, ModelIndex, MoveFlags, MoveKind, Slot, units};

use crate::game::Game;

const BEHIND_UNITS: f32 = 90.0;
const ABOVE_UNITS: f32 = 16.0;
/// Keeps walls outside the near plane.
const CAMERA_BOX: Bounds = Bounds::new(Vec3::splat(-6.0), Vec3::splat(6.0));
/// Every client snaps to a view that has moved further than this on an axis.
const ALWAYS_SNAPS_UNITS: f32 = 256.0;

/// Somebody's view in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub origin: Vec3,
    pub angles: Vec3,
    pub view_height: f32,
    pub gun: ModelIndex,
    pub gun_frame: i32,
    /// From behind their back, and not through their eyes.
    pub behind: bool,
    /// Not to be blended with the last frame's.
    pub snap: bool,
}

#[derive(Default)]
pub(super) struct LastFrame {
    behind: bool,
    /// Q2PRO's client snaps whenever this flag changes.
    teleport_bit: MoveFlags,
}

/// Shows a spectator this frame through a camera. Their body goes there too, to hear from and to fly on from.
pub fn look_through(game: &mut Game, slot: Slot, camera: Camera) {
    crate::player::turn_to(game, slot);
    let Camera { angles, behind, .. } = camera;
    let (origin, view_height) =
        if behind { (place_behind(game, &camera), 0.0) } else { (camera.origin, camera.view_height) };
    let player = &mut game.players[slot];
    let last = player.states.get_mut::<LastFrame>();
    let snap = camera.snap | (std::mem::replace(&mut last.behind, behind) != behind);
    if snap {
        last.teleport_bit.toggle(MoveFlags::TELEPORT_BIT);
    }

    // Other clients blend every short move, except one that they predict: so for one frame they are let to.
    let is_predicted = snap && (origin - player.body.origin).abs().max_element() <= ALWAYS_SNAPS_UNITS;
    let flags = last.teleport_bit | if is_predicted { MoveFlags::empty() } else { MoveFlags::NO_PREDICTION };
    // Only a view that can move has its angles predicted too, and held keys would move it.
    let keys_are_up = [player.input.forward, player.input.side, player.input.up] == [0; 3];
    let kind = if is_predicted && keys_are_up { MoveKind::SPECTATOR } else { MoveKind::FREEZE };

    (player.body.origin, player.body.velocity) = (origin, Vec3::ZERO);
    game.place_player(slot);
    game.aim(slot, angles);
    let movement = jump_ffi::MoveState { kind, flags, ..game.players[slot].body.move_state() };
    let state = game.engine.player_state_mut(slot);
    (state.movement, state.view_angles) = (movement, angles);
    state.view_offset = units::clamp_to_quarters(Vec3::Z * view_height);
    (state.gun, state.gun_frame) = if behind { (ModelIndex::NONE, 0) } else { (camera.gun, camera.gun_frame) };
}

fn place_behind(game: &Game, camera: &Camera) -> Vec3 {
    let [forward, ..] = units::axes(camera.angles);
    let eyes = camera.origin + Vec3::Z * camera.view_height;
    let wanted = eyes - forward * BEHIND_UNITS + Vec3::Z * ABOVE_UNITS;
    game.engine.trace(eyes, CAMERA_BOX, wanted, None, Contents::MASK_SOLID).end
}
