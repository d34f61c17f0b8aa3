//! What a replay says about itself. `format/frozen.rs` stores it; `Serialize` gives the JSON that `jumpctl` prints.

use serde::Serialize;

use crate::{Extras, Run};

/// The part of a replay that can be read without unpacking the rest.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Header {
    pub run: Run,
    pub span: Span,
    /// `None` in an imported replay.
    pub setup: Option<Setup>,
    #[serde(skip_serializing_if = "Extras::is_empty")]
    pub extras: Extras,
}

impl Header {
    /// The header of a run that has no extras.
    pub fn new(run: Run, span: Span, setup: Option<Setup>) -> Self {
        Self { run, span, setup, extras: Extras::default() }
    }
}

/// Where the timed run lies within the recording.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Span {
    /// The index of the sample, and the command, that started the timer.
    pub start: u32,
    /// The index of the one that finished the run. `None` if the recording was cut before it.
    pub finish: Option<u32>,
    /// The value of [`super::Sample::at`] at which the timer read zero.
    pub zero_at: u32,
}

/// The software and settings that a run was made with.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Setup {
    /// The game library's version and commit.
    pub game_version: String,
    /// Rises whenever the same inputs may give another path.
    pub rules_version: u16,
    /// The server's `version` cvar.
    pub engine: String,
    pub client: Client,
    pub movement: Movement,
}

/// The player's program, as far as it told the server. Its text is untrusted.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Client {
    /// Its name and version as it states them; empty if it did not.
    pub version: String,
    /// 34 for the original protocol, 35 for R1Q2's and 36 for Q2PRO's; 0 if unknown.
    pub protocol: u16,
    /// The revision of protocol 35 or 36.
    pub protocol_minor: u16,
}

/// The settings that `Pmove` used for this client.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Movement {
    /// `sv_airaccelerate`.
    pub air_accelerate: f32,
    /// Whether a hard landing allowed an immediate jump.
    pub strafejump_hack: bool,
    /// Q2PRO's `sv_waterjump_hack`, as it applied to this client.
    pub waterjump_hack: bool,
    /// Q2PRO's `sv_qwmod`.
    pub qw_mode: u8,
}

/// The state before a recording's first command.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Beginning {
    /// Where this attempt spawned, in eighths of a unit.
    pub spawn: [i16; 3],
    /// Whether the recording goes back to that spawn, apart from `skipped_ms` in which the player only came to rest.
    pub from_spawn: bool,
    /// How much command time before the first command was left out.
    pub skipped_ms: u32,
    /// How many server frames the map had run.
    pub server_frame: u32,
    /// The fields of the engine's `pmove_state_t`, from here to `delta_angles`.
    pub origin: [i16; 3],
    pub velocity: [i16; 3],
    pub pm_flags: u8,
    pub pm_time: u8,
    pub gravity: i16,
    pub delta_angles: [i16; 3],
    /// Movers, projectiles and the rest, in the game's own encoding for [`Setup::rules_version`].
    pub world: Vec<u8>,
}

impl Beginning {
    /// Whether the player lies still, straight below the spawn. Only then may a wait before it be left out.
    pub fn rests_below_spawn(&self) -> bool {
        // The engine nudges a player who spawns against a wall by an eighth.
        let is_level = |axis: usize| self.origin[axis].abs_diff(self.spawn[axis]) <= 1;
        self.velocity == [0; 3] && is_level(0) && is_level(1) && self.origin[2] <= self.spawn[2].saturating_add(1)
    }
}
