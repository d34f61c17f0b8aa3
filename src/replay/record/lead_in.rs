//! Shortens what comes before a start.
//!
//! A recording begins at the spawn, so that a verifier can tell how the player came to the start. Two things prove
//! nothing, and are dropped: standing still before the first key, and the laps before the last touch of a start line.

use jump_ffi::{EntityId, Slot};
use jump_runs::replay::{Beginning, MARGIN_MS};

use super::opening::{Underway, can_resume};
use super::recording::{Position, Recording};
use super::{HasStartLine, Tape, beginning, tape};
use crate::game::Game;
use crate::player;

/// A longer lead-in is dropped whatever happened in it, to leave room for the run.
pub const MAX_SAMPLES: usize = 50_000;
/// A mark takes a snapshot of the world.
const MS_BETWEEN_MARKS: u32 = 2000;
/// Most players are at rest by then.
const FIRST_MARK_MS: u32 = 600;
/// A player who has not come to rest within so many commands is adrift.
pub const LONGEST_PRELUDE: usize = 2500;
/// Fewer laps than this are kept, since they let the verifier check all.
const LAPS_KEPT_MS: u32 = 10_000;

/// The moments at which the recording could begin instead.
#[derive(Default)]
pub struct LeadIn {
    /// Not yet a second old, so that a replay which began there might have no margin.
    newest: Option<(Position, Beginning)>,
    /// Of a run in progress, for when it starts again.
    lap: Option<(Position, Beginning)>,
    next_mark_at: u32,
    /// The lengths of the commands that brought the player to rest, unless they just dropped there.
    prelude: Option<Vec<u8>>,
    /// Something has acted on the waiting player that a verifier cannot repeat, so the wait is needed.
    is_eventful: bool,
    is_kept_whole: bool,
}

impl LeadIn {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn keep_whole(&mut self) {
        self.is_kept_whole = true;
    }

    /// How many samples would go if the run started again now.
    pub fn samples_to_drop(&self) -> usize {
        self.lap.as_ref().map_or(0, |(mark, _)| mark.samples)
    }

    fn drop_until(&mut self, recording: &mut Recording, (mark, beginning): (Position, Beginning)) {
        let Beginning { skipped_ms, from_spawn, .. } = recording.beginning;
        recording
            .drop_until(mark, Beginning { skipped_ms: skipped_ms.saturating_add(mark.at), from_spawn, ..beginning });
        (self.newest, self.lap, self.next_mark_at) = (None, None, self.next_mark_at.saturating_sub(mark.at));
    }
}

/// Marks and drops what it can, at the end of a frame.
pub(super) fn shorten(game: &mut Game, slot: Slot) {
    let (is_waiting, has_start_line) = (game.players[slot].timer.is_waiting(), game.states.get::<HasStartLine>().0);
    let Tape { recording, lead_in, .. } = tape(game, slot);
    if lead_in.is_kept_whole {
        return;
    }
    if is_waiting && !recording.has_started() {
        shorten_wait(game, slot);
    } else if has_start_line && game.players[slot].timer.is_running() {
        shorten_laps(game, slot);
    }
}

fn shorten_wait(game: &mut Game, slot: Slot) {
    let body = game.players[slot].body;
    let Tape { recording, lead_in, .. } = tape(game, slot);
    let now = recording.position();
    if let Some(mark) = lead_in.newest.take_if(|(mark, _)| now.at - mark.at >= MARGIN_MS) {
        return lead_in.drop_until(recording, mark);
    }
    let is_at_rest = body.ground.is_some() && body.velocity == glam::Vec3::ZERO;
    if lead_in.is_eventful || !is_at_rest || now.at < lead_in.next_mark_at.max(FIRST_MARK_MS) {
        return;
    }
    lead_in.next_mark_at = now.at + MS_BETWEEN_MARKS;
    let is_first = recording.beginning.skipped_ms == 0;
    lead_in.is_eventful = !recording.is_uneventful(is_first) || (is_first && now.samples > LONGEST_PRELUDE);
    if lead_in.is_eventful {
        return;
    }
    if is_first {
        let has_dropped = recording.is_uneventful(false)
            && Beginning {
                origin: body.move_state().origin,
                velocity: [0; 3],
                spawn: recording.beginning.spawn,
                ..Beginning::default()
            }
            .rests_below_spawn();
        lead_in.prelude = (!has_dropped).then(|| recording.lengths().collect());
    }
    let prelude = lead_in.prelude.clone().unwrap_or_default();
    player::turn_to(game, slot);
    let mark = (now, beginning(game, slot, prelude, None));
    tape(game, slot).lead_in.newest = Some(mark);
}

fn shorten_laps(game: &mut Game, slot: Slot) {
    let is_on_the_map = game.players[slot].body.ground == Some(EntityId::WORLD);
    let Tape { recording, lead_in, .. } = tape(game, slot);
    let (now, started_at) = (recording.position(), recording.started_at());
    let is_behind = |(mark, _): &mut (Position, Beginning)| mark.at + MARGIN_MS <= started_at;
    if let Some(mark) = lead_in
        .newest
        .take_if(|mark| mark.0.at >= LAPS_KEPT_MS && is_behind(mark))
        .or_else(|| lead_in.lap.take_if(is_behind))
    {
        return lead_in.drop_until(recording, mark);
    }
    if now.at < lead_in.next_mark_at.max(LAPS_KEPT_MS) || !is_on_the_map {
        return;
    }
    player::turn_to(game, slot);
    if can_resume(game, slot) {
        let mark = (now, beginning(game, slot, Vec::new(), Some(Underway::of(game, slot))));
        let lead_in = &mut tape(game, slot).lead_in;
        lead_in.next_mark_at = now.at + MS_BETWEEN_MARKS;
        lead_in.lap = lead_in.newest.replace(mark).filter(|(mark, _)| mark.at >= LAPS_KEPT_MS);
    }
}
