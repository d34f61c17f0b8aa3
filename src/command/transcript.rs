//! `sv answer`. Rcon returns only what a command prints at once, and most of ours answer a frame later.

use super::{Args, Command, Outcome};
use crate::game::{Feature, Game};

const NAME: &str = "answer";
const MOST_BYTES: usize = 8192;

/// What the console has been told since its last command.
#[derive(Default)]
pub(super) struct Told(String);

/// Repeats answers for rcon.
pub struct Transcript;

impl Feature for Transcript {
    fn commands(&self) -> &'static [Command] {
        const { &[Command::console(&[NAME], "", "Repeats the answer to the last command, for rcon", repeat)] }
    }
}

/// Monitors poll `sv status` in between.
pub(super) fn begin(game: &mut Game, args: &Args) {
    if ![NAME, "status"].iter().any(|name| args.name.eq_ignore_ascii_case(name)) {
        game.states.get_mut::<Told>().0.clear();
    }
}

pub(crate) fn note(game: &mut Game, lines: &str) {
    let told = &mut game.states.get_mut::<Told>().0;
    if told.len() < MOST_BYTES {
        told.extend([lines, "\n"]);
    }
}

fn repeat(game: &mut Game, _: &Args) -> Outcome {
    let told = &game.states.get::<Told>().0;
    game.print_to_console(if told.is_empty() { "There is no answer yet." } else { told });
    Ok(())
}
