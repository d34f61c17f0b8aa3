//! What a recording begins with, beyond the player's movement state. It is stored as `Beginning::world`.

use glam::Vec3;
use jump_ffi::{Contents, EntityId, MoveFlags, MoveState, Slot, Trace};
use jump_runs::replay::{FrameMark, Inputs};
use jump_runs::{Digest, Rules};
use serde::{Deserialize, Serialize};

use super::lead_in::LONGEST_PRELUDE;
use super::witness;
use crate::game::Game;
use crate::level::FRAME;
use crate::player::{Clock, Player};
use crate::weapon::stored::Hand;
use crate::weapon::{self, Arsenal};
use crate::world::stored::{self, Frozen, Gains, Side, Snapshot, UsedTriggers, Vitals};
use crate::world::{Condition, World};

/// Enough for most openings, so that a spawn allocates once for each.
const USUAL_BYTES: usize = 128;

/// It is frozen, as is all that it holds; [`crate::world::stored`] has the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub world: Snapshot,
    /// See [`witness::turn`].
    pub turn: u32,
    pub side: Side,
    pub hand: Hand,
    pub used_triggers: UsedTriggers,
    /// Those of the player's latest command.
    pub angles: [i16; 3],
    /// See [`belongings`].
    pub belongings: [u8; 4],
}

/// What follows the opening's bytes from version 2 of the rules on. It is frozen too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequel {
    clock_ms: i16,
    look_ahead: u8,
    /// If a wait is left out: the `msec` of the commands from the spawn to rest, unless the player just dropped there.
    pub prelude: Vec<u8>,
    /// If laps before a start line are left out.
    pub underway: Option<Underway>,
}

/// A player in the midst of a run that a start line will begin again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Underway {
    condition: stored::Condition,
    arsenal: weapon::stored::Arsenal,
    view: Vec3,
    last_result: MoveState,
}

impl Opening {
    /// The present moment of a player, encoded.
    pub fn capture(game: &Game, slot: Slot, prelude: Vec<u8>, underway: Option<Underway>) -> Vec<u8> {
        let player = &game.players[slot];
        let opening = Self {
            world: game.states.get::<World>().snapshot(slot),
            turn: witness::turn(game, slot),
            side: Side::freeze(&player.states.get::<Condition>().gains.side),
            hand: Hand::freeze(&player.states.get::<Arsenal>().hand()),
            used_triggers: UsedTriggers::freeze(player.states.get()),
            angles: player.input.angles,
            belongings: belongings(game, slot),
        };
        encode(&(opening, Sequel { clock_ms: player.clock.ms, look_ahead: player.clock.look_ahead, prelude, underway }))
    }

    /// Reads what a recording under these rules begins with.
    pub fn decode(inputs: &Inputs, rules: Rules) -> Option<(Self, Sequel)> {
        let (opening, rest) = postcard::take_from_bytes(&inputs.beginning.world).ok()?;
        let sequel = match rules {
            Rules::V1 => Sequel::default(),
            _ if rest.is_empty() => Sequel::in_step_with_frames(inputs),
            _ => postcard::from_bytes(rest).ok()?,
        };
        (sequel.clock().is_possible() && sequel.prelude.len() <= LONGEST_PRELUDE).then_some((opening, sequel))
    }
}

impl Sequel {
    /// For a run of the first rules that is tried under later ones. Its ticks fall where its first frames did.
    fn in_step_with_frames(inputs: &Inputs) -> Self {
        /// Enough to meet each way in which commands can fall around a frame.
        const FRAMES: usize = 10;
        let lack_at = |(ticks, frame): (i16, &FrameMark)| {
            let mut clock = Clock { ms: -(FRAME.as_millis() as i16) * ticks, look_ahead: 0 };
            inputs.commands.iter().take(frame.commands as usize).for_each(|command| clock.count(command.msec));
            clock.ms_left()
        };
        let clock_ms = (0..).zip(inputs.frames.iter().take(FRAMES)).map(lack_at).max().unwrap_or(0);
        Self { clock_ms, ..Self::default() }
    }

    pub fn clock(&self) -> Clock {
        Clock { ms: self.clock_ms, look_ahead: self.look_ahead }
    }
}

impl Underway {
    pub(super) fn of(game: &Game, slot: Slot) -> Self {
        let Player { body, states, .. } = &game.players[slot];
        let (condition, arsenal) = (Frozen::freeze(states.get::<Condition>()), Frozen::freeze(states.get::<Arsenal>()));
        Self { condition, arsenal, view: body.view_angles, last_result: body.last_result }
    }

    /// Makes a player as this one was, apart from their place and speed.
    pub fn give_to(&self, player: &mut Player) {
        *player.states.get_mut::<Condition>() = self.condition.thaw();
        *player.states.get_mut::<Arsenal>() = self.arsenal.thaw();
        (player.body.view_angles, player.body.last_result) = (self.view, self.last_result);
    }
}

/// Whether a verifier may take a running player's state on trust: they walk upright on the map itself, and have nothing
/// that would outlast a start line or get them to it faster.
pub fn can_resume(game: &Game, slot: Slot) -> bool {
    /// Running, with a little to spare.
    const TOP_SPEED: f32 = 320.0;
    let (Player { body, states, timer, .. }, world) = (&game.players[slot], game.states.get::<World>());
    let below =
        || game.engine.trace(body.origin, body.bounds, body.origin - Vec3::Z, None, Contents::MASK_PLAYER_SOLID);
    body.velocity.length() <= TOP_SPEED
        && (body.movement.flags - MoveFlags::JUMP_HELD, body.water_level) == (MoveFlags::ON_GROUND, 0)
        && !game.level.msets().ezmode
        && timer.is_running()
        && states.get::<Arsenal>().is_idle_on(world)
        && states.get::<Condition>().is_plain(world)
        && !world.is_flag_map()
        && world.has_start_line()
        && matches!(below(), Trace { all_solid: false, fraction: ..1.0, entity: EntityId::WORLD, .. })
}

/// A hash of what a player has gained or lost while waiting at the start.
///
/// The verifier never takes such things from a replay: it lets the player fall from the spawn point and wait. This
/// only tells it whether that gave the same.
pub fn belongings(game: &Game, slot: Slot) -> [u8; 4] {
    let states = &game.players[slot].states;
    let (condition, arsenal) = (states.get::<Condition>(), states.get::<Arsenal>());
    let Digest([a, b, c, d, ..]) = Digest::of(&encode(&(
        Gains::freeze(&condition.gains),
        Vitals::freeze(&condition.vitals.lasting()),
        arsenal.gear(),
    )));
    [a, b, c, d]
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::with_capacity(USUAL_BYTES)).expect("plain data always serializes")
}
