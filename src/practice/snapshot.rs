//! One moment of an attempt, to return to.

use glam::Vec3;
use jump_ffi::Slot;
use jump_runs::RunTime;

use crate::game::Game;
use crate::player::Body;
use crate::weapon::{self, Arsenal};
use crate::world::Condition;

/// All that decides how an attempt goes on.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub body: Body,
    pub condition: Condition,
    pub arsenal: Arsenal,
    pub elapsed: RunTime,
    pub splits: Vec<RunTime>,
    pub is_finished: bool,
}

impl Snapshot {
    /// A player as they are now.
    pub fn of(game: &Game, slot: Slot) -> Self {
        let player = &game.players[slot];
        Self {
            body: player.body,
            condition: player.states.get::<Condition>().clone(),
            arsenal: player.states.get::<Arsenal>().clone(),
            elapsed: player.timer.elapsed(),
            splits: player.timer.splits().to_vec(),
            is_finished: player.timer.is_finished(),
        }
    }

    /// The same without what only makes sense within this second of this map load.
    pub(super) fn lasting(mut self) -> Self {
        self.body.ground = None;
        self.arsenal = self.arsenal.at_rest();
        self
    }

    /// The same at a standstill.
    pub(super) fn at_rest(mut self) -> Self {
        self.body.velocity = Vec3::ZERO;
        self
    }

    /// Makes this moment a player's present, as a practice attempt.
    pub(super) fn resume(&self, game: &mut Game, slot: Slot) {
        self.restore_all_but_the_clock(game, slot);
        let timer = &mut game.players[slot].timer;
        timer.resume_practice(self.elapsed, &self.splits, game.engine.now_us());
        if self.is_finished {
            timer.stop();
        }
    }

    pub(super) fn restore_all_but_the_clock(&self, game: &mut Game, slot: Slot) {
        game.players[slot].body = self.body;
        game.teleport(slot, self.body.origin);
        game.players[slot].body.ground = self.body.ground;
        game.aim(slot, self.body.view_angles);
        let condition = game.players[slot].states.get_mut::<Condition>();
        condition.clone_from(&self.condition);
        condition.settle(&self.body);
        condition.is_roped = false;
        weapon::restore(game, slot, &self.arsenal);
    }
}
