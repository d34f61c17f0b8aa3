//! Counts each player's attempts and time played on each map.

use jump_ffi::Slot;
use jump_mapfile::Msets;
use jump_runs::PlayerName;
use jump_sql::progress::{AddEffort, Effort};

use crate::game::{Feature, Game};
use crate::player::{Moved, Player};

/// A crash loses no more than this much of the count.
const FRAMES_PER_SAVE: u32 = 600;

/// Does the counting.
pub struct Efforts;

/// What has not been handed to storage yet.
#[derive(Default)]
pub(super) struct Unsaved(Effort);

/// A start line restarts the timer with every touch, and a recall resumes it without a start.
#[derive(Default)]
pub(super) struct IsCounted(bool);

impl Feature for Efforts {
    fn after_move(&self, game: &mut Game, slot: Slot, moved: &Moved) {
        let Player { states, timer, .. } = &mut game.players[slot];
        let is_pressing = moved.command.forward != 0 || moved.command.side != 0 || moved.command.up != 0;
        if timer.is_running() && (is_pressing || moved.after.velocity != [0; 3]) {
            let is_new = !std::mem::replace(&mut states.get_mut::<IsCounted>().0, true);
            let effort = &mut states.get_mut::<Unsaved>().0;
            effort.attempts += u64::from(is_new);
            effort.played_ms += u64::from(moved.command.msec);
        }
    }

    /// Players take turns, so that no frame saves for all of them.
    fn after_frame(&self, game: &mut Game, slot: Slot) {
        if (game.level.frame + slot.index() as u32).is_multiple_of(FRAMES_PER_SAVE) {
            save(game, slot);
        }
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: PlayerName) {
        if !old_name.same_player(&game.players[slot].name) {
            save_as(game, slot, old_name);
        }
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        save(game, slot);
    }

    fn map_changing(&self, game: &mut Game, _: &mut Msets) {
        game.players.connected_slots().for_each(|slot| save(game, slot));
    }
}

/// Hands storage what has been counted, so that the next question to it is up to date.
pub(super) fn save(game: &mut Game, slot: Slot) {
    save_as(game, slot, game.players[slot].name);
}

fn save_as(game: &mut Game, slot: Slot, player: PlayerName) {
    let effort = std::mem::take(&mut game.players[slot].states.get_mut::<Unsaved>().0);
    if effort != Effort::default() {
        game.storage.ask(AddEffort { player, map: game.level.name.clone(), effort });
    }
}
