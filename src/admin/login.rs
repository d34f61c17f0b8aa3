//! Logging in as an admin.

use std::time::Duration;

use jump_ffi::Slot;
use jump_runs::text;
use jump_sql::admins::{Admin, LogIn, Password};

use super::accounts::Accounts;
use super::throttle::Throttle;
use super::versions;
use crate::command::{self, Args, Outcome, Refusal, Right};
use crate::game::Game;
use crate::output::wrap;
use crate::player::{self, Player};
use crate::server::log_activity;

/// Classic's; clients have run their own start-up scripts by then.
const PROMPT_DELAY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Login {
    account: Option<String>,
    prompt_at: Option<Duration>,
}

pub(super) fn account(player: &Player) -> Option<&str> {
    player.states.get::<Login>().account.as_deref()
}

pub(super) fn log_in(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    match args.words() {
        [] if game.players[slot].admin_level > 0 => game.tell(slot, rights(game, slot)),
        [name, password] => authenticate(game, slot, name, password, move |game, admin| {
            game.tell(slot, format!("You are admin {} of level {}.", admin.name, admin.level));
            set(game, slot, Some(admin));
            super::log(game, game.players[slot].id.into(), "logged in");
            versions::tell(game, slot);
        })?,
        _ => return Err(Refusal::Usage),
    }
    Ok(())
}

/// Runs `then` if the password is right and the player is still here.
pub(super) fn authenticate(
    game: &mut Game,
    slot: Slot,
    name: &str,
    password: &str,
    then: impl FnOnce(&mut Game, Admin) + 'static,
) -> Outcome {
    let Player { id, address, name: player, .. } = game.players[slot];
    let begun = game.states.get_mut::<Throttle>().begin(address, game.engine.now());
    begun.map_err(|wait| format!("Too many tries; wait {} s.", wait.as_secs_f32().ceil()))?;
    game.ask(
        LogIn { name: name.to_owned(), password: Password(text::to_bytes_lossy(password)) },
        move |game, reply| {
            game.states.get_mut::<Throttle>().end(address, !matches!(reply, Ok(None)), game.engine.now());
            match reply {
                Ok(Some(admin)) if game.is_here(id.into()) => then(game, admin),
                Ok(Some(_)) => {}
                Ok(None) => {
                    // Not the account either: people swap the two.
                    let address = address.map_or("local".to_owned(), |address| address.to_string());
                    log_activity(format_args!("{} ({address}) failed an admin login", player.to_text()));
                    game.reply(id.into(), "Wrong account or password.");
                }
                Err(error) => game.reply(id.into(), format!("That did not work: {error}.")),
            }
        },
    );
    Ok(())
}

pub(super) fn log_out(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    account(&game.players[slot]).ok_or("You are not logged in as an admin.")?;
    super::log(game, game.players[slot].id.into(), "logged out");
    set(game, slot, None);
    game.tell(slot, "You are no longer an admin.");
    Ok(())
}

pub(super) fn set(game: &mut Game, slot: Slot, admin: Option<Admin>) {
    let player = &mut game.players[slot];
    player.admin_level = admin.as_ref().map_or(0, |admin| admin.level);
    player.states.get_mut::<Login>().account = admin.map(|admin| admin.name);
    player::publish_skin(game, slot);
}

fn rights(game: &Game, slot: Slot) -> String {
    let caller = game.players[slot].id.into();
    let commands = command::all().filter_map(|command| Some((command.name(), Right::of(command)?)));
    let held = commands.chain([Right::BOOT, Right::SILENCE].map(|right| (right.name, right)));
    let mut names: Vec<&str> = held.filter(|(_, right)| right.is_held_by(game, caller)).map(|(name, _)| name).collect();
    names.sort_unstable();
    format!("Level {} allows:\n{}", game.players[slot].admin_level, wrap(names))
}

pub(super) fn schedule_prompt(game: &mut Game, slot: Slot) {
    game.players[slot].states.get_mut::<Login>().prompt_at = Some(game.engine.now() + PROMPT_DELAY);
}

/// Has clients run `autoadmin`, which an admin has made an alias for their login.
pub(super) fn prompt(game: &mut Game) {
    let now = game.engine.now();
    for slot in game.players.present_slots() {
        let login = game.players[slot].states.get_mut::<Login>();
        let is_due = login.prompt_at.take_if(|due| now >= *due).is_some();
        if is_due && login.account.is_none() && !game.states.get::<Accounts>().0.is_empty() {
            game.stuff(slot, "autoadmin");
        }
    }
}
