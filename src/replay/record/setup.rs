//! What a replay's header says about the engine and the client.

use jump_ffi::{Cvar, Engine, Slot};
use jump_runs::replay::{Client, Movement, Setup};
use jump_runs::text;

use crate::command::{Args, Command, Outcome};
use crate::game::Game;

const ORIGINAL_PROTOCOL: u16 = 34;
const R1Q2_PROTOCOL: u16 = 35;
const Q2PRO_PROTOCOL: u16 = 36;
/// Enough for a name and a version; every replay pays for the rest.
const MAX_VERSION_CHARS: usize = 48;

pub const VERSION_REPLY: Command = Command::player(&["!!silentversionstuff"], "", "", note_version);

#[derive(Default)]
pub struct KnownClient(Client);

/// Only the userinfo of a connect holds what the engine says of the protocol.
pub fn note_protocol(game: &mut Game, slot: Slot) {
    let is_told = game.engine.features().contains(jump_ffi::Features::EXTRA_USERINFO);
    let speaks_several = game.engine.extension_cvar("sv_strafejump_hack").is_some();
    let player = &mut game.players[slot];
    let number = |key| player.userinfo.added_by_engine(key).and_then(|value| value.parse().ok()).unwrap_or(0);
    let (protocol, protocol_minor) = match (is_told, speaks_several) {
        (true, _) => (number("major"), number("minor")),
        (false, true) => (0, 0),
        (false, false) => (ORIGINAL_PROTOCOL, 0),
    };
    player.states.get_mut::<KnownClient>().0 = Client { version: String::new(), protocol, protocol_minor };
}

pub fn ask_version(game: &mut Game, slot: Slot) {
    if game.players[slot].client_version.is_empty() {
        game.stuff(slot, format!("cmd {} $version", VERSION_REPLY.name()));
    }
}

fn note_version(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    game.players[slot].client_version = shortened(args.text_from(0));
    Ok(())
}

pub fn of(game: &Game, slot: Slot) -> Setup {
    let player = &game.players[slot];
    let client = Client { version: player.client_version.clone(), ..player.states.get::<KnownClient>().0 };
    let engine = game.engine.builtin_cvar("version").map(Cvar::text).unwrap_or_default();
    Setup {
        game_version: crate::VERSION.to_owned(),
        rules_version: game.level.rules.number(),
        engine: shortened(&text::from_bytes(&engine)),
        movement: movement(&game.engine, client.protocol),
        client,
    }
}

/// A waiver's cvar is 1 for the clients that can predict it, and 2 for all.
fn movement(engine: &Engine, protocol: u16) -> Movement {
    let number = |name| engine.extension_cvar(name).map_or(0.0, Cvar::number);
    let applies = |name, from_protocol| number(name) >= if protocol >= from_protocol { 1.0 } else { 2.0 };
    Movement {
        air_accelerate: engine.builtin_cvar("sv_airaccelerate").map_or(0.0, Cvar::number),
        strafejump_hack: applies("sv_strafejump_hack", R1Q2_PROTOCOL),
        waterjump_hack: applies("sv_waterjump_hack", Q2PRO_PROTOCOL),
        qw_mode: if protocol == Q2PRO_PROTOCOL { number("sv_qwmod") as u8 } else { 0 },
    }
}

fn shortened(version: &str) -> String {
    let end = version.char_indices().nth(MAX_VERSION_CHARS).map_or(version.len(), |(index, _)| index);
    version[..end].to_owned()
}
