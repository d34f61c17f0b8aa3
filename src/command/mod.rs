//! Console commands. Each is declared once; `help`, the manual and the usage message all read that declaration.

mod args;
mod dispatch;
mod help;
mod kept_names;
mod refusal;
mod retired;
mod rights;
pub(crate) mod transcript;

pub use args::Args;
use dispatch::find;
pub use dispatch::{all, run_line};
pub(crate) use dispatch::{from_client, from_console};
pub use help::{Help, HelpTopic, Purpose};
use jump_ffi::Slot;
pub use kept_names::{as_typed, is_kept};
pub use refusal::Refusal;
pub use retired::Retired;
pub use rights::{Right, level_needed, level_of, require_rank_over};
pub use transcript::Transcript;

use crate::game::{Game, PlayerStates};
use crate::player::PlayerId;

crate::game::states! {
    OnGame is GameStates.command {
        index: dispatch::Index => Forever,
        told: transcript::Told => Forever,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.command {
    }
}

/// A command, with all that is said about it.
#[derive(Clone, Copy)]
pub struct Command {
    /// Its name, then its aliases, in lower case.
    pub names: &'static [&'static str],
    /// Its arguments, as in `<map> [page]`.
    pub usage: &'static str,
    /// One line, without a full stop. Empty for a command that only clients' own scripts send.
    pub help: &'static str,
    /// The admin level that it needs by default; 0 for everyone.
    pub level: u8,
    pub handler: Handler,
}

/// Who can give a command, and what it does.
#[derive(Clone, Copy)]
pub enum Handler {
    Player(fn(&mut Game, Slot, &Args) -> Outcome),
    /// A player, or the console and rcon as `sv <name>`.
    Anyone(fn(&mut Game, Caller, &Args) -> Outcome),
    Console(fn(&mut Game, &Args) -> Outcome),
}

type Names = &'static [&'static str];

impl Command {
    /// A command for players.
    pub const fn player(
        names: Names,
        usage: &'static str,
        help: &'static str,
        run: fn(&mut Game, Slot, &Args) -> Outcome,
    ) -> Self {
        Self { names, usage, help, level: 0, handler: Handler::Player(run) }
    }

    /// A command for players and the console.
    pub const fn anyone(
        names: Names,
        usage: &'static str,
        help: &'static str,
        run: fn(&mut Game, Caller, &Args) -> Outcome,
    ) -> Self {
        Self { names, usage, help, level: 0, handler: Handler::Anyone(run) }
    }

    /// A command for the console alone.
    pub const fn console(
        names: Names,
        usage: &'static str,
        help: &'static str,
        run: fn(&mut Game, &Args) -> Outcome,
    ) -> Self {
        Self { names, usage, help, level: 0, handler: Handler::Console(run) }
    }

    /// Keeps the command for admins of this level or higher.
    pub const fn level(self, level: u8) -> Self {
        Self { level, ..self }
    }

    /// The first of its names.
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Its name and arguments.
    pub fn synopsis(&self) -> String {
        format!("{} {}", self.name(), self.usage).trim_end().to_owned()
    }

    /// Whether its arguments must stay out of logs and chat.
    pub fn takes_a_password(&self) -> bool {
        self.usage.contains("password")
    }

    /// Whether the command is meant for this kind of caller, whatever their level.
    pub fn is_for(&self, caller: Caller) -> bool {
        !matches!(
            (self.handler, caller),
            (Handler::Player(_), Caller::Console) | (Handler::Console(_), Caller::Player(_))
        )
    }
}

/// Who gave a command. It can be kept: it never comes to mean a later player in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    Player(PlayerId),
    /// The server's console, or rcon.
    Console,
}

impl Caller {
    /// The player's slot; `None` for the console.
    pub fn slot(self) -> Option<Slot> {
        match self {
            Self::Player(id) => Some(id.slot),
            Self::Console => None,
        }
    }
}

impl From<PlayerId> for Caller {
    fn from(id: PlayerId) -> Self {
        Self::Player(id)
    }
}

impl Game {
    /// A caller's own state.
    pub fn states_of(&mut self, caller: Caller) -> &mut PlayerStates {
        match caller.slot() {
            Some(slot) => &mut self.players[slot].states,
            None => &mut self.console_states,
        }
    }

    /// Tells a caller why something was refused, if it was.
    pub fn explain(&mut self, caller: Caller, outcome: Outcome) {
        if let Err(Refusal::Because(reason)) = outcome {
            self.reply(caller, reason);
        }
    }

    /// Whether a caller is still connected.
    pub fn is_here(&self, caller: Caller) -> bool {
        match caller {
            Caller::Player(id) => self.players.find(id).is_some(),
            Caller::Console => true,
        }
    }
}

/// How a command ended.
pub type Outcome = Result<(), Refusal>;
