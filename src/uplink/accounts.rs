//! Registering and logging in, and who is a guest for lack of that.

use std::time::Duration;

use jump_client::Client;
use jump_ffi::Slot;
use jump_runs::PlayerName;
use jump_runs::api::{
    Account, AccountChange, AccountDeletion, Credentials, Done, Login, News, PasswordChange, Registration, Resumed,
    Secret, Visitor,
};
use jump_sql::finish::Finish;

use super::remembered::{self, Pass};
use super::{boards, claims, link, own_runs, session};
use crate::command::{Args, Caller, Command, Outcome, Refusal};
use crate::game::{Feature, Game};
use crate::player::{Claim, Player};

/// The service allows each server so many attempts a minute, which one player must not use up.
const ATTEMPT_COST: Duration = Duration::from_secs(10);
const ATTEMPTS_AT_ONCE: u32 = 6;

const COMMANDS: &[Command] = &[
    Command::player(&["register"], "<password>", "Claims your name on every linked server", register),
    Command::player(
        &["login", "!login"],
        "<password>",
        "Logs in to your global account, also with a one-time code from the website",
        log_in,
    ),
    Command::player(&["logout", "!logout"], "", "Ends your login, and has your client forget it", log_out),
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
    /// The name under which the player was last told to log in.
    reminded: Option<PlayerName>,
    /// When the player's attempts at a password are all paid off, by the engine's clock.
    attempts_paid_at: Duration,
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

    fn map_loaded(&self, game: &mut Game) {
        claims::follow_link(game);
    }

    fn claim_on(&self, game: &Game, player: &Player) -> Option<Claim> {
        let owner = claims::owner(game, player.own_name)?;
        Some(Claim { owner, is_theirs: session::account(player).is_some_and(|(_, name)| name.same_player(&owner)) })
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        match session::account(&game.players[slot]) {
            Some((_, name)) => boards::tell_own_best(game, slot, name),
            None => remembered::ask_client(game, slot),
        }
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        session::send_settings(game, slot);
    }

    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {
        finish.login = visitor(&game.players[slot]).login.map(|login| login.to_string());
        own_runs::note(game, slot, &finish.run);
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        if game.players[slot].is_known_guest() {
            remind(game, slot, "you are a guest. If it is yours, \"login\" makes this visit's runs count");
        }
    }
}

/// Whether a player on a linked server goes by a name that they have not claimed.
pub fn could_register(game: &Game, player: &Player) -> bool {
    link::get(game).is_some() && session::account(player).is_none() && !player.is_guest()
}

/// A player as the service may know them.
pub(super) fn visitor(player: &Player) -> Visitor {
    Visitor { name: player.own_name, login: session::account(player).map(|(login, _)| login) }
}

/// Acts on what a heartbeat's answer says about the players.
pub(super) fn hear(game: &mut Game, news: &News) {
    for slot in game.players.present_slots() {
        let Visitor { name, login } = visitor(&game.players[slot]);
        if login.is_some_and(|login| news.revoked.contains(&login)) {
            session::end(game, slot, "Your login has ended; log in again.");
        }
        session::catch_up(game, slot);
        // A service of 0.1.0 has no list of claims, and so no guests.
        if login.is_none() && claims::service(game).is_none() && news.must_log_in.contains(&name) {
            remind(game, slot, "its runs count globally only after \"login\"");
        }
    }
    claims::hear(game, news);
}

fn register(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let credentials = credentials(game, slot, args, "register")?;
    let name = credentials.name;
    let request = move |client: &Client| client.post("/accounts", &credentials);
    link::ask_for(game, game.players[slot].id, request, move |game, Registration { login, .. }| match login {
        Some(login) => {
            game.tell(slot, "Your name is now registered on every linked server.");
            own_runs::forget(game, slot, name);
            begin(game, slot, login);
        }
        None => {
            game.tell(
                slot,
                "This name has imported times, so a moderator must approve your claim. Log in once they have.",
            );
            claims::note_claim(game, name);
        }
    })
}

fn log_in(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let credentials = credentials(game, slot, args, "login")?;
    let request = move |client: &Client| client.post("/logins", &credentials);
    link::ask_for(game, game.players[slot].id, request, move |game, login| begin(game, slot, login))
}

fn log_out(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let path = login_path(game, slot, "end")?;
    // Should the service never hear, the client has still forgotten the token.
    link::require(game)?.questions.give(move |client| client.post::<Done>(&path, &()));
    session::end(game, slot, "You are logged out.");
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
            if let Some((_, name)) = session::account(&game.players[slot]) {
                claims::note_deletion(game, name);
            }
            session::end(game, slot, "Your account is deleted. The name's times stay, and anyone can use it.");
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
    Ok(Credentials { name: game.players[slot].own_name, password })
}

/// All of the arguments, since a password may hold spaces.
fn password(args: &Args) -> Option<Secret> {
    Some(args.text_from(0)).filter(|text| !text.is_empty()).map(|text| Secret(text.to_owned()))
}

fn login_path(game: &Game, slot: Slot, action: &str) -> Result<String, Refusal> {
    let (login, _) = session::account(&game.players[slot]).ok_or("You are not logged in: see \"login\".")?;
    Ok(format!("/logins/{login}/{action}"))
}

fn begin(game: &mut Game, slot: Slot, Login { token, account, credited }: Login) {
    let pass = Pass::new(token, &game.players[slot]);
    session::begin(game, slot, pass, Resumed { account, credited });
}

fn remind(game: &mut Game, slot: Slot, consequence: &str) {
    let name = game.players[slot].own_name;
    if identity(game, slot).reminded.replace(name) != Some(name) {
        game.tell(slot, format!("This name is registered, so {consequence}."));
    }
}

fn identity(game: &mut Game, slot: Slot) -> &mut Identity {
    game.players[slot].states.get_mut()
}
