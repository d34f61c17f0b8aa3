//! Plays a replay again through the game's own code and the engine's `Pmove`. See `docs/verification.md`.
//!
//! It runs only in an engine that `jumpctl` has started, to judge a replay or to film it for a demo.

mod claims;
mod film;
mod frame_debt;
mod mode;
mod rerun;
mod start;

use jump_ffi::Slot;
use jump_runs::Verdict;
use jump_runs::replay::Replay;
pub use mode::Verifying;
pub use rerun::note_notice;

use crate::game::Game;
use crate::replay::{Opening, Sequel};
use crate::world::Objection;

crate::game::states! {
    OnGame is GameStates.verify {
        exchange: mode::Exchange => Forever,
        camera: film::Camera => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.verify {
        outcome: rerun::Outcome => Attempt,
    }
}

/// Judges a replay, with the player in `slot` standing in for its own. This takes over the map.
fn judge(game: &mut Game, slot: Slot, replay: &Replay) -> Verdict {
    let attempt = |game: &mut Game, backwards| {
        let mut case = claims::admit(game, slot, replay)?;
        let outcome =
            start::take_place(game, slot, &mut case, backwards).and_then(|()| rerun::play(game, slot, &mut case));
        outcome.map_err(|fault| fault.excused_by(case.doubt))
    };
    // A replay does not hold the order in which the engine meets things that overlap, so either order will do.
    match attempt(game, false).or_else(|fault| attempt(game, true).or(Err(fault))) {
        Ok(()) => Verdict::Verified,
        Err(Fault(verdict)) => verdict,
    }
}

/// A replay that this server can play.
struct Case<'a> {
    replay: &'a Replay,
    inputs: &'a jump_runs::replay::Inputs,
    opening: Opening,
    sequel: Sequel,
    /// The index of the last command of the run.
    finish: u32,
    /// Something that would explain a difference without any forgery.
    doubt: Option<String>,
}

/// Any verdict but `verified`.
struct Fault(Verdict);

impl Fault {
    fn mismatch(command: u32, distance: f32, reason: impl Into<String>) -> Self {
        Self(Verdict::Mismatch { command, distance, reason: reason.into() })
    }

    fn unverifiable(reason: impl Into<String>) -> Self {
        Self(Verdict::Unverifiable { reason: reason.into() })
    }

    /// Unverifiable, in a way that a forger might have arranged. It is flagged for a moderator.
    fn suspect(reason: impl std::fmt::Display) -> Self {
        Self::unverifiable(format!("{}: {reason}", jump_runs::review::SUSPECT))
    }

    fn excused_by(self, doubt: Option<String>) -> Self {
        match (self.0, doubt) {
            (Verdict::Mismatch { command, reason, .. }, Some(doubt)) => {
                Self::suspect(format!("{doubt}; at command {command}, {reason}"))
            }
            (verdict, _) => Self(verdict),
        }
    }
}

impl From<Objection> for Fault {
    fn from(objection: Objection) -> Self {
        match objection {
            Objection::Impossible(reason) => Self::mismatch(0, 0.0, format!("as the replay begins, {reason}")),
            Objection::Unconfirmed(reason) => Self::suspect(reason),
        }
    }
}
