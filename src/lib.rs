//! The q2jump game library. `docs/architecture.md` is its map.
//!
//! Strings here hold game text: code point n is byte n, so a name goes through `format!` as `name.to_text()`.

pub mod admin;
pub mod chat;
pub mod command;
pub mod display;
pub mod editor;
pub mod game;
pub mod heat;
pub mod info;
pub mod learn;
pub mod level;
#[cfg(test)]
mod manual;
pub mod maps;
pub mod options;
pub mod output;
pub mod player;
pub mod practice;
pub mod race;
pub mod replay;
pub mod run;
pub mod server;
pub mod settings;
pub mod sounds;
pub mod spectate;
pub mod stats;
pub mod uplink;
pub mod verify;
pub mod vote;
pub mod weapon;
pub mod world;

use game::Feature;

/// The version and the commit that it was built from.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("JUMP_COMMIT"));

// Everything that the game does beyond moving and timing players. Hooks run in this order.
game::features![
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
