//! The two kinds of full screen: a menu and a table.

mod board;
mod menu;

pub use board::Board;
pub use menu::{Menu, MenuLine};

use crate::{Row, X, Y};

/// Draws text centred on the screen.
fn centered(row: &mut Row<'_>, y: i16, text: &str) {
    let half_width = text.chars().count().min(80) as i16 * 4;
    row.at(X::Middle(160 - half_width), Y::Middle(y)).text(text);
}
