//! Where a player is, and everything else that their next move depends on.

use glam::Vec3;
use jump_ffi::{Bounds, Contents, EntityId, MoveFlags, MoveResult, MoveState, Slot, UserCmd, units};

use crate::game::Game;

/// A player's physical state. Change `origin` or `velocity` freely; the next move starts from them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub mode: Mode,
    pub origin: Vec3,
    pub velocity: Vec3,
    /// Pitch, yaw and roll in degrees. To change them, use [`Game::aim`].
    pub view_angles: Vec3,
    pub view_height: f32,
    pub bounds: Bounds,
    /// The flags, timer, gravity and angle offset for the next move. Its origin and velocity may be stale.
    pub movement: MoveState,
    /// What the last move left, to tell whether anything has changed it since.
    pub last_result: MoveState,
    pub ground: Option<EntityId>,
    pub liquid: Contents,
    /// 0 dry, 1 feet, 2 waist, 3 eyes.
    pub water_level: u8,
}

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Walking,
    /// Through walls, touching nothing: a spectator, or `noclip`.
    Flying,
    Dead,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            mode: Mode::Flying,
            origin: Vec3::ZERO,
            velocity: Vec3::ZERO,
            view_angles: Vec3::ZERO,
            view_height: 22.0,
            bounds: Self::STANDING,
            movement: MoveState::default(),
            last_result: MoveState::default(),
            ground: None,
            liquid: Contents::empty(),
            water_level: 0,
        }
    }
}

impl Body {
    /// The box of a player who is not crouching.
    pub const STANDING: Bounds = Bounds::new(Vec3::new(-16.0, -16.0, -24.0), Vec3::new(16.0, 16.0, 32.0));

    /// The horizontal speed.
    pub fn speed(&self) -> f32 {
        self.velocity.truncate().length()
    }

    /// Where the eyes are.
    pub fn eyes(&self) -> Vec3 {
        self.origin + Vec3::Z * self.view_height
    }

    /// Whether the player is crouching.
    pub fn is_ducked(&self) -> bool {
        self.movement.flags.contains(MoveFlags::DUCKED)
    }

    /// The same as `PM_CheckDuck` leaves it. `Pmove` stands it up again as soon as there is room.
    pub fn crouched(mut self) -> Self {
        self.movement.flags |= MoveFlags::DUCKED;
        (self.bounds.maxs.z, self.view_height) = (4.0, -2.0);
        self
    }

    /// Stops the player for `ms` of their own commands, as a teleporter does. At most 2,040.
    pub fn freeze(&mut self, ms: u32) {
        self.movement.flags |= MoveFlags::TIME_TELEPORT;
        self.movement.time = u8::try_from(ms / 8).unwrap_or(u8::MAX);
    }

    /// Turns the view to these angles, given the player's latest command.
    pub fn aim(&mut self, angles: Vec3, input: &UserCmd) {
        self.view_angles = angles;
        self.movement.delta_angles =
            std::array::from_fn(|axis| units::angle_to_short(angles[axis]).wrapping_sub(input.angles[axis]));
    }

    /// The same as `teleporter_touch` and `PutClientInServer` do it. They round the turn, so the view can be one
    /// 65,536th of a circle off.
    pub fn face(&mut self, angles: Vec3, input: &UserCmd) {
        self.view_angles = angles;
        self.movement.delta_angles =
            std::array::from_fn(|axis| units::angle_to_short(angles[axis] - units::short_to_angle(input.angles[axis])));
    }

    /// The state that a move starts from, and that the client predicts from.
    pub fn move_state(&self) -> MoveState {
        let mut state = self.movement;
        state.set_motion(self.origin, self.velocity);
        state
    }

    /// Takes on what a move left.
    pub(super) fn adopt(&mut self, result: &MoveResult) {
        (self.movement, self.last_result) = (result.state, result.state);
        self.origin = units::from_eighths(result.state.origin);
        self.velocity = units::from_eighths(result.state.velocity);
        if self.mode != Mode::Dead {
            self.view_angles = result.view_angles;
        }
        (self.view_height, self.bounds) = (result.view_height, result.bounds);
        (self.ground, self.liquid, self.water_level) = (result.ground, result.liquid, result.water_level);
    }
}

impl Game {
    /// Moves a player's entity to their body. Needed after changing its origin or bounds.
    pub fn place_player(&mut self, slot: Slot) {
        let body = &self.players[slot].body;
        self.engine.place_body(slot, body.origin, body.bounds);
    }

    /// Turns a player's view to these angles.
    pub fn aim(&mut self, slot: Slot, angles: Vec3) {
        let player = &mut self.players[slot];
        player.body.aim(angles, &player.input);
    }
}
