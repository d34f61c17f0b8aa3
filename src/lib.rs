//! The q2jump game library. `docs/architecture.md` is its map.
//!
//! Strings here hold game text: code point n is byte n, so a name goes through `format!` as `name.to_text()`.

mod admin;
mod chat;
/// Public only so that tests can walk the declarations. The library's interface is `GetGameAPI`.
#[doc(hidden)]
pub mod command;
mod cup;
mod daily;
mod display;
mod editor;
mod features;
mod game;
mod heat;
mod info;
mod league;
mod learn;
mod level;
#[cfg(test)]
mod manual;
mod maps;
mod medals;
mod options;
mod output;
mod player;
mod practice;
mod race;
mod replay;
mod rivalry;
mod run;
mod server;
mod settings;
mod sounds;
mod spectate;
mod stats;
mod tutorial;
mod uplink;
mod verify;
mod vote;
mod weapon;
mod welcome;
mod world;

use features::{FEATURES, PURPOSES, each_feature};
/// Public only so that its decoding can be fuzzed.
#[doc(hidden)]
pub use replay::Opening;

/// The version and the commit that it was built from.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("JUMP_COMMIT"));

jump_ffi::export_game!(game::Game);
