//! The order of a board, and so the rule for ties: of equal times, the one that was there first ranks first.
//!
//! That is the one with the earlier date, and within one millisecond the one that was stored first. Imported
//! times keep the order of their source, whatever their dates.

use std::collections::HashMap;

use crate::{RunTime, Timestamp};

/// What runs are sorted by. A stable sort of runs in the order stored settles the rest.
/// In the classic mod's files a date may be missing, and then counts as the earliest.
pub fn key<Date: Ord>(time: RunTime, date: Date) -> (RunTime, Date) {
    (time, date)
}

/// The same order in SQL, for `ORDER BY` and for comparing rows. It takes the columns of the date and of the run's row.
#[macro_export]
macro_rules! rank_order {
    ($date:literal, $row:literal) => {
        concat!("time_ms, ", $date, ", ", $row)
    };
}

/// Whether a new time takes the place of the one that holds it, if any does. A tie does not.
pub fn beats(time: RunTime, holder: Option<RunTime>) -> bool {
    holder.is_none_or(|holder| time < holder)
}

/// The dates that imported times rank by, so that equal ones stay in the order in which their source lists them.
#[derive(Debug, Default)]
pub struct SourceOrder(HashMap<RunTime, Timestamp>);

impl SourceOrder {
    /// Takes a board's next row, with the date that it has ranked by so far.
    pub fn tie_date(&mut self, time: RunTime, date: Timestamp) -> Timestamp {
        *self.0.entry(time).and_modify(|earlier| *earlier = date.max(earlier.later_by(1))).or_insert(date)
    }
}

/// The date that a run set just now ranks by. It stays behind an equal time even if the clock has been set back since.
pub fn tie_date(date: Timestamp, latest_equal: Option<Timestamp>) -> Timestamp {
    latest_equal.map_or(date, |latest| latest.max(date))
}
