//! The map's entities.

use glam::Vec3;
use jump_ffi::{Bounds, Effects, Slot, cs};
use jump_mapfile::Entity;

use crate::game::{Feature, Game, Scope, State};
use crate::player::{Mode, Moved};
use crate::run;

/// Spawn points and finishes.
pub struct Entities;

#[derive(Default)]
struct Finishes(Vec<Bounds>);

impl State for Finishes {
    const SCOPE: Scope = Scope::Map;
}

impl Feature for Entities {
    fn map_loaded(&self, game: &mut Game) {
        game.engine.set_configstring(cs::SKY, b"unit1_");
        game.engine.set_configstring(cs::LIGHTS, b"m");
        for entity in game.level.map.entities.clone() {
            if entity.class().is_some_and(|class| class.finishes(game.level.msets())) {
                let bounds = spawn_finish(game, &entity);
                game.states.get_mut::<Finishes>().0.extend(bounds);
            }
        }
    }

    fn after_move(&self, game: &mut Game, slot: Slot, _: &Moved) {
        let body = &game.players[slot].body;
        let reach = body.bounds.at(body.origin).grown(1.0);
        if body.mode == Mode::Walking && game.states.get::<Finishes>().0.iter().any(|finish| finish.touches(reach)) {
            run::finish(game, slot);
        }
    }
}

fn spawn_finish(game: &mut Game, entity: &Entity) -> Option<Bounds> {
    let id = game.engine.spawn()?;
    if entity.inline_model().is_some_and(|model| game.engine.set_inline_model(id, model as usize)) {
        game.engine.set_flags(id, jump_ffi::ServerFlags::NO_CLIENT);
    } else {
        let model = game.engine.model("models/weapons/g_rail/tris.md2");
        game.engine.set_bounds(id, Bounds::POINT.grown(15.0));
        let mut state = game.engine.state_mut(id)?;
        (state.model, state.effects) = (model, Effects::ROTATE);
    }
    game.engine.place(id, entity.origin());
    game.engine.linked_bounds(id)
}

/// Where a player's origin is when they spawn, and where they look.
pub fn spawn_point(game: &mut Game, _slot: Slot) -> (Vec3, Vec3) {
    let spot = ["info_player_deathmatch", "info_player_start", "info_"]
        .iter()
        .find_map(|class| game.level.map.entities.iter().find(|entity| entity.classname().starts_with(class)));
    spot.map_or((Vec3::ZERO, Vec3::ZERO), |spot| (spot.origin() + Vec3::Z * 10.0, spot.angles()))
}
