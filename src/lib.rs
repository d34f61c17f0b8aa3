//! The q2jump game library. `docs/architecture.md` is its map.
//!
//! Strings here hold game text: code point n is byte n, so a name goes through `format!` as `name.to_text()`.

mod admin;
mod chat;
/// Public only so that tests can walk the declarations. The library's interface is `GetGameAPI`.
#[doc(hidden)]
pub mod command;
mod display;
mod editor;
mod game;
mod heat;
mod info;
mod learn;
mod level;
#[cfg(test)]
mod manual;
mod maps;
mod options;
mod output;
mod player;
mod practice;
mod race;
mod replay;
mod run;
mod server;
mod settings;
mod sounds;
mod spectate;
mod stats;
mod uplink;
mod verify;
mod vote;
mod weapon;
mod world;

use game::Feature;
/// Public only so that its decoding can be fuzzed.
#[doc(hidden)]
pub use verify::Opening;

/// The version and the commit that it was built from.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("JUMP_COMMIT"));

/// Everything that the game does beyond moving and timing players. Hooks run in this order.
const FEATURES: &[&dyn Feature] = &[
    &server::Operation,
    #[cfg(debug_assertions)]
    &server::faults::Faults,
    &server::Disk,
    &settings::Configuration,
    &player::Dropping,
    &player::Idle,
    &info::Information,
    &admin::Bans,
    &admin::Administration,
    &maps::Rotation,
    &player::Teams,
    &player::Preferences,
    // What moves a player.
    &world::Respawns,
    &weapon::Gear,
    &world::Entities,
    &weapon::Shots,
    &practice::Hook,
    &practice::Takeover,
    &practice::Stores,
    &practice::Flight,
    // What only watches.
    &verify::Witness,
    &replay::Recorder,
    &verify::Verifying,
    &practice::NamedStores,
    &practice::Rewind,
    &practice::KillGuard,
    &heat::Heats,
    &learn::LiveGap,
    &learn::Splits,
    &learn::Efforts,
    &learn::JumpStatistics,
    &run::Records,
    &replay::Library,
    &replay::Viewer,
    &spectate::Chase,
    &spectate::Jumpers,
    &spectate::Figures,
    &race::Race,
    &race::Ghost,
    &display::Hud,
    &display::Screens,
    &uplink::Uplink,
    &uplink::GlobalBoards,
    &uplink::Accounts,
    &uplink::Social,
    &command::Help,
    &command::Retired,
    &command::Transcript,
    &editor::Editor,
    &stats::Statistics,
    &vote::Votes,
    &chat::Chat,
    &options::Options,
    &sounds::Sounds,
];

jump_ffi::export_game!(game::Game);
