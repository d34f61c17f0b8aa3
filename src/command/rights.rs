//! Which admin level each command needs.

use jump_ffi::Slot;
use jump_mapfile::Settings;

use super::{Caller, Command, Outcome};
use crate::game::Game;

/// Classic sets one level for each of these groups. Any other admin command is a right of its own.
const GROUPS: &[(&str, &[&str])] = &[
    (
        "addent",
        &[
            "addbox",
            "addclip",
            "movebox",
            "skinbox",
            "alignent",
            "shiftent",
            "moveent",
            "skinent",
            "rement",
            "listents",
            "remallents",
            "lock",
        ],
    ),
    ("addmap", &["addmaps", "remmap"]),
    ("adminedit", &["addadmin", "remadmin", "changeadmin", "listadmin"]),
    ("ban", &["mute", "banadd", "remban", "banlist", "banflags"]),
    ("changename", &["mergeplayers"]),
    ("ip", &["whois"]),
    ("max", &["aset"]),
    ("model", &["skinlist"]),
    ("remtimes", &["remtime", "remalltimes", "restoretime", "listremoved", "newboard"]),
    ("silence", &["unsilence"]),
    ("vote", &["mvote", "pvote", "cvote", "dvotes"]),
];

/// Something that takes an admin level, set in `jump_mod.cfg` as `ADMIN_<NAME>_LEVEL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Right {
    pub name: &'static str,
    default_level: u8,
}

impl Right {
    /// To boot without a vote.
    pub const BOOT: Self = Self { name: "boot", default_level: 2 };
    /// To silence without a vote.
    pub const SILENCE: Self = Self { name: "silence", default_level: 1 };
    /// To wear a model of `models.cfg`.
    pub const MODEL: Self = Self { name: "model", default_level: 5 };
    /// To call votes at any time, however many have failed.
    pub const NO_VOTE_LIMITS: Self = Self { name: "nomaxvotes", default_level: 2 };

    /// The right that a command needs, if any.
    pub fn of(command: &Command) -> Option<Self> {
        let group = || GROUPS.iter().find(|(_, commands)| commands.contains(&command.name()));
        (command.level > 0)
            .then(|| Self { name: group().map_or(command.name(), |(name, _)| name), default_level: command.level })
    }

    /// Every right, by name.
    pub fn all() -> Vec<Self> {
        let mut rights: Vec<Self> = super::all().filter_map(Self::of).collect();
        rights.extend([Self::BOOT, Self::SILENCE, Self::NO_VOTE_LIMITS]);
        rights.sort_by_key(|right| right.name);
        rights.dedup();
        rights
    }

    /// The level that it needs on this server.
    pub fn level(self, game: &Game) -> u8 {
        game.states.get::<Settings>().levels.get(self.name).copied().unwrap_or(self.default_level)
    }

    /// Whether the caller's level is high enough.
    pub fn is_held_by(self, game: &Game, caller: Caller) -> bool {
        level_of(game, caller) >= self.level(game)
    }
}

/// The level that a command needs on this server; 0 for everyone.
pub fn level_needed(game: &Game, command: &Command) -> u8 {
    Right::of(command).map_or(0, |right| right.level(game))
}

/// The caller's admin level. The console is above all.
pub fn level_of(game: &Game, caller: Caller) -> u8 {
    caller.slot().map_or(u8::MAX, |slot| game.players[slot].admin_level)
}

/// Admins act only against those below them.
pub fn require_rank_over(game: &Game, caller: Caller, target: Slot) -> Outcome {
    let target = &game.players[target];
    if target.admin_level >= level_of(game, caller) {
        return Err(format!("{} is an admin of your level or higher.", target.name.to_text()).into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commands_of_a_right_agree_on_its_level() {
        for pair in Right::all().windows(2) {
            assert_ne!(pair[0].name, pair[1].name);
        }
    }
}
