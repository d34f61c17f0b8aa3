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

/// The earlier names of this connection that somebody ignores. A new name does not get a player heard again.
#[derive(Default)]
pub(super) struct IgnoredAs(Vec<PlayerName>);

/// The names under which a player may be ignored.
pub(super) fn names_of(player: &Player) -> impl Iterator<Item = PlayerName> {
    player.states.get::<IgnoredAs>().0.iter().copied().chain([player.name])
}

pub(super) fn follow_rename(game: &mut Game, slot: Slot, old_name: PlayerName) {
    let player = &game.players[slot];
    // An owner is a guest until their client has shown its login, and is not the guest whom somebody ignores.
    let has_logged_in = old_name.looks_like(&player.name.as_guest());
    let is_known = names_of(player).any(|name| name.looks_like(&old_name));
    if !has_logged_in && !is_known && game.players.connected().any(|listener| ignores(listener, old_name)) {
        game.players[slot].states.get_mut::<IgnoredAs>().0.push(old_name);
    }
}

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
    let meant: Vec<PlayerName> = match listed {
        Some((name, ())) => vec![name],
        None => game.players.named(word, Some(slot)).iter().flat_map(|&other| names_of(&game.players[other])).collect(),
    };
    names.retain(|name| !meant.iter().any(|meant| meant.looks_like(name)));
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
