//! Saves a long run from a slip of the finger.

use std::time::Duration;

use jump_ffi::Slot;

use crate::command::{Args, Caller, Command, Outcome};
use crate::game::{Feature, Game};

const PREFERENCE: &str = "killguard";
const DEFAULT_SECONDS: u32 = 30;
/// How soon the second `kill` has to follow.
const CONFIRMATION_TIME: Duration = Duration::from_secs(2);

/// Asks for `kill` twice, of those who want that.
pub struct KillGuard;

/// When a `kill` was last held back.
#[derive(Default)]
pub(super) struct Asked(Option<Duration>);

impl Feature for KillGuard {
    fn commands(&self) -> &'static [Command] {
        const HELP: &str = "Asks for `kill` twice once a run is that long; 30 s by default";
        const { &[Command::player(&["killguard"], "[seconds|off]", HELP, kill_guard)] }
    }

    fn permit(&self, game: &mut Game, caller: Caller, command: &Command, _: &Args) -> Outcome {
        let (Some(slot), "kill") = (caller.slot(), command.name()) else { return Ok(()) };
        let (elapsed, now) = (game.players[slot].timer.elapsed(), game.engine.now());
        let is_long = threshold(game, slot).is_some_and(|seconds| elapsed.ms() / 1000 >= seconds);
        if !is_long || !game.players[slot].timer.is_running() {
            return Ok(());
        }
        match game.players[slot].states.get_mut::<Asked>().0.replace(now) {
            Some(asked) if now.saturating_sub(asked) <= CONFIRMATION_TIME => Ok(()),
            _ => Err(format!("This run is {elapsed} s old. Once more to give it up.").into()),
        }
    }
}

fn threshold(game: &Game, slot: Slot) -> Option<u32> {
    game.players[slot].preference(PREFERENCE)?.parse().ok()
}

fn kill_guard(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let seconds = match args.keyword(0).as_str() {
        "" => threshold(game, slot).is_none().then_some(DEFAULT_SECONDS),
        "on" => Some(DEFAULT_SECONDS),
        "off" | "0" => None,
        _ => Some(args.required(0)?),
    };
    match seconds {
        Some(seconds) => {
            game.set_preference(slot, PREFERENCE, seconds);
            game.tell(slot, format!("After {seconds} s of a run, \"kill\" has to be given twice."));
        }
        None => {
            game.set_preference(slot, PREFERENCE, "off");
            game.tell(slot, "\"kill\" acts at once.");
        }
    }
    Ok(())
}
