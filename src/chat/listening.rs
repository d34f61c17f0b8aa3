//! What a player chooses not to read.

use jump_ffi::Slot;
use jump_runs::{Fit, PlayerName, Spelling};

use crate::command::{Args, Outcome, Refusal};
use crate::game::Game;
use crate::player::{Player, Switch, spelled};

pub(super) const SHOW_CHAT: Switch = Switch { name: "showchat", default: true };
/// Names, a line each.
const IGNORED: &str = "ignored";
const MOST_IGNORED: usize = 32;

pub(super) fn ignores(listener: &Player, speaker: PlayerName) -> bool {
    ignored(listener).any(|name| name.looks_like(&speaker))
}

fn ignored(player: &Player) -> impl Iterator<Item = PlayerName> {
    player.preference(IGNORED).unwrap_or_default().split_terminator('\n').filter_map(|name| name.parse().ok())
}

pub(super) fn ignore(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    if args.get(0).is_none() {
        keep(game, slot, ignored(&game.players[slot]).collect());
        return Ok(());
    }
    game.find_player(game.players[slot].id.into(), args.text_from(0), move |game, target| {
        if target.slot == Some(slot) {
            return Err("That is you.".into());
        }
        let others = ignored(&game.players[slot]).filter(|name| !name.looks_like(&target.name));
        keep(game, slot, [target.name].into_iter().chain(others).take(MOST_IGNORED).collect());
        Ok(())
    })
}

pub(super) fn unignore(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let word = args.get(0).map(|_| args.text_from(0)).ok_or(Refusal::Usage)?;
    let mut names: Vec<PlayerName> = ignored(&game.players[slot]).filter(|_| word != "all").collect();
    // The list follows an account, so it can hold names that this server has never seen.
    let loosest = if Spelling::bare_number(word).is_some() { Fit::Alike } else { Fit::Part };
    let listed =
        spelled(word)?.choose(names.iter().map(|&name| (name, ())), loosest).map_err(|tie| format!("{tie}."))?;
    let meant = listed.map(|(name, ())| name).or_else(|| Some(game.players[game.players.named(word).ok()?].name));
    names.retain(|name| meant.is_none_or(|meant| !meant.looks_like(name)));
    keep(game, slot, names);
    Ok(())
}

fn keep(game: &mut Game, slot: Slot, names: Vec<PlayerName>) {
    let names: Vec<String> = names.iter().map(PlayerName::to_text).collect();
    game.set_preference(slot, IGNORED, names.join("\n"));
    game.tell(slot, format!("You ignore {}.", if names.is_empty() { "nobody".to_owned() } else { names.join(", ") }));
}

pub(super) fn show_chat(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let is_on = SHOW_CHAT.set_by(game, slot, args)?;
    game.tell(slot, if is_on { "Public chat is shown." } else { "Public chat is hidden." });
    Ok(())
}
