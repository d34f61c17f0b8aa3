//! What a player chooses not to read.

use jump_ffi::Slot;
use jump_runs::PlayerName;

use crate::command::{Args, Outcome, Refusal};
use crate::game::Game;
use crate::player::{Player, Switch};

pub(super) const SHOW_CHAT: Switch = Switch { name: "showchat", default: true };
/// Names, a line each.
const IGNORED: &str = "ignored";
const MOST_IGNORED: usize = 32;

pub(super) fn ignores(listener: &Player, speaker: PlayerName) -> bool {
    ignored(listener).any(|name| name.eq_ignore_ascii_case(&speaker.to_text()))
}

fn ignored(player: &Player) -> impl Iterator<Item = &str> {
    player.preference(IGNORED).unwrap_or_default().split_terminator('\n')
}

pub(super) fn ignore(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let mut names: Vec<String> = ignored(&game.players[slot]).map(str::to_owned).collect();
    if args.get(0).is_some() {
        let target = &game.players[game.players.named(args.text_from(0))?];
        if target.slot() == slot {
            return Err("That is you.".into());
        }
        if !ignores(&game.players[slot], target.name) {
            names.insert(0, target.name.to_text());
            names.truncate(MOST_IGNORED);
        }
    }
    keep(game, slot, &names);
    Ok(())
}

pub(super) fn unignore(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let word = args.get(0).map(|_| args.text_from(0)).ok_or(Refusal::Usage)?;
    // They may have left.
    let present = game.players.named(word).map(|target| game.players[target].name.to_text()).unwrap_or_default();
    let is_meant = |name: &str| word == "all" || name.eq_ignore_ascii_case(word) || name.eq_ignore_ascii_case(&present);
    let names: Vec<String> = ignored(&game.players[slot]).filter(|name| !is_meant(name)).map(str::to_owned).collect();
    keep(game, slot, &names);
    Ok(())
}

fn keep(game: &mut Game, slot: Slot, names: &[String]) {
    game.set_preference(slot, IGNORED, names.join("\n"));
    game.tell(slot, format!("You ignore {}.", if names.is_empty() { "nobody".to_owned() } else { names.join(", ") }));
}

pub(super) fn show_chat(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let is_on = SHOW_CHAT.set_by(game, slot, args)?;
    game.tell(slot, if is_on { "Public chat is shown." } else { "Public chat is hidden." });
    Ok(())
}
