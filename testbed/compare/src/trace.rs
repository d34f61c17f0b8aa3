//! What a game made of a scenario.

use std::fmt;

use jump_ffi::{MoveFlags, MoveState};
use jump_testbed::Vec3;
use serde::{Deserialize, Serialize};

/// Everything from the scenario's first compared row on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    pub moves: Vec<Move>,
    pub frames: Vec<Frame>,
    pub finish: Option<Finish>,
    /// What the player was told, with the row by which it had been printed. It is shown, and not compared.
    pub prints: Vec<(usize, String)>,
}

/// What `Pmove` returned for a row. Positions and velocities are in eighths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub row: usize,
    pub x: i16,
    pub y: i16,
    pub z: i16,
    pub vx: i16,
    pub vy: i16,
    pub vz: i16,
    #[serde(rename = "type")]
    pub kind: i32,
    pub flags: u8,
    pub time: u8,
    pub gravity: i16,
    pub dpitch: i16,
    pub dyaw: i16,
    pub droll: i16,
}

/// What the player saw after a server frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The row that came next.
    pub row: usize,
    /// As on the HUD, which shows 0 for full health.
    pub health: i16,
    /// The folder of the gun's model, such as `v_rocket`.
    pub gun: String,
    /// Everything that has a model, but for the player. A case's files do not hold this.
    #[serde(skip)]
    pub things: Option<Vec<Thing>>,
}

/// An entity as a client would draw it.
#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    pub model: String,
    pub origin: Vec3,
    pub angles: Vec3,
    pub is_solid: bool,
}

/// The first finish.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finish {
    /// The row at which it was printed.
    pub row: usize,
    /// As printed, such as `2.984`.
    pub seconds: String,
}

impl Trace {
    /// The moves and frames from a row on.
    pub(crate) fn since(&self, row: usize) -> Self {
        let mut rest = self.clone();
        rest.moves.retain(|moved| moved.row >= row);
        rest.frames.retain(|frame| frame.row >= row);
        rest
    }
}

impl Frame {
    /// The doors, lifts and other solid brush models, if they are known.
    pub fn brushes(&self) -> impl Iterator<Item = &Thing> {
        self.things.iter().flatten().filter(|thing| thing.is_solid && thing.model.starts_with('*'))
    }
}

impl fmt::Display for Thing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} at {} turned {}", self.model, self.origin, self.angles)
    }
}

impl Move {
    pub(crate) fn new(row: usize, state: MoveState) -> Self {
        let MoveState { origin: [x, y, z], velocity: [vx, vy, vz], time, gravity, .. } = state;
        let [dpitch, dyaw, droll] = state.delta_angles;
        // It tells the client what to draw, and changes no movement.
        let flags = state.flags.difference(MoveFlags::NO_PREDICTION).bits();
        Self { row, x, y, z, vx, vy, vz, kind: state.kind.get(), flags, time, gravity, dpitch, dyaw, droll }
    }

    /// Where the player is, in units.
    pub fn origin(&self) -> Vec3 {
        Vec3::new(self.x.into(), self.y.into(), self.z.into()) / 8.0
    }

    /// How fast the player moves, in units a second.
    pub fn velocity(&self) -> Vec3 {
        Vec3::new(self.vx.into(), self.vy.into(), self.vz.into()) / 8.0
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, flags, time, gravity, dpitch, dyaw, droll, .. } = self;
        write!(out, "at {} moving {} type {kind} flags {flags} time {time}", self.origin(), self.velocity())?;
        write!(out, " gravity {gravity} turned [{dpitch}, {dyaw}, {droll}]")
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let health = if self.health == 0 { "hidden".to_owned() } else { self.health.to_string() };
        write!(out, "health {health}, gun {}", if self.gun.is_empty() { "none" } else { &self.gun })
    }
}
