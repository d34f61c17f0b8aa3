//! Finding one run's mouse movement in another.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{timed_steps, turn};
use crate::Run;
use crate::api::Flag;
use crate::replay::Replay;

/// So many turns in a row make a stroke.
const STROKE: usize = 32;
/// Anybody can repeat a stroke with fewer different turns, by holding still or by turning with a key.
const FEWEST_DIFFERENT_TURNS: usize = 12;
const FEWEST_SHARED_STROKES: usize = 32;

/// The stretches of a run's mouse movement that no hand would make twice.
///
/// Only turns count, so a copy is found whichever way it faces, whenever it starts and however its keys were edited.
#[derive(Debug, Clone)]
pub struct Handwriting {
    run: Run,
    strokes: HashSet<u64>,
}

impl Handwriting {
    /// It is empty for a replay without inputs.
    pub fn of(replay: &Replay) -> Self {
        let turns: Vec<_> = timed_steps(replay).windows(2).map(|pair| turn(&pair[0].0, &pair[1].0)).collect();
        let strokes = turns.windows(STROKE).filter(|stroke| is_distinctive(stroke)).map(hash).collect();
        Self { run: replay.header.run.clone(), strokes }
    }

    /// Names the run that this one shares most with, among those set no later than it.
    pub fn copied_from<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Option<Flag> {
        let (shared, source) = others
            .into_iter()
            .filter(|other| other.run.id != self.run.id && other.run.date <= self.run.date)
            .map(|other| (self.strokes.intersection(&other.strokes).count(), &other.run))
            .filter(|&(shared, _)| shared >= FEWEST_SHARED_STROKES)
            .max_by_key(|&(shared, _)| shared)?;
        let percent = shared * 100 / self.strokes.len();
        let Run { id, player, time, .. } = source;
        let detail = format!("{percent}% of its mouse movement is that of the {time} by {player}, run {id}");
        Some(Flag { kind: "copied_inputs".to_owned(), detail })
    }
}

fn is_distinctive(stroke: &[[i16; 2]]) -> bool {
    let is_new = |&(index, turn): &(usize, &[i16; 2])| !stroke[..index].contains(turn);
    stroke.iter().enumerate().filter(is_new).nth(FEWEST_DIFFERENT_TURNS - 1).is_some()
}

fn hash(stroke: &[[i16; 2]]) -> u64 {
    let mut hasher = DefaultHasher::new();
    stroke.hash(&mut hasher);
    hasher.finish()
}
