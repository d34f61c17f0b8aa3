//! Runs and everything that follows from them: bests, boards and rankings.

mod alignment;
pub mod bests;
pub mod boards;
pub mod catalog;
pub(crate) mod editions;
mod findings;
pub(crate) mod holdings;
pub mod listing;
pub mod maps;
pub mod off_board;
pub(crate) mod ownership;
pub mod paths;
pub(crate) mod pending;
pub mod rankings;
pub mod replays;
pub mod runs;
mod standing;
pub mod submit;
mod summaries;
pub mod timeline;

use jump_runs::api::{MAX_PER_PAGE, Page};
use serde::Deserialize;

/// Which part of a list is wanted. Numbers out of range are brought into it.
#[derive(Debug, Clone, Copy, Default, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    #[param(minimum = 1, default = 1)]
    pub page: Option<u32>,
    #[param(minimum = 1, maximum = 100, default = 25)]
    pub per_page: Option<u32>,
}

impl Paging {
    /// The first `rows` rows.
    pub const fn first(rows: u32) -> Self {
        Self { page: None, per_page: Some(rows) }
    }

    /// The page of this size that has the row of a rank, unless a page was asked for.
    pub(crate) fn around(self, rank: Option<u32>) -> Self {
        Self { page: self.page.or(rank.map(|rank| rank.div_ceil(self.limit()))), ..self }
    }

    /// What a link to another page of the same list must carry, with `&` after it.
    pub(crate) fn query(self) -> String {
        self.per_page.map(|_| format!("per_page={}&", self.limit())).unwrap_or_default()
    }

    /// The most rows on the page.
    pub(crate) fn limit(self) -> u32 {
        self.per_page.unwrap_or(25).clamp(1, MAX_PER_PAGE)
    }

    /// How many rows come before the page.
    pub fn offset(self) -> u32 {
        (self.number() - 1) * self.limit()
    }

    /// Wraps the page's rows.
    pub fn of<T>(self, total: u32, rows: Vec<T>) -> Page<T> {
        Page { page: self.number(), pages: total.div_ceil(self.limit()), total, rows }
    }

    fn number(self) -> u32 {
        self.page.unwrap_or(1).clamp(1, 1_000_000)
    }
}

/// A `LIKE ... ESCAPE '!'` pattern that finds the text anywhere.
pub(crate) fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}
