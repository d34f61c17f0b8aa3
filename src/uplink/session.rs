//! Whom a player is logged in as, and the settings that follow their account.

use std::collections::BTreeMap;

use jump_ffi::Slot;
use jump_runs::PlayerName;
use jump_runs::api::{Account, AccountChange, Done, LoginId, ProblemKind, Resumed};

use super::remembered::{self, Pass};
use super::{claims, link, own_runs, shown};
use crate::game::Game;
use crate::player::{self, Player};

const MAX_SETTINGS: usize = 100;
const MAX_SETTING_BYTES: usize = 2048;

#[derive(Default)]
pub(super) struct LoggedIn(Option<Session>);

struct Session {
    pass: Pass,
    login: LoginId,
    name: PlayerName,
    standing: LoginState,
    /// Whether the service has been asked to let the other servers take it up.
    is_shared: bool,
}

enum LoginState {
    /// Only this server has accepted the login so far.
    Remembered,
    Confirming,
    /// The service has too, and holds these settings.
    Confirmed(BTreeMap<String, String>),
}

/// A player's login, and the name of its account.
pub(super) fn account(player: &Player) -> Option<(LoginId, PlayerName)> {
    session(player).map(|session| (session.login, session.name))
}

/// Takes up a login that the service has just made or accepted.
pub(super) fn begin(game: &mut Game, slot: Slot, pass: Pass, resumed: Resumed) {
    open(game, slot, pass, resumed.account.name);
    adopt(game, slot, resumed);
}

/// Takes up a login that this server remembers. The service hears of it as soon as it can.
pub(super) fn resume(game: &mut Game, slot: Slot, pass: Pass, name: PlayerName) {
    open(game, slot, pass, name);
    link::get_mut(game).into_iter().for_each(|link| link.pulse.hurry());
}

pub(super) fn end(game: &mut Game, slot: Slot, notice: &str) {
    if let Some(session) = game.players[slot].states.get_mut::<LoggedIn>().0.take() {
        remembered::forget(game, slot, &session.pass);
    }
    game.tell(slot, notice);
    player::review_guest(game, slot);
}

/// Does what the service has yet to hear of a player, now that it answers.
pub(super) fn catch_up(game: &mut Game, slot: Slot) {
    match session(&game.players[slot]).map(|session| (session.login, &session.standing)) {
        None => remembered::join(game, slot),
        Some((login, LoginState::Remembered)) => confirm(game, slot, login),
        Some((_, LoginState::Confirming)) => {}
        Some((_, LoginState::Confirmed(_))) => {
            share(game, slot);
            own_runs::retry(game, slot);
            send_settings(game, slot);
        }
    }
}

/// Sends the preferences that the service does not have yet.
pub(super) fn send_settings(game: &mut Game, slot: Slot) {
    let (Some(link), player) = (link::get(game), &game.players[slot]) else { return };
    let Some(&Session { login, name, standing: LoginState::Confirmed(ref known), .. }) = session(player) else {
        return;
    };
    let changed = player.preferences().iter().filter(|&(setting, value)| known.get(setting) != Some(value));
    let changed: BTreeMap<_, _> = changed.map(|(setting, value)| (setting.clone(), value.clone())).collect();
    if changed.is_empty() || !name.same_player(&player.name) {
        return;
    }
    let settings = known.clone().into_iter().chain(changed.clone()).collect();
    let change = AccountChange { hidden: None, settings: Some(changed) };
    let answer =
        link.questions.give(move |client| client.post::<Account>(&format!("/logins/{login}/account"), &change));
    link::when_answered(game, None, answer, move |game, answer| {
        let is_settled = answer.err().is_none_or(|failure| failure.is_final());
        if let Some(session) = still_open(game, slot, login).filter(|_| is_settled) {
            session.standing = LoginState::Confirmed(settings);
        }
    });
}

fn open(game: &mut Game, slot: Slot, pass: Pass, name: PlayerName) {
    remembered::remember(game, slot, &pass, name);
    let session = Session { login: pass.login(), pass, name, standing: LoginState::Remembered, is_shared: false };
    game.players[slot].states.get_mut::<LoggedIn>().0 = Some(session);
    game.tell(slot, format!("Logged in as {}.", shown(name)));
    player::review_guest(game, slot);
}

fn confirm(game: &mut Game, slot: Slot, login: LoginId) {
    let Some(link) = link::get(game) else { return };
    let answer = link.questions.give(move |client| client.post(&format!("/logins/{login}/resume"), &()));
    still_open(game, slot, login).into_iter().for_each(|session| session.standing = LoginState::Confirming);
    link::when_answered(game, None, answer, move |game, answer| match (still_open(game, slot, login), answer) {
        (None, _) => {}
        (Some(_), Ok(resumed)) => adopt(game, slot, resumed),
        (Some(session), Err(_)) => session.standing = LoginState::Remembered,
    });
}

/// The account's settings win over those that this server remembers for the name.
fn adopt(game: &mut Game, slot: Slot, Resumed { account, credited }: Resumed) {
    if claims::owner(game, account.name) != Some(account.name) {
        claims::note_claim(game, account.name);
    }
    if account.name.same_player(&game.players[slot].name) {
        // A value may hold any game text, as a list of players' names does.
        let is_tame = |(setting, value): &(&String, &String)| {
            setting.bytes().all(|byte| byte.is_ascii_graphic()) && setting.len() + value.len() <= MAX_SETTING_BYTES
        };
        for (setting, value) in account.settings.iter().filter(is_tame).take(MAX_SETTINGS) {
            game.set_preference(slot, setting, value);
        }
        game.notify("preferences_loaded", |feature, game| feature.preferences_loaded(game, slot));
    }
    if let Some(session) = &mut game.players[slot].states.get_mut::<LoggedIn>().0 {
        session.standing = LoginState::Confirmed(account.settings);
    }
    share(game, slot);
    // A service of 0.1.0 credits by itself.
    own_runs::report(game, slot, credited as usize);
    own_runs::credit(game, slot);
}

fn share(game: &mut Game, slot: Slot) {
    let session = game.players[slot].states.get_mut::<LoggedIn>().0.as_mut();
    let Some(session) = session.filter(|session| !session.is_shared) else { return };
    session.is_shared = true;
    let (login, place) = (session.login, session.pass.place);
    let Some(link) = link::get(game) else { return };
    let answer = link.questions.give(move |client| client.post::<Done>(&format!("/logins/{login}/share"), &place));
    link::when_answered(game, None, answer, move |game, answer| {
        if answer.is_err_and(|failure| !failure.is_final() && failure.kind() != Some(ProblemKind::NoRoute)) {
            still_open(game, slot, login).into_iter().for_each(|session| session.is_shared = false);
        }
    });
}

/// The session that an answer is about, unless it has ended meanwhile.
fn still_open(game: &mut Game, slot: Slot, login: LoginId) -> Option<&mut Session> {
    game.players[slot].states.get_mut::<LoggedIn>().0.as_mut().filter(|session| session.login == login)
}

fn session(player: &Player) -> Option<&Session> {
    player.states.get::<LoggedIn>().0.as_ref()
}
