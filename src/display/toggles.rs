//! `hud` and `cleanhud`: each player chooses their own style and elements.

use jump_ffi::Slot;
use jump_hud::{Style, green};

use super::{Widget, all_widgets, rebuild_status_bar};
use crate::command::{Args, Command, Outcome, Refusal};
use crate::game::Game;
use crate::player::{Player, Switch};
use crate::server::CvarDeclaration;

/// The preference that lists, between spaces, the widgets that a player has switched off.
const HIDDEN: &str = "hud_hidden";
const CLEAN: Switch = Switch { name: "cleanhud", default: false };
/// What a clean HUD keeps.
const ESSENTIAL: [&str; 8] = ["timer", "speed", "keys", "unranked", "finish", "vote", "heat", "cup"];
/// The preference that names a player's style. Without it, or as `default`, they have the server's.
const STYLE: &str = "hud_style";
const STYLES: [(&str, Style); 2] = [("standard", Style::Standard), ("classic", Style::Classic)];

pub(super) const DEFAULT_STYLE: CvarDeclaration = CvarDeclaration::new(
    "jump_hud",
    "standard",
    "The HUD of players who have not chosen one: `standard` or `classic`. A change holds from the next map",
);

pub(super) const COMMANDS: &[Command] = &[
    Command::player(
        &["hud"],
        "[classic | standard | default | <element>|all [on|off]]",
        "Chooses the HUD's style, lists its elements, or switches one",
        hud,
    ),
    Command::player(&["cleanhud"], "[on|off]", "Reduces the HUD to the run itself, votes and heats", clean_hud),
];

/// The player's choice, or else the operator's.
pub(super) fn style(game: &Game, player: &Player) -> Style {
    let chosen = player.preference(STYLE).and_then(style_named);
    chosen.or_else(|| style_named(&DEFAULT_STYLE.text(&game.engine))).unwrap_or_default()
}

/// Whether the player's status bar is classic's.
pub fn has_classic_hud(game: &Game, player: &Player) -> bool {
    style(game, player) == Style::Classic
}

pub(super) fn check_default_style(game: &Game) {
    let name = DEFAULT_STYLE.text(&game.engine);
    if style_named(&name).is_none() {
        log::warn!("jump_hud is \"{name:.32}\", which is neither \"standard\" nor \"classic\": using the standard HUD");
    }
}

fn style_named(name: &str) -> Option<Style> {
    STYLES.into_iter().find(|(known, _)| name.trim().eq_ignore_ascii_case(known)).map(|(_, style)| style)
}

fn style_name(style: Style) -> &'static str {
    STYLES.into_iter().find(|&(_, known)| known == style).map_or("", |(name, _)| name)
}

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
        game.tell(slot, list(game, player));
        return Ok(());
    }
    if chosen == "default" || style_named(&chosen).is_some() {
        return choose_style(game, slot, &chosen, &args.keyword(1));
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

fn choose_style(game: &mut Game, slot: Slot, name: &str, position: &str) -> Outcome {
    let name = match (name, position) {
        (_, "" | "on" | "1") => name,
        ("classic", "off" | "0") => "standard",
        _ => return Err(Refusal::Usage),
    };
    game.set_preference(slot, STYLE, name);
    game.tell(slot, format!("HUD: {}.", style_name(style(game, &game.players[slot]))));
    rebuild_status_bar(game, slot);
    Ok(())
}

fn list(game: &Game, player: &Player) -> String {
    let row = |widget: &&Widget| {
        format!("\n {:<12} {:<3}  {}", widget.name, position(shows(player, widget.name)), widget.help.replace('`', ""))
    };
    let style = style_name(style(game, player));
    let rows: String = elements().iter().map(row).collect();
    let heading = green("The HUD (\"hud <element>\" switches one):");
    format!("{heading}{rows}\nIts style is {style}. \"hud classic\" and \"hud standard\" change that.")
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
