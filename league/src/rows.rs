//! Pages of a list, and the small boards of days and cups.

use std::collections::HashSet;

use jump_runs::api::{MAX_PER_PAGE, Page};
use jump_runs::league::rivalry::Line;
use jump_runs::{PlayerName, RunId, RunTime, Timestamp};

/// The longest page.
pub const MOST_ROWS: u32 = MAX_PER_PAGE;

crate::sent! {
    /// A player's best on a day, or in a round of a cup.
    pub struct Placed {
        pub place: u32,
        pub player: PlayerName,
        pub time: RunTime,
        pub run: RunId,
        pub points: u32,
    }
}

/// Which part of a list is wanted. Numbers out of range are brought into it.
#[derive(Clone, Copy)]
pub(crate) struct Paging {
    page: u32,
    pub limit: u32,
}

impl Paging {
    pub fn new(page: Option<u32>, per_page: Option<u32>) -> Self {
        Self { page: page.unwrap_or(1).clamp(1, 1_000_000), limit: per_page.unwrap_or(25).clamp(1, MOST_ROWS) }
    }

    pub fn offset(self) -> u32 {
        (self.page - 1) * self.limit
    }

    pub fn of<T>(self, total: u32, rows: Vec<T>) -> Page<T> {
        Page { page: self.page, pages: total.div_ceil(self.limit), total, rows }
    }
}

/// The columns `player, id, time_ms, date` of a run.
pub(crate) type LineRow = (i64, i64, RunTime, Timestamp);

/// Each player's best of these runs, in the order of a board.
pub(crate) fn board_of(runs: Vec<LineRow>) -> Vec<Line> {
    let mut lines: Vec<Line> =
        runs.into_iter().map(|(player, run, time, date)| Line { player, run, time, date }).collect();
    lines.sort_by_key(Line::order);
    let mut seen = HashSet::new();
    lines.retain(|line| seen.insert(line.player));
    lines
}
