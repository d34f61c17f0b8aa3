//! The one way to put a player somewhere at once. It makes them fit, says why they are there, and tells the features.

use glam::Vec3;
use jump_ffi::{Contents, EntityEvent, Slot, UserCmd};

use super::{Body, Mode, Player};
use crate::game::{Feature, Game};
use crate::run;

/// How far aside to look for room, nearest first. Any further would be through a wall, and any lower through the floor.
const SHIFTS: [f32; 7] = [1.0, 2.0, 4.0, 8.0, 16.0, 24.0, 32.0];
const LOWEST_SHIFT: f32 = -24.0;

/// The event of a player being put somewhere at once, by what did it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MovedBy {
    /// A teleporter, by the map's own rules.
    Teleporter,
    /// A spawn, or somebody's command.
    Order,
}

/// A body with room around it, ready for [`put`].
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    body: Body,
    is_shifted: bool,
    is_held: bool,
}

/// Whether a player keeps their place and speed, with their clocks stopped, until they press a key.
#[derive(Default)]
pub(super) struct Held(bool);

impl Spot {
    /// This body, crouched or moved a little if it has to be. `None` if there is no room nearby.
    pub fn near(game: &Game, body: Body) -> Option<Self> {
        let steps = || [0.0, 1.0, -1.0].into_iter();
        let directions = || steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| Vec3::new(x, y, z))));
        let shifts = SHIFTS.into_iter().flat_map(|distance| directions().skip(1).map(move |way| way * distance));
        std::iter::once(Vec3::ZERO).chain(shifts.filter(|shift| shift.z >= LOWEST_SHIFT)).find_map(|shift| {
            let is_shifted = shift != Vec3::ZERO;
            let body = Body { origin: body.origin + shift, ground: body.ground.filter(|_| !is_shifted), ..body };
            let spot = Self::exactly(game, body).or_else(|| Self::exactly(game, body.crouched()))?;
            Some(Self { is_shifted, ..spot })
        })
    }

    /// This very body, if it has room. In a ranked run any shift could be a gain.
    pub fn exactly(game: &Game, body: Body) -> Option<Self> {
        let Body { origin, bounds, .. } = body;
        let is_stuck = || game.engine.trace(origin, bounds, origin, None, Contents::MASK_PLAYER_SOLID).all_solid;
        (body.mode == Mode::Flying || !is_stuck()).then(|| Self::as_it_is(body))
    }

    /// This body, room or not: for a spectator, or for a recall under the first rules.
    pub fn as_it_is(body: Body) -> Self {
        Self { body, is_shifted: false, is_held: false }
    }

    /// The same, where the player is to be held until their first key if `is_held`.
    pub fn held(self, is_held: bool) -> Self {
        Self { is_held, ..self }
    }
}

impl Player {
    /// Whether the player is held until their first key. Nothing of their own moves or runs out meanwhile.
    pub fn is_held(&self) -> bool {
        self.states.get::<Held>().0
    }
}

/// Puts a player on a spot, and tells them `why`. It is empty for a place that they know they asked for.
pub fn put(game: &mut Game, slot: Slot, spot: Spot, why: &str) {
    let player = &mut game.players[slot];
    (player.body, *player.states.get_mut()) = (spot.body, Held(spot.is_held));
    game.aim(slot, spot.body.view_angles);
    arrive(game, slot, MovedBy::Order);
    let notes = [
        (!why.is_empty(), why),
        (spot.is_shifted, "There was no room on the very spot, so you are beside it."),
        (spot.is_held && !why.is_empty(), "Your first key sets you going."),
    ];
    if notes.iter().any(|&(applies, _)| applies) {
        let notes: Vec<_> = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        game.tell(slot, notes.join(" "));
    }
}

/// Follows up on a teleporter that has set a player's body.
pub fn teleported(game: &mut Game, slot: Slot) {
    game.players[slot].body.ground = None;
    arrive(game, slot, MovedBy::Teleporter);
}

/// Follows up on a spawn point that has set a player's body. A map's own places play as they always did, room or not.
pub(super) fn spawned(game: &mut Game, slot: Slot) {
    arrive(game, slot, MovedBy::Order);
}

fn arrive(game: &mut Game, slot: Slot, by: MovedBy) {
    let mut state = game.engine.body_mut(slot);
    // So that nobody sees them slide there.
    (state.old_origin, state.event) = (game.players[slot].body.origin, EntityEvent::OTHER_TELEPORT);
    drop(state);
    game.place_player(slot);
    game.raise(slot, by);
}

/// Lets a held player go.
pub fn release(game: &mut Game, slot: Slot) {
    *game.players[slot].states.get_mut() = Held(false);
}

/// Keeps held players where they are, until a command has a key.
pub struct Holding;

impl Feature for Holding {
    fn intercept(&self, game: &mut Game, slot: Slot, command: &UserCmd, _: &UserCmd) -> bool {
        if run::has_keys(command) {
            release(game, slot);
        }
        let is_held = game.players[slot].is_held();
        if is_held {
            // The view stays too, so that they go on as the moment did.
            game.aim(slot, game.players[slot].body.view_angles);
        }
        is_held
    }
}
