//! Shortens the wait before a start.
//!
//! A recording begins at the spawn, so that a verifier can tell how the player came to the start. Standing still
//! proves nothing, so all but about the last second of that is dropped.

use std::collections::VecDeque;

use jump_runs::replay::{Beginning, MARGIN_MS};

use super::recording::{Position, Recording};

/// A longer lead-in is dropped whatever happened in it, to leave room for the run.
pub const MAX_SAMPLES: usize = 50_000;
const MS_BETWEEN_MARKS: u32 = 400;
/// A player who has not come to rest by now is adrift, and is not checked again.
const LONGEST_FALL_MS: u32 = 10_000;

/// The moments at which the recording could begin instead, oldest first.
#[derive(Default)]
pub struct LeadIn {
    marks: VecDeque<(Position, Beginning)>,
    /// Something has acted on the player, so the lead-in is needed.
    is_eventful: bool,
}

impl LeadIn {
    pub fn reset(&mut self) {
        self.marks.clear();
        self.is_eventful = false;
    }

    pub fn keep_whole(&mut self) {
        self.is_eventful = true;
    }

    pub fn wants_mark(&self, recording: &Recording) -> bool {
        let (now, marked_at) = (recording.position(), self.marks.back().map_or(0, |(position, _)| position.at));
        (!self.is_eventful || now.samples > MAX_SAMPLES) && now.at >= marked_at + MS_BETWEEN_MARKS
    }

    /// Remembers the state `now`, and moves the beginning up to a mark that is a second old.
    pub fn mark_and_trim(&mut self, recording: &mut Recording, now: Beginning) {
        let before = recording.position();
        self.marks.push_back((before, now));
        if self.marks.front().is_none_or(|(mark, _)| before.at - mark.at < MARGIN_MS) {
            return;
        }
        let Some((mark, beginning)) = self.marks.pop_front() else { return };
        if before.samples <= MAX_SAMPLES {
            self.is_eventful |= mark.at > LONGEST_FALL_MS || !recording.is_uneventful_until(mark);
            if self.is_eventful || !recording.is_at_rest_at(mark, &beginning) {
                return;
            }
        }
        let old = &recording.beginning;
        let from_spawn = old.from_spawn && before.samples <= MAX_SAMPLES;
        recording.drop_until(
            mark,
            Beginning { skipped_ms: old.skipped_ms.saturating_add(mark.at), from_spawn, ..beginning },
        );
        let dropped_events = before.events - recording.position().events;
        self.is_eventful = false;
        for (later, _) in &mut self.marks {
            *later = Position {
                samples: later.samples - mark.samples,
                frames: later.frames - mark.frames,
                events: later.events - dropped_events,
                at: later.at - mark.at,
            };
        }
    }
}
