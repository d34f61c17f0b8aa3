//! Logins that outlast a connection, and an evening. The client keeps the token in a variable that is not part of its
//! userinfo. Any server can read that, so the token works only from the network in which it was given.

use std::net::IpAddr;

use jump_ffi::Slot;
use jump_runs::api::{LoginId, LoginPlace, ProblemKind, Resumed, Secret};
use jump_runs::{Digest, PlayerName};
use jump_sql::documents::{DeleteDocument, GetDocument, Key, PutDocument};

use super::{claims, link, session};
use crate::command::{Args, Command, Outcome};
use crate::game::{Game, RateLimit};
use crate::player::{self, Player};

/// The client's answer to [`ask_client`].
pub(super) const RESUME: Command = Command::player(&["jump_resume"], "[password]", "", resume);

const LOGINS_KEPT: u32 = 20_000;
const MAX_TOKEN: usize = 64;

/// A login's token, as it is shown from one network.
#[derive(Clone)]
pub(super) struct Pass {
    token: Secret,
    pub place: LoginPlace,
}

/// A pass that this server does not know, and has yet to put to the service.
#[derive(Default)]
pub(super) struct Offered {
    pass: Option<Pass>,
    limit: RateLimit<3, 10_000>,
}

impl Pass {
    pub fn new(token: Secret, player: &Player) -> Self {
        // A provider's block, within which a home's address changes.
        let network = match player.address.map(|address| address.to_canonical()) {
            Some(IpAddr::V4(address)) => address.octets()[..2].to_vec(),
            Some(IpAddr::V6(address)) => address.octets()[..4].to_vec(),
            None => Vec::new(),
        };
        let network = Digest::of(&[b"network ", token.0.as_bytes(), b" ", &network].concat());
        Self { token, place: LoginPlace { network } }
    }

    pub fn login(&self) -> LoginId {
        self.token.digest()
    }

    /// This server keeps only a hash, with which it needs no service to recognise the pass.
    fn key(&self) -> Key {
        Key { shelf: "global logins", key: self.place.network.to_string() }
    }
}

/// Asks a client that is not logged in for the token that it may hold.
pub(super) fn ask_client(game: &mut Game, slot: Slot) {
    if let Some(variable) = variable(game).filter(|_| session::account(&game.players[slot]).is_none()) {
        game.stuff(slot, format!("cmd {} ${variable}", RESUME.name()));
    }
}

/// Has both sides keep a login. Yamagi saves a variable only in the session that marked it, so each visit does this.
pub(super) fn remember(game: &mut Game, slot: Slot, pass: &Pass, name: PlayerName) {
    // The token goes into the client's console, where the service must not be able to run commands.
    let token = &pass.token.0;
    let is_tame = token.len() <= MAX_TOKEN && token.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if let Some(variable) = variable(game).filter(|_| is_tame) {
        player::save_variable(game, slot, &variable, token);
        game.storage.ask(PutDocument { key: pass.key(), value: name.as_bytes().to_vec(), capacity: LOGINS_KEPT });
    }
}

pub(super) fn forget(game: &mut Game, slot: Slot, pass: &Pass) {
    game.storage.ask(DeleteDocument(pass.key()));
    if let Some(variable) = variable(game) {
        player::save_variable(game, slot, &variable, "\"\"");
    }
}

/// Puts an offered pass to the service. If that does not answer, the pass stays on offer.
pub(super) fn join(game: &mut Game, slot: Slot) {
    let (id, now) = (game.players[slot].id, game.engine.now());
    let Offered { pass, limit } = game.players[slot].states.get_mut();
    let (Some(pass), Some(link)) = (pass.take_if(|_| limit.take(now)), link::get(game)) else { return };
    let (path, place) = (format!("/logins/{}/join", pass.login()), pass.place);
    let answer = link.questions.give(move |client| client.post::<Resumed>(&path, &place));
    link::when_answered(game, None, answer, move |game, answer| match answer {
        _ if game.players.find(id).is_none_or(|player| session::account(player).is_some()) => {}
        Ok(resumed) => session::begin(game, slot, pass, resumed),
        Err(failure) if failure.kind() == Some(ProblemKind::NoRoute) => {}
        Err(failure) if failure.is_final() => {
            game.tell(slot, "Your saved login has ended, or is from another network; log in again.");
        }
        Err(_) => game.players[slot].states.get_mut::<Offered>().pass = Some(pass),
    });
}

fn resume(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let Some(token) = args.get(0).filter(|token| !token.is_empty()) else { return Ok(()) };
    let pass = Pass::new(Secret(token.to_owned()), &game.players[slot]);
    game.ask_for(game.players[slot].id, GetDocument(pass.key()), move |game, _, document| {
        match document.and_then(|document| PlayerName::new(document.value).ok()) {
            _ if session::account(&game.players[slot]).is_some() => {}
            Some(name) => session::resume(game, slot, pass, name),
            None => {
                game.players[slot].states.get_mut::<Offered>().pass = Some(pass);
                join(game, slot);
            }
        }
    });
    Ok(())
}

/// A service's servers share one. Under a service of 0.1.0, which shares no login, each has its own.
fn variable(game: &Game) -> Option<String> {
    let link = link::get(game).filter(|_| !claims::is_loading(game))?;
    Some(format!("jump_login_{}", claims::service(game).map_or_else(|| link.identity(), |service| service.short())))
}
