//! A light where a player aims, for dark maps.

use jump_ffi::{Bounds, Contents, Effects, EntityId, ModelIndex, RenderFlags, Slot, Viewers, units};

use crate::command::{Args, Outcome};
use crate::game::Game;

/// Clients draw no light for an entity without a model.
const SPRITE: &str = "sprites/s_bubble.sp2";
const REACH: f32 = 4096.0;
/// A light inside the wall would not reach its face.
const STAND_OFF: f32 = 8.0;

#[derive(Default)]
pub(super) struct Light(Option<EntityId>);

pub(super) fn precache(game: &mut Game) {
    if game.gsets().flashlight {
        game.engine.model(SPRITE);
    }
}

pub(super) fn toggle(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    if game.players[slot].states.get::<Light>().0.is_some() {
        put_out(game, slot);
        return Ok(());
    }
    if !game.gsets().flashlight {
        return Err("Flashlights are off on this server.".into());
    }
    let model = game.engine.model(SPRITE);
    let light = (model != ModelIndex::NONE).then(|| game.engine.spawn()).flatten();
    let light = light.ok_or("This map has no room for a flashlight.")?;
    if let Some(mut state) = game.engine.state_mut(light) {
        (state.model, state.effects, state.render) = (model, Effects::HYPERBLASTER, RenderFlags::TRANSLUCENT);
    }
    game.engine.show_to(light, Viewers::only(slot));
    game.players[slot].states.get_mut::<Light>().0 = Some(light);
    Ok(())
}

pub(super) fn put_out(game: &mut Game, slot: Slot) {
    if let Some(light) = game.players[slot].states.get_mut::<Light>().0.take() {
        game.engine.free(light);
    }
}

pub(super) fn shine(game: &mut Game, slot: Slot) {
    let Some(light) = game.players[slot].states.get::<Light>().0 else { return };
    crate::player::turn_to(game, slot);
    let player = &game.players[slot];
    let (eyes, [forward, ..]) = (player.body.eyes(), units::axes(player.body.view_angles));
    let hit = game.engine.trace(eyes, Bounds::POINT, eyes + forward * REACH, None, Contents::MASK_SOLID);
    game.engine.place(light, hit.end - forward * STAND_OFF);
}
