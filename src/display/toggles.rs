//! `hud` and `cleanhud`: each player chooses their own elements.

use jump_ffi::Slot;
use jump_hud::green;

use super::{Widget, all_widgets, rebuild_status_bar};
use crate::command::{Args, Command, Outcome, Refusal};
use crate::game::Game;
use crate::player::{Player, Switch};

/// The preference that lists, between spaces, the widgets that a player has switched off.
const HIDDEN: &str = "hud_hidden";
const CLEAN: Switch = Switch { name: "cleanhud", default: false };
/// What a clean HUD keeps.
const ESSENTIAL: [&str; 5] = ["timer", "speed", "keys", "vote", "heat"];

pub(super) const COMMANDS: &[Command] = &[
    Command::player(&["hud"], "[<element>|all [on|off]]", "Lists the HUD's elements, or switches one", hud),
    Command::player(&["cleanhud"], "[on|off]", "Reduces the HUD to timer, speed, keys, votes and heats", clean_hud),
];

/// Whether a player wants a widget.
pub fn shows(player: &Player, widget: &str) -> bool {
    !is_hidden(player, widget) && (!CLEAN.is_on(player) || ESSENTIAL.contains(&widget))
}

fn is_hidden(player: &Player, widget: &str) -> bool {
    player.preference(HIDDEN).is_some_and(|hidden| hidden.split(' ').any(|name| name == widget))
}

/// An element may have a widget for each of several modes.
fn elements() -> Vec<&'static Widget> {
    let mut elements: Vec<&Widget> = all_widgets().collect();
    elements.sort_by_key(|widget| widget.name);
    elements.dedup_by_key(|widget| widget.name);
    elements
}

fn hud(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let (chosen, player) = (args.keyword(0), &game.players[slot]);
    if chosen.is_empty() {
        game.tell(slot, list(player));
        return Ok(());
    }
    if chosen != "all" && !all_widgets().any(|widget| widget.name == chosen) {
        return Err(format!("The HUD has no element \"{chosen:.32}\"; \"hud\" lists them.").into());
    }
    let show = match args.keyword(1).as_str() {
        "" => chosen == "all" || is_hidden(player, &chosen),
        "on" | "1" => true,
        "off" | "0" => false,
        _ => return Err(Refusal::Usage),
    };
    let hides = |name: &&str| if chosen == "all" || chosen == *name { !show } else { is_hidden(player, name) };
    let hidden: Vec<&str> = elements().iter().map(|widget| widget.name).filter(hides).collect();
    let note = if show && CLEAN.is_on(player) { " \"cleanhud\" is on, and may still hide it." } else { "" };
    game.set_preference(slot, HIDDEN, hidden.join(" "));
    game.tell(slot, format!("HUD: {chosen} {}.{note}", position(show)));
    rebuild_status_bar(game, slot);
    Ok(())
}

fn list(player: &Player) -> String {
    let row = |widget: &&Widget| {
        format!("\n {:<12} {:<3}  {}", widget.name, position(shows(player, widget.name)), widget.help.replace('`', ""))
    };
    green("The HUD (\"hud <element>\" switches one):") + &elements().iter().map(row).collect::<String>()
}

fn clean_hud(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let is_on = CLEAN.set_by(game, slot, args)?;
    game.tell(slot, format!("Clean HUD: {}.", position(is_on)));
    rebuild_status_bar(game, slot);
    Ok(())
}

fn position(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}
