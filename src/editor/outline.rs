//! Shows an admin their draft and their marks, as boxes of beams that nobody else sees.

use glam::{BVec3, Vec3};
use jump_ffi::{Beam, Bounds, Message, Slot, TempEntity};

use super::clip::Marks;
use super::draft::{BOXES, Draft};
use crate::game::Game;
use crate::world;

pub(super) fn draw(game: &mut Game, slot: Slot) {
    let states = &game.players[slot].states;
    let draft = states.get::<Draft>().0.as_ref().map(|entity| {
        let class = entity.class().filter(|class| BOXES.contains(class));
        class.map_or(Bounds::POINT.grown(8.0), |class| world::box_shape(class).1).at(entity.origin())
    });
    for bounds in draft.into_iter().chain(states.get::<Marks>().bounds()) {
        for (from, to) in edges(bounds) {
            game.engine.unicast(slot, Message::Effect(TempEntity::Beam { kind: Beam::BfgLaser, from, to }));
        }
    }
}

/// A corner's number has a bit for each axis on which it is at the far side.
fn edges(bounds: Bounds) -> impl Iterator<Item = (Vec3, Vec3)> {
    let corner =
        move |bits: u8| Vec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)), bounds.maxs, bounds.mins);
    let pairs = (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bits | bit)));
    pairs.filter(|(from, to)| from != to).map(move |(from, to)| (corner(from), corner(to)))
}
