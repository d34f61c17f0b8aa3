//! A course and one player's input.

use std::collections::BTreeMap;
use std::fmt;

use jump_ffi::UserCmd;

/// What is played.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// The map's name.
    pub map: String,
    /// The map and its overrides, by their paths under the jump folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The first is the userinfo that connects the player.
    pub rows: Vec<Row>,
    /// The rows before this one join a team, and are not compared.
    pub first_compared: usize,
    /// Whether the engine offers what gives a player a world of their own, as Q2PRO does.
    pub has_own_world: bool,
}

/// One thing that a client sends.
#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Move(UserCmd),
    Command(String),
    Userinfo(String),
}

/// The row as `input.csv` has it.
impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Move(UserCmd { msec, buttons, angles: [pitch, yaw, _], forward, side, up, .. }) => {
                write!(out, "move,{msec},{},{pitch},{yaw},{forward},{side},{up}", buttons.bits())
            }
            Self::Command(line) => write!(out, "command,{line}"),
            Self::Userinfo(info) => write!(out, "userinfo,{info}"),
        }
    }
}
