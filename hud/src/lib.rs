//! Layouts, status bars and pictures for the HUD.
//!
//! Text is a string whose code point n is the game's byte n. Whatever it holds, it stays text in a layout.

mod layout;
mod line;
pub mod pictures;
mod private_strings;
pub mod screens;
mod script;
mod status_bar;

pub use layout::{Layout, Row};
pub use line::{Line, green};
pub use private_strings::PrivateStrings;
pub use script::{X, Y};
pub use status_bar::{BarFull, Block, Number, Source, StatusBar, Text};
