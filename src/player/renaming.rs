//! Changes of name, and names that others are spared.

use jump_ffi::Slot;
use jump_runs::PlayerName;

use super::{guest, skin};
use crate::FEATURES;
use crate::command::Outcome;
use crate::game::{Game, RateLimit};
use crate::server::log_activity;

/// Every new name costs queries and may add rows, so one beyond the limit waits its turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Renames {
    limit: RateLimit<5, 5000>,
    is_waiting: bool,
}

impl Game {
    /// Whether a muted player has come under another name, which may be a message. Nothing about them is announced.
    pub fn is_hushed(&self, slot: Slot) -> bool {
        !permits(self, slot, self.players[slot].own_name)
    }

    /// Keeps such a player from doing what would be announced.
    pub fn refuse_hushed(&self, slot: Slot) -> Outcome {
        if self.is_hushed(slot) {
            Err("You cannot do that under this name while you are muted.".into())
        } else {
            Ok(())
        }
    }
}

/// Takes up a name that had to wait, once its turn has come.
pub(super) fn retry(game: &mut Game, slot: Slot) {
    let Renames { mut limit, is_waiting } = *game.players[slot].states.get();
    if is_waiting && limit.take(game.engine.now()) && permits(game, slot, game.players[slot].userinfo.name()) {
        apply_userinfo(game, slot);
    }
}

pub(super) fn apply_userinfo(game: &mut Game, slot: Slot) {
    let wanted = game.players[slot].userinfo.name();
    let is_new = wanted != game.players[slot].own_name;
    let is_barred = is_new && !permits(game, slot, wanted);
    let player = &mut game.players[slot];
    let renames = player.states.get_mut::<Renames>();
    let was_waiting = renames.is_waiting;
    renames.is_waiting = is_barred || is_new && !renames.limit.take(game.engine.now());
    if !renames.is_waiting {
        player.own_name = wanted;
    }
    if is_barred && !was_waiting {
        game.tell(slot, "You keep your name while you are muted.");
    }
    show_name(game, slot);
}

/// Gives a player the name that they are now to be shown under, and tells the features.
pub(super) fn show_name(game: &mut Game, slot: Slot) {
    let name = guest::identify(game, slot);
    let old_name = std::mem::replace(&mut game.players[slot].name, name);
    if name != old_name {
        log_activity(format_args!("{} is now {}", old_name.to_text(), name.to_text()));
        skin::publish(game, slot);
    }
    game.notify("userinfo_changed", |feature, game| feature.userinfo_changed(game, slot, old_name));
}

/// Whoever was muted as a guest may be shown as one.
fn permits(game: &Game, slot: Slot, name: PlayerName) -> bool {
    let player = &game.players[slot];
    let all_permit = |name| FEATURES.iter().all(|feature| feature.permit_name(game, player, name));
    all_permit(name) || all_permit(name.as_guest())
}
