//! Chat.

use jump_ffi::{PrintLevel, Slot};

use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::server::log_activity;

const MAX_CHARACTERS: usize = 150;

/// Lets players talk.
pub struct Chat;

impl Feature for Chat {
    fn commands(&self) -> &'static [Command] {
        const {
            &[Command::player(&["say"], "<text>", "Talks to everyone", |game, slot, args| {
                say(game, slot, args.text_from(0))
            })]
        }
    }
}

/// What is typed at the console and is no command is chat.
pub(crate) fn unknown_command(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    say(game, slot, &format!("{} {}", args.name, args.text_from(0)))
}

fn say(game: &mut Game, slot: Slot, text: &str) -> Outcome {
    let text: String = text.chars().filter(|&c| c != '\n' && c != '\r').take(MAX_CHARACTERS).collect();
    if !text.trim().is_empty() {
        let line = format!("{}: {}", game.players[slot].name.to_text(), text.trim_end());
        log_activity(&line);
        game.print_to_all(PrintLevel::Chat, line);
    }
    Ok(())
}
