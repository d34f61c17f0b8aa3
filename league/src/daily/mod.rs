//! The map of the day, and seasons.

mod boards;
mod calendar;
mod seasons;

pub use boards::{DayBoard, GetDay, results_to_announce};
pub use calendar::set_map;
pub(crate) use calendar::{draw_days, due, is_behind, steps};
pub use seasons::{DaySummary, GetSeason, SeasonRow, SeasonTable};
