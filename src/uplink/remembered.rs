//! Logins that outlast a connection. The client keeps the token in a plain variable, which is not part of its
//! userinfo; this server keeps the token's hash, so it needs no service to recognise it.

use jump_ffi::Slot;
use jump_runs::PlayerName;
use jump_runs::api::{LoginId, Secret};
use jump_sql::documents::{DeleteDocument, GetDocument, Key, PutDocument};

use super::{accounts, link};
use crate::command::{Args, Command, Outcome};
use crate::game::Game;

/// The client's answer to [`ask_client`].
pub(super) const RESUME: Command = Command::player(&["jump_resume"], "[password]", "", resume);

const LOGINS_KEPT: u32 = 20_000;
const MAX_TOKEN: usize = 64;

/// Asks a client for the token that it may hold.
pub(super) fn ask_client(game: &mut Game, slot: Slot) {
    if let Some(variable) = variable(game) {
        game.stuff(slot, format!("cmd {} ${variable}", RESUME.name()));
    }
}

pub(super) fn remember(game: &mut Game, slot: Slot, token: &Secret, name: PlayerName) {
    // The token goes into the client's console, where the service must not be able to run commands.
    let is_tame = token.0.len() <= MAX_TOKEN && token.0.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if let Some(variable) = variable(game).filter(|_| is_tame) {
        game.stuff(slot, format!("set {variable} {}", token.0));
        game.storage.ask(PutDocument {
            key: key(token.digest()),
            value: name.as_bytes().to_vec(),
            capacity: LOGINS_KEPT,
        });
    }
}

pub(super) fn forget(game: &mut Game, slot: Slot, login: LoginId) {
    game.storage.ask(DeleteDocument(key(login)));
    if let Some(variable) = variable(game) {
        game.stuff(slot, format!("set {variable} \"\""));
    }
}

fn resume(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let Some(login) = args.get(0).map(|token| Secret(token.to_owned()).digest()) else { return Ok(()) };
    game.ask_for(game.players[slot].id, GetDocument(key(login)), move |game, _, document| {
        if let Some(name) = document.and_then(|document| PlayerName::new(document.value).ok()) {
            accounts::resume(game, slot, login, name);
        }
    });
    Ok(())
}

/// Each server has its own.
fn variable(game: &Game) -> Option<String> {
    link::get(game).map(|link| format!("jump_login_{}", link.identity()))
}

fn key(login: LoginId) -> Key {
    Key { shelf: "global logins", key: login.to_string() }
}
