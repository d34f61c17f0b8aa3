//! The jetpack: a map's item, and a toy for those who have finished.

use glam::Vec3;
use jump_ffi::{Channel, Contents, Slot, UserCmd, units};
use jump_runs::{Rules, Team};

use super::{arsenal, fire, looks};
use crate::game::Game;
use crate::player::{Mode, Moved, Step};
use crate::world::World;
use crate::world::{self, Cause};

const FRAMES_PER_TANK: u16 = 600;
const TOP_SPEED: f32 = 300.0;
/// Each tick takes one such part off the velocity on each axis.
const DRAG_PARTS: Vec3 = Vec3::new(6.0, 6.0, 7.0);
const LIFT_OFF: Vec3 = Vec3::new(0.0, 0.0, 0.5);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Jetpack {
    /// In ticks.
    pub fuel: u16,
    pub is_on: bool,
    /// It thrusts with the first command of each tick.
    pub has_thrusted: bool,
}

impl Jetpack {
    pub fn has_fuel(self) -> bool {
        self.fuel > 0
    }

    pub fn is_on(self) -> bool {
        self.is_on
    }

    fn refuel(&mut self) {
        self.fuel = self.fuel.saturating_add(FRAMES_PER_TANK);
    }

    /// A map's jetpack starts by itself, as items do under the engine's default `dmflags`.
    pub fn strap_on(&mut self) {
        self.refuel();
        self.is_on = true;
    }

    pub fn switch(&mut self) {
        self.is_on = !self.is_on && self.has_fuel();
    }

    /// Passes so many ticks.
    pub fn burn(&mut self, frames: u16) {
        if self.is_on {
            self.fuel = self.fuel.saturating_sub(frames);
            self.is_on = self.has_fuel();
        }
    }

    pub fn lose_if_stowed(&mut self) {
        if !self.is_on {
            self.fuel = 0;
        }
    }
}

pub fn strap_on(game: &mut Game, slot: Slot) {
    let jetpack = &mut arsenal(game, slot).jetpack;
    let was_on = jetpack.is_on;
    jetpack.strap_on();
    if !was_on {
        note_switch(game, slot);
    }
}

pub fn toggle(game: &mut Game, slot: Slot) {
    arsenal(game, slot).jetpack.switch();
    note_switch(game, slot);
}

fn note_switch(game: &mut Game, slot: Slot) {
    looks::play(game, slot, Channel::Item, looks::JETPACK_SWITCH_SOUND);
}

/// Gives one to a player who finishes on Hard. As in classic, a map with a red key has none.
pub fn reward(game: &mut Game, slot: Slot) {
    let has_red_key = game.states.get::<World>().has_red_key();
    if game.players[slot].team == Some(Team::Hard) && game.gsets().jetpack && !has_red_key {
        arsenal(game, slot).jetpack.refuel();
    }
}

/// Passes one tick.
pub fn burn(game: &mut Game, slot: Slot) {
    let body = game.players[slot].body;
    let rests_when_off = game.level.rules >= Rules::V2;
    let jetpack = &mut arsenal(game, slot).jetpack;
    if !jetpack.is_on {
        jetpack.has_thrusted &= !rests_when_off;
        return;
    }
    jetpack.burn(1);
    (jetpack.is_on, jetpack.has_thrusted) = (jetpack.is_on && body.mode != Mode::Dead, false);
    if body.water_level == 3 {
        world::act(game, |scene| scene.kill(slot, Cause::Blast));
    }
}

/// As `Jet_ApplyJet`.
pub fn before_move(game: &mut Game, slot: Slot, step: &mut Step) {
    let jetpack = &mut arsenal(game, slot).jetpack;
    if !jetpack.is_on {
        return;
    }
    step.gravity = 0.0;
    if !std::mem::replace(&mut jetpack.has_thrusted, true) {
        let thrust = thrust(fire::angles(game, slot), &step.command);
        let velocity = &mut game.players[slot].body.velocity;
        let free = ((*velocity - *velocity / DRAG_PARTS + thrust) * 8.0).trunc() / 8.0;
        *velocity = free.clamp(Vec3::splat(-TOP_SPEED), Vec3::splat(TOP_SPEED)).with_z(free.z);
    }
}

fn thrust(view_angles: Vec3, command: &UserCmd) -> Vec3 {
    let [forward, right, _] = units::axes(view_angles);
    let sign = |key: i16| f32::from(key.signum());
    forward * 60.0 * sign(command.forward) + right * 40.0 * sign(command.side) + Vec3::Z * 30.0 * sign(command.up)
}

/// A move can only take speed away, and the floor is no place to stay.
pub fn after_move(game: &mut Game, slot: Slot, moved: &Moved) {
    if !arsenal(game, slot).jetpack.is_on || game.players[slot].body.mode != Mode::Walking {
        return;
    }
    let (body, before) = (&mut game.players[slot].body, moved.velocity_before);
    body.velocity = Vec3::select(body.velocity.abs().cmplt(before.abs()), body.velocity, before);
    let above = body.origin + LIFT_OFF;
    let has_room =
        || game.engine.trace(body.origin, body.bounds, above, None, Contents::MASK_PLAYER_SOLID).fraction == 1.0;
    if body.ground.is_some() && has_room() {
        (body.origin, body.ground) = (above, None);
        game.place_player(slot);
    }
}
