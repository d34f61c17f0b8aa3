//! What is drawn in the middle of the screen: a menu, a table or a countdown.

mod board;
mod menu;

pub use board::{Board, BoardRow, Column};
pub use menu::{Menu, MenuLine};

use crate::{Layout, Row, X, Y};

/// The last digit of a countdown, in the status bar's large type, above the crosshair.
pub fn countdown(seconds: u8) -> Layout {
    const DIGITS: [&str; 10] =
        ["num_0", "num_1", "num_2", "num_3", "num_4", "num_5", "num_6", "num_7", "num_8", "num_9"];
    let mut layout = Layout::default();
    layout.row(|row| {
        row.at(X::Middle(152), Y::Middle(76)).picture(DIGITS[usize::from(seconds % 10)]);
    });
    layout
}

/// Draws text centred on the screen.
fn centered(row: &mut Row<'_>, y: i16, text: &str) {
    let half_width = text.chars().count().min(80) as i16 * 4;
    row.at(X::Middle(160 - half_width), Y::Middle(y)).text(text);
}
