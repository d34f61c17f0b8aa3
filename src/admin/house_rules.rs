//! Restrictions on everyone, and small powers over single players.

use jump_ffi::Slot;
use jump_runs::Team;

use super::login;
use crate::command::{Args, Caller, Command, Outcome, Refusal};
use crate::display;
use crate::game::Game;
use crate::server::CvarDeclaration;
use crate::{player, practice};

pub(super) const PASSWORD: CvarDeclaration =
    CvarDeclaration::new("password", "", "If set, only clients whose own `password` is the same can connect");

/// What `gtourney` forbids.
const NOT_IN_A_TOURNAMENT: &[&str] =
    &["store", "rewind", "undo", "takeover", "goto", "hook", "+hook", "noclip", "god", "replay", "mapvote"];

pub(super) fn check_password(game: &Game, slot: Slot) -> Result<(), String> {
    let wanted = PASSWORD.text(&game.engine);
    if ["", "none"].contains(&wanted.as_str()) || game.players[slot].userinfo.get("password") == Some(&wanted) {
        return Ok(());
    }
    Err("This server needs a password: set the cvar password and connect again.".into())
}

pub(super) fn permit(game: &Game, command: &Command) -> Outcome {
    if game.gsets().gtourney && NOT_IN_A_TOURNAMENT.contains(&command.name()) {
        return Err(format!("\"{}\" is off under tournament rules.", command.name()).into());
    }
    Ok(())
}

pub(super) fn permit_join(game: &Game, team: Team) -> Outcome {
    if game.gsets().read_only_mode && team == Team::Hard {
        return Err("This server takes no new times at present; Easy is open.".into());
    }
    Ok(())
}

/// Applies a setting that has just changed to those who are playing.
pub(super) fn enforce(game: &mut Game) {
    for slot in game.players.present_slots() {
        if game.gsets().read_only_mode && game.players[slot].team == Some(Team::Hard) {
            player::join(game, slot, Some(Team::Easy));
            game.tell(slot, "This server takes no new times at present, so you are on Easy.");
        }
    }
}

pub(super) fn bring(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let named = |word| game.players.named(word, caller.slot());
    // Two words can also be one name.
    let (target, host) = match (named(args.text_from(0)), caller.slot(), args.words()) {
        (Ok(target), Some(own), _) => (target, own),
        (_, _, [target, host]) => (named(target)?, named(host)?),
        (Err(refusal), Some(_), _) => return Err(refusal),
        (_, None, _) => return Err(Refusal::Usage),
    };
    if !game.players[host].is_present() {
        return Err(format!("{} is still loading the map.", game.players[host].name.to_text()).into());
    }
    let (player, origin) = (&game.players[target], game.players[host].body.origin);
    if !player.is_present() || player.team == Some(Team::Hard) {
        return Err(format!("{} is on Hard or still loading, and cannot be moved.", player.name.to_text()).into());
    }
    let refusal = format!("There is no room for {} there.", player.name.to_text());
    let why = format!("{} brought you here.", super::public_name(game, caller));
    practice::set_down(game, target, origin, &why).ok_or(refusal)?;
    Ok(())
}

pub(super) fn whois(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let player = &game.players[game.players.named(args.text_from(0), caller.slot())?];
    let address = player.address.map_or("this machine".to_owned(), |address| address.to_string());
    let account = login::account(player).map(|account| format!(", admin {account} of level {}", player.admin_level));
    let client = player.userinfo.get("version").map(|version| format!(", client {version:.40}"));
    let details = account.unwrap_or_default() + &client.unwrap_or_default();
    game.reply(caller, format!("{} is player {} from {address}{details}.", player.name.to_text(), player.number()));
    Ok(())
}

pub(super) fn toggle_hud(game: &mut Game, _: Caller, _: &Args) -> Outcome {
    let is_off = display::switch_all_status_bars(game);
    game.announce(if is_off { "Everyone's HUD is off until the next map." } else { "The HUD is back on." });
    Ok(())
}
