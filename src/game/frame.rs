//! The 10 Hz loop: first players and entities, then views and the HUD.

use jump_ffi::{Slot, guard};

use super::{Feature, Game};
use crate::{display, each_feature, output, player};

pub(crate) fn run(game: &mut Game) {
    game.level.begin_frame(game.engine.now_us());
    super::replies::deliver(game);
    game.notify("a feature's frame", |feature, game| feature.frame(game));

    for_each_player(game, "a player's view", player::update_view);

    let present = game.players.present_slots();
    notify_for_each(game, present.as_slice(), "the end of a feature's frame", |feature, game, slot| {
        feature.after_frame(game, slot)
    });
    notify_for_each(game, present.as_slice(), "a feature's view", |feature, game, slot| feature.view(game, slot));
    // Only the engine's sending needs to know where players are, so once a frame is enough.
    present.for_each(|slot| game.engine.link(slot.entity()));
    for_each_player(game, "a player's HUD", display::update);
    for_each_player(game, "a player's output", output::flush);
}

/// A feature has dealt with all players before the next one begins.
fn notify_for_each(game: &mut Game, slots: &[Slot], hook: &str, call: impl Fn(&dyn Feature, &mut Game, Slot)) {
    each_feature(
        #[inline(always)]
        |feature| {
            for &slot in slots {
                guard(
                    hook,
                    #[inline(always)]
                    || call(feature, game, slot),
                );
            }
        },
    );
}

fn for_each_player(game: &mut Game, step: &str, mut work: impl FnMut(&mut Game, Slot)) {
    for slot in game.players.present_slots() {
        guard(step, || work(game, slot));
    }
}
