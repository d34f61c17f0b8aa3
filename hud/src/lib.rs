//! Layouts, status bars and pictures for the HUD.
//!
//! Text is a string whose code point n is the game's byte n. Whatever it holds, it stays text in a layout.

mod classic;
mod figures;
mod layout;
mod line;
pub mod pictures;
mod private_strings;
pub mod screens;
mod script;
pub mod slots;
mod status_bar;

pub use figures::{Figures, KEY_PICTURES};
pub use layout::{Layout, Row};
pub use line::{Line, green};
pub use private_strings::PrivateStrings;
pub use script::{X, Y};
pub use slots::Topic;
pub use status_bar::{BarFull, Block, Number, Source, StatusBar, Style, Text};
