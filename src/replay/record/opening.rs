//! What a recording begins with, beyond the player's movement state. It is stored as `Beginning::world`.

use jump_ffi::Slot;
use jump_runs::Digest;
use serde::{Deserialize, Serialize};

use super::witness;
use crate::game::Game;
use crate::weapon::{Arsenal, Hand};
use crate::world::{Greetings, Side, Snapshot, Standing, World};

/// Enough for most openings, so that a spawn allocates once for each.
const USUAL_BYTES: usize = 128;

/// Any change to its encoding, or to that of what it holds, needs a new rules version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub world: Snapshot,
    /// See [`witness::turn`].
    pub turn: u32,
    pub side: Side,
    pub hand: Hand,
    pub greetings: Greetings,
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
            side: player.states.get::<Standing>().progress.side,
            hand: player.states.get::<Arsenal>().hand(),
            greetings: *player.states.get(),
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
    let (standing, arsenal) = (states.get::<Standing>(), states.get::<Arsenal>());
    let Digest([a, b, c, d, ..]) =
        Digest::of(&encode(&(&standing.progress, standing.vitals.lasting(), arsenal.gear())));
    [a, b, c, d]
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::with_capacity(USUAL_BYTES)).expect("plain data always serializes")
}
