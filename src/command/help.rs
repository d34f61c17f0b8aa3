//! `help`, from the commands' declarations.

use jump_hud::green;

use super::{Args, Caller, Command, Outcome, all, as_typed, find, level_needed, level_of};
use crate::game::{Feature, Game};
use crate::{display, output};

/// Lists and explains commands.
pub struct Help;

impl Feature for Help {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::anyone(
                    &["help"],
                    "[command]",
                    "Explains a command; alone, as F1, it works like `score`",
                    help,
                ),
                Command::anyone(&["commands", "!commands", "!help"], "[command]", "Lists the commands", commands),
            ]
        }
    }
}

#[derive(Default)]
pub(super) struct HasSeenList(bool);

/// F1 sends `help`, and has opened the scoreboard for twenty years. So only the first press prints the list too.
fn help(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    if let (Some(slot), None) = (caller.slot(), args.get(0)) {
        display::next_board(game, slot);
        if std::mem::replace(&mut game.players[slot].states.get_mut::<HasSeenList>().0, true) {
            return Ok(());
        }
    }
    commands(game, caller, args)
}

fn commands(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let text = match args.get(0) {
        None => list(game, caller),
        Some(name) => explain(find(game, name, caller).ok_or_else(|| format!("There is no command \"{name:.32}\"."))?),
    };
    game.reply(caller, text);
    Ok(())
}

fn list(game: &Game, caller: Caller) -> String {
    let level = level_of(game, caller);
    let mut names: Vec<&str> = all()
        .filter(|command| command.is_for(caller) && level_needed(game, command) <= level && !command.help.is_empty())
        .map(Command::name)
        .collect();
    names.sort_unstable();
    format!("{}\n{}", green("Commands (\"help <command>\" explains one):"), output::wrap(names))
}

fn explain(command: &Command) -> String {
    let mut text = format!("{}\n  {}.", green(command.synopsis()), command.help.replace('`', "\""));
    if command.names.len() > 1 {
        let others: Vec<String> = command.names[1..].iter().map(|name| as_typed(name)).collect();
        text += &format!("\n  Also: {}", others.join(", "));
    }
    text
}
