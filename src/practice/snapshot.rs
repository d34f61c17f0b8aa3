//! One moment of an attempt, to return to.

use glam::Vec3;
use jump_ffi::{MoveFlags, Slot};
use jump_runs::{Digest, RunTime};

use crate::game::Game;
use crate::player::{self, Body, Clock, Spot};
use crate::weapon::{self, Arsenal};
use crate::world::{self, Condition};

/// All that decides how an attempt goes on.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub body: Body,
    pub condition: Condition,
    pub arsenal: Arsenal,
    pub elapsed: RunTime,
    pub splits: Vec<RunTime>,
    pub is_finished: bool,
    /// Whether it is from the midst of play. Going back to it then keeps its speed, and holds the player for a key.
    pub is_in_play: bool,
    /// Tells the BSP that it was made on from others of that name.
    pub geometry: Option<u32>,
    /// The doors and lifts, if they were the player's own.
    pub world: Option<world::Moment>,
    /// Where the ticks fell, which decides when a shot in flight lands.
    pub clock: Clock,
}

impl Snapshot {
    /// A player as they are now, without their world.
    pub fn of(game: &Game, slot: Slot) -> Self {
        let player = &game.players[slot];
        Self {
            body: player.body,
            condition: player.states.get::<Condition>().clone(),
            arsenal: player.states.get::<Arsenal>().clone(),
            elapsed: player.timer.elapsed(),
            splits: player.timer.splits().to_vec(),
            is_finished: player.timer.is_finished(),
            is_in_play: false,
            geometry: geometry(game),
            world: None,
            clock: player.clock,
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

    /// Takes over whether jump is down now, so that holding it does not count as a fresh press.
    pub(super) fn keep_jump_of(&mut self, present: &Body) {
        let is_held = present.movement.flags.contains(MoveFlags::JUMP_HELD);
        self.body.movement.flags.set(MoveFlags::JUMP_HELD, is_held);
    }

    /// Whether the map's BSP is known to have changed since.
    pub(super) fn is_of_another_bsp(&self, game: &Game) -> bool {
        self.geometry.zip(geometry(game)).is_some_and(|(then, now)| then != now)
    }

    /// Brings its world back, and finds where there is room for it. If there is none near, the world stays as it was.
    pub(super) fn make_way(&self, game: &mut Game, slot: Slot) -> Option<Spot> {
        let present = self.world.as_ref().and_then(|_| world::Moment::passing(game, slot));
        self.world.iter().for_each(|moment| moment.bring_back(game, slot));
        let spot = world::as_met_with(game, &self.condition.gains, |game| Spot::near(game, self.body));
        present.iter().filter(|_| spot.is_none()).for_each(|moment| moment.bring_back(game, slot));
        spot.map(|spot| spot.held(self.is_in_play))
    }

    /// Makes this moment a player's present, as a practice attempt.
    pub(super) fn resume(&self, game: &mut Game, slot: Slot, spot: Spot, why: &str) {
        self.restore_all_but_the_clock(game, slot, spot, why);
        if self.is_in_play {
            game.players[slot].clock = self.clock;
        }
        let (now, timer) = (crate::run::now(game), &mut game.players[slot].timer);
        timer.resume_practice(self.elapsed, &self.splits, now);
        if self.is_finished {
            timer.stop();
        }
    }

    pub(super) fn restore_all_but_the_clock(&self, game: &mut Game, slot: Slot, spot: Spot, why: &str) {
        let condition = game.players[slot].states.get_mut::<Condition>();
        condition.clone_from(&self.condition);
        condition.is_roped = false;
        condition.rests.make_room();
        player::put(game, slot, spot, why);
        weapon::restore(game, slot, &self.arsenal);
    }
}

fn geometry(game: &Game) -> Option<u32> {
    game.level.map.fingerprint.bsp.map(|Digest([a, b, c, d, ..])| u32::from_le_bytes([a, b, c, d]))
}
