//! Telling admins that a map is no longer the one that its times were set on.

use jump_ffi::Slot;
use jump_sql::maps::SetVersion;

use crate::game::Game;

#[derive(Default)]
pub(super) struct Notice(Option<String>);

/// Compares the map as it is now with its board.
pub fn compare(game: &mut Game) {
    let request = SetVersion { map: game.level.name.clone(), fingerprint: game.level.map.fingerprint };
    game.ask_on_map(request, |game, versions| {
        let parts: Vec<String> = versions.differences.iter().map(ToString::to_string).collect();
        let notice = (versions.other_bests > 0).then(|| {
            let (map, parts, count) = (&game.level.name, parts.join(", "), versions.other_bests);
            format!(
                "{map} has changed ({parts}) since {count} of its times were set; \"newboard\" starts a fresh board."
            )
        });
        let old = std::mem::replace(&mut game.states.get_mut::<Notice>().0, notice.clone());
        if let Some(notice) = notice.filter(|notice| Some(notice) != old.as_ref()) {
            log::warn!("{notice}");
            game.print_to_console(notice);
            game.players.present_slots().for_each(|slot| tell(game, slot));
        }
    });
}

pub(super) fn tell(game: &mut Game, slot: Slot) {
    if let Some(notice) = game.states.get::<Notice>().0.clone().filter(|_| game.players[slot].admin_level > 0) {
        game.tell(slot, notice);
    }
}
