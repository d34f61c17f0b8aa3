//! Adding, changing and removing admins.

use jump_mapfile::Settings;
use jump_runs::text;
use jump_sql::Request;
use jump_sql::admins::{AddAdmin, Admin, ChangeAdmin, ListAdmins, Password, RemoveAdmin};

use super::login;
use crate::command::{Args, Caller, Outcome, Refusal, level_of};
use crate::game::Game;
use crate::output::Table;

const LONGEST_NAME: usize = 32;

/// The accounts as last read, oldest first.
#[derive(Default)]
pub(super) struct Accounts(pub Vec<Admin>);

/// Reads the accounts, and brings those who are logged in into line with them.
pub(super) fn refresh(game: &mut Game) {
    game.ask(ListAdmins, |game, accounts| {
        let Ok(accounts) = accounts else { return };
        for slot in game.players.connected_slots() {
            let Some(name) = login::account(&game.players[slot]) else { continue };
            let account = accounts.iter().find(|account| account.name == name).cloned();
            let level = account.as_ref().map_or(0, |account| account.level);
            if level != game.players[slot].admin_level {
                game.tell(slot, format!("Your admin level is now {level}."));
                login::set(game, slot, account);
            }
        }
        game.states.get_mut::<Accounts>().0 = accounts;
    });
}

pub(super) fn add(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let [name, password, _] = args.words() else { return Err(Refusal::Usage) };
    let level = grantable_level(game, caller, args, 2)?;
    if !(1..=LONGEST_NAME).contains(&name.len()) || !name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(format!("An account's name has 1 to {LONGEST_NAME} plain characters and no space.").into());
    }
    let request = AddAdmin { admin: Admin { name: name.clone(), level }, password: secret(password) };
    apply(game, caller, request, format!("{name} is now an admin of level {level}."));
    Ok(())
}

pub(super) fn remove(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let [word] = args.words() else { return Err(Refusal::Usage) };
    let name = subordinate(game, caller, word)?;
    apply(game, caller, RemoveAdmin(name.clone()), format!("{name} is no longer an admin."));
    Ok(())
}

pub(super) fn change_level(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let [word, _] = args.words() else { return Err(Refusal::Usage) };
    let (name, level) = (subordinate(game, caller, word)?, grantable_level(game, caller, args, 1)?);
    let report = format!("{name} is now an admin of level {level}.");
    apply(game, caller, ChangeAdmin { name, level: Some(level), password: None, old_password: None }, report);
    Ok(())
}

pub(super) fn change_password(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let change = move |game: &mut Game, name: String, password| {
        let report = format!("The password of {name} is changed.");
        apply(game, caller, ChangeAdmin { name, level: None, password: Some(password), old_password: None }, report);
    };
    match (caller.slot(), args.words()) {
        (None, [word, new] | [word, _, new]) => change(game, subordinate(game, caller, word)?, secret(new)),
        (Some(slot), [name, old, new]) => {
            let new = secret(new);
            login::authenticate(game, slot, name, old, move |game, admin| change(game, admin.name, new))?;
        }
        _ => return Err(Refusal::Usage),
    }
    Ok(())
}

pub(super) fn list(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let mut table = Table::new("Admins", format!("No. {:<LONGEST_NAME$} Level Here as", "Account"));
    for (number, Admin { name, level }) in (1..).zip(&game.states.get::<Accounts>().0) {
        let player = game.players.connected().find(|player| login::account(player) == Some(name));
        let player = player.map(|player| player.name.to_text()).unwrap_or_default();
        table.row(format!("{number:>3} {name:<LONGEST_NAME$} {level:>5} {player}"));
    }
    game.reply(caller, table.text());
    Ok(())
}

fn apply(game: &mut Game, caller: Caller, request: impl Request, report: String) {
    game.ask_for(caller, request, move |game, caller, _| {
        super::log(game, caller, &report);
        game.reply(caller, report);
    });
    refresh(game);
}

/// An account, by name or by its number in the list, that is not above the caller.
fn subordinate(game: &Game, caller: Caller, word: &str) -> Result<String, Refusal> {
    let accounts = &game.states.get::<Accounts>().0;
    let by_number = || accounts.get(word.parse::<usize>().ok()?.checked_sub(1)?);
    match accounts.iter().find(|account| account.name.eq_ignore_ascii_case(word)).or_else(by_number) {
        None => Err("There is no such admin; \"listadmin\" lists them.".into()),
        Some(account) if account.level > level_of(game, caller) => Err("That admin is above your level.".into()),
        Some(account) => Ok(account.name.clone()),
    }
}

fn grantable_level(game: &Game, caller: Caller, args: &Args, index: usize) -> Result<u8, Refusal> {
    let highest = level_of(game, caller).min(Settings::HIGHEST_LEVEL);
    let level = args.required::<i64>(index)?.try_into().ok().filter(|level| (1..=highest).contains(level));
    level.ok_or_else(|| format!("You can give levels 1 to {highest}.").into())
}

fn secret(word: &str) -> Password {
    Password(text::to_bytes_lossy(word))
}
