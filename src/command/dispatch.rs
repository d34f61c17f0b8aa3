//! Finds the command that was typed and runs it.

use std::collections::HashMap;

use arrayvec::ArrayVec;
use jump_ffi::Slot;

use super::{Args, Caller, Command, Handler, Outcome, Refusal, level_needed, level_of};
use crate::game::Game;
use crate::{FEATURES, player};

/// Every command.
pub fn all() -> impl Iterator<Item = &'static Command> {
    FEATURES.iter().flat_map(|feature| feature.commands())
}

/// The commands under each name and alias. A name can mean one thing to players and another to the console.
pub(super) struct Index(HashMap<&'static str, ArrayVec<&'static Command, 2>>);

impl Default for Index {
    fn default() -> Self {
        let mut index = Self(HashMap::new());
        for command in all() {
            command.names.iter().for_each(|name| index.0.entry(name).or_default().push(command));
        }
        index
    }
}

/// The command that has this name or alias, in any case, for this kind of caller.
pub(super) fn find(game: &Game, name: &str, caller: Caller) -> Option<&'static Command> {
    let index = &game.states.get::<Index>().0;
    let named = index.get(name).or_else(|| index.get(name.to_ascii_lowercase().as_str()))?;
    named.iter().copied().find(|command| command.is_for(caller))
}

/// Runs a line as if the caller had typed it.
pub fn run_line(game: &mut Game, caller: Caller, line: &str) {
    run(game, caller, &Args::from_line(line));
}

pub(crate) fn from_client(game: &mut Game, slot: Slot) {
    let player = &game.players[slot];
    if player.is_present() {
        run(game, player.id.into(), &Args::from_engine(&game.engine));
    }
}

pub(crate) fn from_console(game: &mut Game) {
    let args = Args::from_engine(&game.engine).shifted();
    super::transcript::begin(game, &args);
    run(game, Caller::Console, &args);
}

fn run(game: &mut Game, caller: Caller, args: &Args) {
    let command = find(game, &args.name, caller);
    let outcome = match (command, caller.slot()) {
        (Some(command), _) => permit_and_run(game, caller, command, args),
        (None, Some(slot)) => {
            FEATURES.iter().find_map(|feature| feature.unknown_command(game, slot, args)).unwrap_or(Ok(()))
        }
        (None, None) => Err(format!("\"sv {}\" is not a command; \"sv help\" lists them.", args.name).into()),
    };
    if let Some(command) = command {
        FEATURES.iter().for_each(|feature| feature.command_ran(game, caller, command, args, &outcome));
    }
    match (outcome, command) {
        (Err(Refusal::Usage), Some(command)) => game.reply(caller, format!("Usage: {}", command.synopsis())),
        (outcome, _) => game.explain(caller, outcome),
    }
}

fn permit_and_run(game: &mut Game, caller: Caller, command: &Command, args: &Args) -> Outcome {
    let level = level_needed(game, command);
    if level_of(game, caller) < level {
        return Err(format!("\"{}\" needs admin level {level}.", command.name()).into());
    }
    player::note_command(game, caller, command);
    FEATURES.iter().try_for_each(|feature| feature.permit(game, caller, command, args))?;
    match (command.handler, caller.slot()) {
        (Handler::Anyone(run), _) => run(game, caller, args),
        (Handler::Player(run), Some(slot)) => run(game, slot, args),
        (Handler::Console(run), None) => run(game, args),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_name_has_two_meanings_for_one_caller() {
        let (mut for_players, mut for_console) = (HashSet::new(), HashSet::new());
        for command in all() {
            for name in command.names {
                assert_eq!(*name, name.to_ascii_lowercase());
                assert!(matches!(command.handler, Handler::Console(_)) || for_players.insert(name), "{name}");
                assert!(matches!(command.handler, Handler::Player(_)) || for_console.insert(name), "{name}");
            }
        }
    }
}
