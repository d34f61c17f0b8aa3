//! `sv status`.

use super::FrameCost;
use crate::command::{Args, Command, Outcome};
use crate::game::Game;
use crate::{FEATURES, VERSION};

pub(super) const COMMANDS: &[Command] = &[Command::console(&["status"], "", "Shows the server's health", status)];

fn status(game: &mut Game, _: &Args) -> Outcome {
    let storage = game.storage.status();
    let unsent = game.players.present().filter(|player| player.output.has_unsent_text()).count();
    let slots = game.engine.max_clients();
    let reserved = match slots - game.engine.public_slots() {
        0 => String::new(),
        count => format!(", {count} reserved"),
    };
    let mut lines = vec![
        format!("version: q2jump {VERSION}"),
        format!("port: {}", game.place.port),
        format!("folder: {}", game.place.port_dir.display()),
        format!("map: {}", game.level.name),
        format!("players: {} of {slots}{reserved}", game.players.connected().count()),
        format!("database: {storage}"),
        format!("outbox: {} waiting, {} parked", storage.outbox, storage.parked),
    ];
    FEATURES.iter().for_each(|feature| feature.status(game, &mut lines));
    lines.push(format!("frame cost: {}", game.states.get::<FrameCost>()));
    lines.push(format!("pending: {}", storage.in_flight + game.awaited() + unsent));
    game.engine.print_to_console((lines.join("\n") + "\n").as_bytes());
    Ok(())
}
