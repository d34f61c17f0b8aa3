//! The 10 Hz loop: first players and entities, then views and the HUD.

use jump_ffi::{Slot, guard};

use super::Game;
use crate::{FEATURES, display, output, player};

pub(crate) fn run(game: &mut Game) {
    game.level.begin_frame(game.engine.now_us());
    super::replies::deliver(game);
    game.notify("a feature's frame", |feature, game| feature.frame(game));

    for_each_player(game, "a player's view", player::update_view);

    let present = game.players.present_slots();
    for feature in FEATURES {
        for &slot in present.as_slice() {
            guard("the end of a feature's frame", || feature.after_frame(game, slot));
        }
    }
    for feature in FEATURES {
        for &slot in present.as_slice() {
            guard("a feature's view", || feature.view(game, slot));
        }
    }
    // Only the engine's sending needs to know where players are, so once a frame is enough.
    present.for_each(|slot| game.engine.link(slot.entity()));
    for_each_player(game, "a player's HUD", display::update);
    for_each_player(game, "a player's output", output::flush);
}

fn for_each_player(game: &mut Game, step: &str, mut work: impl FnMut(&mut Game, Slot)) {
    for slot in game.players.present_slots() {
        guard(step, || work(game, slot));
    }
}
