//! The lists that players ask for at the console.

mod map_times;
mod table;

pub use table::{Table, page_at};

use crate::command::Command;
use crate::game::Feature;

/// Boards, rankings and progress.
pub struct Statistics;

impl Feature for Statistics {
    fn commands(&self) -> &'static [Command] {
        const { &[map_times::MAPTIMES, map_times::MAPTIMESWP] }
    }
}
