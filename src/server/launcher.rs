//! What the launcher cannot see for itself: that the game has started, what it plays, and that the engine ends in order
//! to come back.
//!
//! The launcher names a file in the environment and writes `starting` there. The game empties it, which works on a
//! full disk too, and writes `playing <map> <port> <private or shared entities>` at each map. It leaves
//! `restart [map]` when Q2PRO recycles, since that ends with status 0 as `quit` does.

use jump_ffi::{Cvar, Engine};
use jump_runs::MapName;

use crate::game::Game;

const NOTE_VARIABLE: &str = "JUMP_LAUNCHER_NOTE";
/// What Q2PRO does in place of the next `gamemap`.
const RECYCLE: &str = "sv_recycle";
const RELOAD_LIBRARY: f32 = 1.0;
const END_PROCESS: f32 = 2.0;

pub(super) fn report_start() {
    write_note("");
}

pub(super) fn report_map(game: &Game) {
    let entities = if game.engine.has_private_entities() { "private" } else { "shared" };
    write_note(&format!("playing {} {} {entities}\n", game.level.name, game.place.port));
}

/// `sv_recycle 1` is meant to load a new version, but glibc keeps the old one mapped for as long as the process lives.
pub(super) fn make_reload_a_restart(engine: &mut Engine) {
    if recycle(engine) == Some(RELOAD_LIBRARY) && std::env::var_os(NOTE_VARIABLE).is_some() {
        engine.force_cvar(RECYCLE, END_PROCESS.to_string().as_bytes());
    }
}

/// The engine shuts the game down in the middle of the command that ends it, so that command can still be read.
pub(super) fn report_stop(engine: &Engine) {
    let Some(recycle) = recycle(engine) else { return };
    match engine.arguments().as_slice() {
        [command, ..] if command == b"recycle" => write_note("restart\n"),
        [command, map] if command == b"gamemap" && recycle >= END_PROCESS => {
            let map = MapName::new(map).map(|map| map.to_string()).unwrap_or_default();
            write_note(&format!("restart {map}\n"));
        }
        _ => {}
    }
}

fn recycle(engine: &Engine) -> Option<f32> {
    engine.extension_cvar(RECYCLE).map(Cvar::number)
}

fn write_note(text: &str) {
    if let Some(file) = std::env::var_os(NOTE_VARIABLE)
        && let Err(error) = std::fs::write(&file, text)
    {
        log::error!("cannot write {}: {error}", file.display());
    }
}
