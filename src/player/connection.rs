//! Coming and going.

use jump_ffi::{Features, Slot};

use super::{Presence, Userinfo, guest, renaming, skin, team};
use crate::FEATURES;
use crate::game::Game;
use crate::server::log_activity;

/// Beyond this the engine may have had no room to add the address, and the last one would be the client's own.
const LONGEST_USERINFO: usize = 448;

pub(crate) fn connect(game: &mut Game, slot: Slot, userinfo: &[u8]) -> Result<(), String> {
    // Yamagi says nothing of a client that leaves while loading, or that reconnects into its own slot.
    disconnect(game, slot);
    if userinfo.len() > LONGEST_USERINFO && !game.engine.features().contains(Features::EXTRA_USERINFO) {
        return Err("Your client publishes too many settings. Shorten or unset some.".to_owned());
    }
    let player = &mut game.players[slot];
    player.userinfo = Userinfo::parse(userinfo);
    (player.own_name, player.address) = (player.userinfo.name(), player.userinfo.address());
    game.players[slot].name = guest::identify(game, slot);
    if let Err(reason) = FEATURES.iter().try_for_each(|feature| feature.admit(game, slot)) {
        log_activity(format_args!("{} was refused: {reason}", describe(game, slot)));
        game.players.vacate(slot);
        return Err(reason);
    }
    game.players[slot].presence = Presence::Connecting;
    log_activity(format_args!("{} connected", describe(game, slot)));
    Ok(())
}

pub(crate) fn begin(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let is_new = match player.presence {
        Presence::Absent | Presence::Present => return,
        presence => presence == Presence::Connecting,
    };
    player.presence = Presence::Present;
    player.input = jump_ffi::UserCmd::default();
    player.output.restart(&game.engine.configstring(jump_ffi::cs::STATUS_BAR));
    game.engine.enter_player(slot);
    // What was registered while the client loaded came with the map.
    game.engine.take_reliable_bytes(slot);
    skin::send_all_to(game, slot);
    team::enter(game, slot);
    if is_new {
        guest::announce_entry(game, slot);
    }
    game.notify("entered", |feature, game| feature.entered(game, slot));
}

pub(crate) fn change_userinfo(game: &mut Game, slot: Slot, userinfo: &[u8]) {
    replace_userinfo(game, slot, game.players[slot].userinfo.updated(userinfo));
}

pub(super) fn replace_userinfo(game: &mut Game, slot: Slot, userinfo: Userinfo) {
    let player = &mut game.players[slot];
    if !player.is_connected() || userinfo == player.userinfo {
        return;
    }
    player.userinfo = userinfo;
    renaming::apply_userinfo(game, slot);
}

pub(crate) fn disconnect(game: &mut Game, slot: Slot) {
    let player = &game.players[slot];
    let (name, was_seen) = (player.name, matches!(player.presence, Presence::Present | Presence::ChangingMap));
    let was_seen = was_seen && !guest::is_unannounced(player) && !game.is_hushed(slot);
    forget(game, slot);
    game.engine.reset_player(slot);
    if was_seen {
        game.announce(format!("{} left the game", name.to_text()));
    }
}

/// Ends all that the game holds about a player, without a word to the others.
pub(crate) fn forget(game: &mut Game, slot: Slot) {
    if game.players[slot].is_connected() {
        jump_ffi::guard("a player's leaving", || team::end_attempt(game, slot));
        game.notify("leaving", |feature, game| feature.leaving(game, slot));
        log_activity(format_args!("{} left", describe(game, slot)));
    }
    game.players.vacate(slot);
}

/// The map is changing under a player.
pub(crate) fn leave_map(game: &mut Game, slot: Slot) {
    jump_ffi::guard("a map change", || team::end_attempt(game, slot));
    let player = &mut game.players[slot];
    (player.presence, player.team) = (Presence::ChangingMap, None);
}

fn describe(game: &Game, slot: Slot) -> String {
    let player = &game.players[slot];
    let address = player.address.map_or_else(|| "local".to_owned(), |address| address.to_string());
    format!("{} ({address})", player.name.to_text())
}
