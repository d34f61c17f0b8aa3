//! Registering and logging in, and the settings that follow an account.

use std::collections::BTreeMap;
use std::time::Duration;

use jump_client::Client;
use jump_ffi::Slot;
use jump_runs::PlayerName;
use jump_runs::api::{
    Account, AccountChange, AccountDeletion, Credentials, Done, Login, LoginId, News, PasswordChange, Registration,
    Resumed, Secret, Visitor,
};
use jump_sql::finish::Finish;

use super::{boards, link, remembered, shown};
use crate::command::{Args, Caller, Command, Outcome, Refusal};
use crate::game::{Feature, Game};
use crate::player::Player;

/// The service allows each server so many attempts a minute, which one player must not use up.
const ATTEMPT_COST: Duration = Duration::from_secs(10);
const ATTEMPTS_AT_ONCE: u32 = 6;
const MAX_SETTINGS: usize = 100;
const MAX_SETTING_BYTES: usize = 2048;

const COMMANDS: &[Command] = &[
    Command::player(&["register"], "<password>", "Claims your name on every linked server", register),
    Command::player(
        &["login", "!login"],
        "<password>",
        "Logs in to your global account, also with a one-time code from the website",
        log_in,
    ),
    Command::player(&["logout", "!logout"], "", "Ends your login on this server", log_out),
    Command::player(
        &["changepassword"],
        "<old password> <new password>",
        "Changes your global password",
        change_password,
    ),
    Command::player(&["deleteaccount"], "<password>", "Deletes your global account; your times stay", delete),
    Command::player(
        &["presence"],
        "<on|off>",
        "Shows or hides you in other servers' lists and on the website",
        presence,
    ),
    remembered::RESUME,
];

/// Global accounts.
pub struct Accounts;

#[derive(Default)]
pub(super) struct Identity {
    session: Option<Session>,
    /// The name under which the player was last told to log in.
    reminded: Option<PlayerName>,
    /// When the player's attempts at a password are all paid off, by the engine's clock.
    attempts_paid_at: Duration,
}

struct Session {
    login: LoginId,
    name: PlayerName,
    login_state: LoginState,
}

enum LoginState {
    /// Only this server has accepted the login so far.
    Remembered,
    Confirming,
    /// The service has too, and holds these settings.
    Confirmed(BTreeMap<String, String>),
}

impl Feature for Accounts {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn permit(&self, game: &mut Game, caller: Caller, command: &Command, args: &Args) -> Outcome {
        let sends_password = |own: &Command| own.names == command.names && own.usage.contains("password>");
        let is_attempt = !args.words().is_empty() && COMMANDS.iter().any(sends_password);
        let Some(slot) = caller.slot().filter(|_| is_attempt) else { return Ok(()) };
        let now = game.engine.now();
        let paid_at = &mut identity(game, slot).attempts_paid_at;
        let next = now.max(*paid_at) + ATTEMPT_COST;
        if next > now + ATTEMPTS_AT_ONCE * ATTEMPT_COST {
            return Err("Too many attempts; wait a few seconds.".into());
        }
        *paid_at = next;
        Ok(())
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        match session(&game.players[slot]) {
            Some(&Session { name, .. }) => boards::tell_own_best(game, slot, name),
            None => remembered::ask_client(game, slot),
        }
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        send_settings(game, slot);
    }

    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {
        finish.login = visitor(&game.players[slot]).login.map(|login| login.to_string());
    }
}

/// A player as the service may know them.
pub(super) fn visitor(player: &Player) -> Visitor {
    Visitor { name: player.name, login: session(player).map(|session| session.login) }
}

/// Takes up a login that this server remembers. The service hears of it as soon as it can.
pub(super) fn resume(game: &mut Game, slot: Slot, login: LoginId, name: PlayerName) {
    identity(game, slot).session = Some(Session { login, name, login_state: LoginState::Remembered });
    game.tell(slot, format!("Logged in as {}.", shown(name)));
    link::get_mut(game).into_iter().for_each(|link| link.pulse.hurry());
}

/// Acts on what a heartbeat's answer says about the players.
pub(super) fn hear(game: &mut Game, news: &News) {
    for slot in game.players.present_slots() {
        let name = game.players[slot].name;
        match session(&game.players[slot]) {
            Some(session) if news.revoked.contains(&session.login) => {
                end(game, slot, "Your login has ended; log in again.")
            }
            Some(&Session { login, login_state: LoginState::Remembered, .. }) => confirm(game, slot, login),
            Some(session) if session.name.same_player(&name) => send_settings(game, slot),
            _ if news.must_log_in.contains(&name) => remind(game, slot, name),
            _ => {}
        }
    }
}

fn register(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let credentials = credentials(game, slot, args, "register")?;
    let request = move |client: &Client| client.post("/accounts", &credentials);
    link::ask_for(game, game.players[slot].id, request, move |game, Registration { login, .. }| match login {
        Some(login) => {
            game.tell(slot, "Your name is now registered on every linked server.");
            begin(game, slot, login);
        }
        None => game
            .tell(slot, "This name has imported times, so a moderator must approve your claim. Log in once they have."),
    })
}

fn log_in(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let credentials = credentials(game, slot, args, "login")?;
    let request = move |client: &Client| client.post("/logins", &credentials);
    link::ask_for(game, game.players[slot].id, request, move |game, login| begin(game, slot, login))
}

fn log_out(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let path = login_path(game, slot, "end")?;
    // Only this server accepts the login, so forgetting it here ends it even if the service never hears.
    link::require(game)?.questions.give(move |client| client.post::<Done>(&path, &()));
    end(game, slot, "You are logged out.");
    Ok(())
}

fn change_password(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let [old, new] = args.words() else { return Err(Refusal::Usage) };
    let (path, change) =
        (login_path(game, slot, "password")?, PasswordChange { old: Secret(old.clone()), new: Secret(new.clone()) });
    link::ask_for(
        game,
        game.players[slot].id,
        move |client| client.post::<Done>(&path, &change),
        move |game, _| {
            game.tell(slot, "Your password is changed, and you are logged out everywhere else.");
        },
    )
}

fn delete(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let deletion = AccountDeletion { password: password(args).ok_or(Refusal::Usage)? };
    let path = login_path(game, slot, "delete-account")?;
    link::ask_for(
        game,
        game.players[slot].id,
        move |client| client.post::<Done>(&path, &deletion),
        move |game, _| {
            end(game, slot, "Your account is deleted. The name's times stay, and anyone can use it.");
        },
    )
}

fn presence(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let hidden = match args.keyword(0).as_str() {
        "on" | "1" => false,
        "off" | "0" => true,
        _ => return Err(Refusal::Usage),
    };
    let (path, change) = (login_path(game, slot, "account")?, AccountChange { hidden: Some(hidden), settings: None });
    link::ask_for(
        game,
        game.players[slot].id,
        move |client| client.post(&path, &change),
        move |game, account: Account| {
            game.tell(
                slot,
                format!("Lists of who is playing now {}.", if account.hidden { "leave you out" } else { "show you" }),
            );
        },
    )
}

fn credentials(game: &Game, slot: Slot, args: &Args, command: &str) -> Result<Credentials, Refusal> {
    let website = link::require(game)?.url();
    let password = password(args).ok_or_else(|| {
        format!(
            "Usage: {command} <password>\nThe game's protocol is not encrypted. It is safer to use {website}/account, \
             which gives you a one-time code for \"login\"."
        )
    })?;
    Ok(Credentials { name: game.players[slot].name, password })
}

/// All of the arguments, since a password may hold spaces.
fn password(args: &Args) -> Option<Secret> {
    Some(args.text_from(0)).filter(|text| !text.is_empty()).map(|text| Secret(text.to_owned()))
}

fn login_path(game: &Game, slot: Slot, action: &str) -> Result<String, Refusal> {
    let login = session(&game.players[slot]).ok_or("You are not logged in: see \"login\".")?.login;
    Ok(format!("/logins/{login}/{action}"))
}

fn begin(game: &mut Game, slot: Slot, Login { token, account, credited }: Login) {
    remembered::remember(game, slot, &token, account.name);
    game.tell(slot, format!("Logged in as {}.", shown(account.name)));
    adopt(game, slot, token.digest(), Resumed { account, credited });
}

fn confirm(game: &mut Game, slot: Slot, login: LoginId) {
    let (Some(link), player) = (link::get(game), game.players[slot].id) else { return };
    let answer = link.questions.give(move |client| client.post(&format!("/logins/{login}/resume"), &()));
    set_login_state(game, slot, LoginState::Confirming);
    link::when_answered(game, None, answer, move |game, answer| match answer {
        _ if game.players.find(player).is_none_or(|player| visitor(player).login != Some(login)) => {}
        Ok(resumed) => adopt(game, slot, login, resumed),
        Err(_) => set_login_state(game, slot, LoginState::Remembered),
    });
}

/// The account's settings win over those that this server remembers for the name.
fn adopt(game: &mut Game, slot: Slot, login: LoginId, Resumed { account, credited }: Resumed) {
    let name = account.name;
    if name.same_player(&game.players[slot].name) {
        // A value may hold any game text, as a list of players' names does.
        let is_tame = |(setting, value): &(&String, &String)| {
            setting.bytes().all(|byte| byte.is_ascii_graphic()) && setting.len() + value.len() <= MAX_SETTING_BYTES
        };
        for (setting, value) in account.settings.iter().filter(is_tame).take(MAX_SETTINGS) {
            game.set_preference(slot, setting, value);
        }
        game.notify("preferences_loaded", |feature, game| feature.preferences_loaded(game, slot));
    }
    identity(game, slot).session = Some(Session { login, name, login_state: LoginState::Confirmed(account.settings) });
    if credited > 0 {
        game.tell(slot, format!("Held runs that now count: {credited}."));
    }
    boards::tell_own_best(game, slot, name);
}

/// Sends the preferences that the service does not have yet.
fn send_settings(game: &mut Game, slot: Slot) {
    let (Some(link), player) = (link::get(game), &game.players[slot]) else { return };
    let Some(&Session { login, name, login_state: LoginState::Confirmed(ref known) }) = session(player) else { return };
    let changed = player.preferences().iter().filter(|&(setting, value)| known.get(setting) != Some(value));
    let changed: BTreeMap<_, _> = changed.map(|(setting, value)| (setting.clone(), value.clone())).collect();
    if changed.is_empty() || !name.same_player(&player.name) {
        return;
    }
    let (id, settings) = (player.id, known.clone().into_iter().chain(changed.clone()).collect());
    let change = AccountChange { hidden: None, settings: Some(changed) };
    let answer =
        link.questions.give(move |client| client.post::<Account>(&format!("/logins/{login}/account"), &change));
    link::when_answered(game, None, answer, move |game, answer| {
        let is_settled = answer.err().is_none_or(|failure| failure.is_final());
        if is_settled && game.players.find(id).is_some_and(|player| visitor(player).login == Some(login)) {
            set_login_state(game, slot, LoginState::Confirmed(settings));
        }
    });
}

fn remind(game: &mut Game, slot: Slot, name: PlayerName) {
    if identity(game, slot).reminded.replace(name) != Some(name) {
        game.tell(slot, "This name is registered: its runs count globally only after \"login\".");
    }
}

fn end(game: &mut Game, slot: Slot, notice: &str) {
    if let Some(session) = identity(game, slot).session.take() {
        remembered::forget(game, slot, session.login);
    }
    game.tell(slot, notice);
}

fn set_login_state(game: &mut Game, slot: Slot, login_state: LoginState) {
    if let Some(session) = &mut identity(game, slot).session {
        session.login_state = login_state;
    }
}

fn session(player: &Player) -> Option<&Session> {
    player.states.get::<Identity>().session.as_ref()
}

fn identity(game: &mut Game, slot: Slot) -> &mut Identity {
    game.players[slot].states.get_mut()
}
