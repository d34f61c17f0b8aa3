//! What a recording begins with, beyond the player's movement state. It is stored as `Beginning::world`.

use jump_ffi::Slot;
use jump_runs::Digest;
use serde::{Deserialize, Serialize};

use super::witness;
use crate::game::Game;
use crate::weapon::Arsenal;
use crate::weapon::stored::Hand;
use crate::world::stored::{Frozen, Gains, Side, Snapshot, UsedTriggers, Vitals};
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

impl Opening {
    /// The present moment of a player who has pressed nothing since they spawned, encoded.
    pub fn capture(game: &Game, slot: Slot) -> Vec<u8> {
        let player = &game.players[slot];
        encode(&Self {
            world: game.states.get::<World>().snapshot(slot),
            turn: witness::turn(game, slot),
            side: Side::freeze(&player.states.get::<Condition>().gains.side),
            hand: Hand::freeze(&player.states.get::<Arsenal>().hand()),
            used_triggers: UsedTriggers::freeze(player.states.get()),
            angles: player.input.angles,
            belongings: belongings(game, slot),
        })
    }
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
