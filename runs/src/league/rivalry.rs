//! Who took whose place.

use std::collections::HashSet;

use crate::{RunTime, Timestamp, rank};

/// Losing one of so many places on a board is news.
pub const WATCHED_PLACES: usize = 50;
/// A run that is older than this when it arrives is history, as in an import, and takes nobody's place.
const NEWS_MS: i64 = 30 * 24 * 60 * 60 * 1000;

/// A player's best on a board. The numbers are the database's, and a later run has a higher one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    pub player: i64,
    pub run: i64,
    pub time: RunTime,
    /// The one that it ranks by.
    pub date: Timestamp,
}

impl Line {
    /// What a board is sorted by.
    pub fn order(&self) -> impl Ord + use<> {
        (rank::key(self.time, self.date), self.run)
    }
}

/// One line has passed another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overtaking {
    pub winner: Line,
    pub loser: Line,
    /// The place that the loser held until then, from 1.
    pub place: u32,
}

/// What happened between two states of a board, both in order. A run that only changed its owner passes nobody, and
/// nor does one that stands in for a removed one.
pub fn overtakings(before: &[Line], after: &[Line], now: Timestamp) -> Vec<Overtaking> {
    let known: HashSet<i64> = before.iter().map(|line| line.run).collect();
    let (mut news, mut board): (Vec<Line>, Vec<Line>) = after
        .iter()
        .take(2 * WATCHED_PLACES)
        .partition(|line| !known.contains(&line.run) && line.date.ms() > now.ms() - NEWS_MS);
    // Those who have improved start from their old places.
    board.extend(before.iter().filter(|old| news.iter().any(|new| new.player == old.player)));
    board.sort_by_key(Line::order);
    news.sort_by_key(|line| line.run);

    let mut found = Vec::new();
    for winner in news {
        let from = board.iter().position(|line| line.player == winner.player);
        let to = board.partition_point(|line| line.order() < winner.order());
        let passed = board.iter().enumerate().take(from.unwrap_or(usize::MAX).min(WATCHED_PLACES)).skip(to);
        found.extend(passed.map(|(index, &loser)| Overtaking { winner, loser, place: index as u32 + 1 }));
        board.insert(to, winner);
        board.retain(|line| line.player != winner.player || line.run == winner.run);
    }
    found
}
