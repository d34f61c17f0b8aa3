//! Invisible walls and checkpoints, between two marks.

use glam::Vec3;
use jump_ffi::Bounds;
use jump_mapfile::Entity;

use super::{draft, saved};
use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;

#[derive(Default)]
pub(super) struct Marks([Option<Vec3>; 2]);

impl Marks {
    pub(super) fn bounds(&self) -> Option<Bounds> {
        self.0[0].zip(self.0[1]).map(|(one, other)| Bounds::new(one.min(other), one.max(other)))
    }
}

pub(super) fn edit(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let entity = Entity::new("jump_clip");
    match args.keyword(0).as_str() {
        "mark1" => mark(game, caller, args, 0),
        "mark2" => mark(game, caller, args, 1),
        "create" => create(game, caller, entity),
        "checkpoint" => {
            let id = args.optional::<u8>(1)?.filter(|&id| id < Entity::BOX_IDS);
            let id = id.ok_or_else(|| format!("A checkpoint needs an id from 0 to {}.", Entity::BOX_IDS - 1))?;
            create(game, caller, entity.with("message", "checkpoint").with("count", &id.to_string()))
        }
        _ => Err(Refusal::Usage),
    }
}

fn mark(game: &mut Game, caller: Caller, args: &Args, index: usize) -> Outcome {
    let point = draft::point_at(game, caller, args, 1)?;
    game.states_of(caller).get_mut::<Marks>().0[index] = Some(point);
    game.reply(caller, format!("Mark {} is at {:.0} {:.0} {:.0}.", index + 1, point.x, point.y, point.z));
    Ok(())
}

fn create(game: &mut Game, caller: Caller, mut entity: Entity) -> Outcome {
    let bounds = game.states_of(caller).get::<Marks>().bounds();
    let bounds = bounds.ok_or("Mark two opposite corners first: \"addclip mark1\" and \"addclip mark2\".")?;
    entity.set_vector("origin", bounds.center());
    entity.set_vector("mins", bounds.mins - bounds.center());
    entity.set_vector("maxs", bounds.maxs - bounds.center());
    saved::add(game, caller, entity)?;
    *game.states_of(caller).get_mut() = Marks::default();
    Ok(())
}
