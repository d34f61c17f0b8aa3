//! The earlier mods' commands that are left out. They answer, so that an old bind does not turn into chat.

use super::{Command, Outcome};
use crate::game::Feature;

const COMMANDS: &[Command] = &[
    Command::anyone(&["poppins", "playtag", "slap", "throwup", "addball"], "", "", |_, _, _| {
        refuse("That joke is not part of this mod.")
    }),
    Command::anyone(&["stuff"], "", "", |_, _, _| refuse("Nobody can run commands on another player's client here.")),
    Command::player(&["notarget"], "", "", |_, _, _| refuse("Monsters never attack here.")),
    Command::player(&["cpsound"], "", "", |_, _, _| refuse("Checkpoint sounds are set by the map.")),
];

/// Says why a command is gone.
pub struct Retired;

impl Feature for Retired {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }
}

fn refuse(reason: &str) -> Outcome {
    Err(reason.into())
}
