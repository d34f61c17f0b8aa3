//! The time that short commands take off a freeze.
//!
//! A teleport holds a player, and a hard landing keeps them from jumping, for a number of 8 ms steps. `Pmove` takes at
//! least one step off for every command, however short.

use jump_ffi::{MoveFlags, MoveState};
use jump_runs::Rules;

const STEP_MS: u8 = 8;

/// What a run's freezes have fallen short by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Freezes {
    ended_ms: u32,
    /// The freeze under way: how far it is short so far, its kind, and the steps that the latest command found.
    short_ms: i32,
    is_teleport: bool,
    steps: u8,
}

impl Freezes {
    /// Counts a command of `msec` that is about to move a player in `state`.
    pub(super) fn count(&mut self, msec: u8, state: &MoveState, rules: Rules) {
        let is_teleport = state.flags.contains(MoveFlags::TIME_TELEPORT);
        let goes_on = (1..self.steps).contains(&state.time) && is_teleport == self.is_teleport;
        if !goes_on {
            *self = Self { ended_ms: self.charged_ms(), is_teleport, ..Self::default() };
        }
        self.steps = state.time;
        if state.time == 0 {
            return;
        }
        // A 7 ms command is ordinary at 120 fps, and a landing is too common to charge honest players for one.
        let forgiven = u8::from(!is_teleport);
        if rules >= Rules::V2 {
            let taken_off = (msec / STEP_MS).max(1) * STEP_MS;
            self.short_ms += i32::from(taken_off - forgiven) - i32::from(msec);
        } else if msec < STEP_MS - forgiven {
            self.ended_ms = self.ended_ms.saturating_add((STEP_MS - msec).into());
        }
    }

    /// A client that evens out its commands can end a freeze just before the long one, so less than a step is let go.
    pub(super) fn charged_ms(&self) -> u32 {
        let short_ms = if self.short_ms < STEP_MS.into() { 0 } else { self.short_ms.unsigned_abs() };
        self.ended_ms.saturating_add(short_ms)
    }
}
