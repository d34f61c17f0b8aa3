//! Optional accounts, which claim a name on every server.

pub mod logins;
pub mod passwords;

use std::collections::BTreeMap;

use jump_runs::api::{Account, AccountChange, Credentials};
use jump_runs::{PlayerName, Timestamp};

use crate::db::{Database, Json, Tx};
use crate::error::{Error, Result};
use crate::players::{self, PlayerId};

const MAX_SETTINGS_BYTES: usize = 8192;

/// Claims a name. Returns its player, unless a moderator must approve the claim first.
pub fn register(database: &Database, credentials: &Credentials) -> Result<Option<PlayerId>> {
    let name = credentials.name;
    database.read(|tx| check_free(tx, name))?;
    let hash = passwords::hash_new(&credentials.password)?;
    database.write(|tx| {
        check_free(tx, name)?;
        let player = players::find_or_add(tx, name)?;
        let approved = !tx.exists(
            "SELECT 1 FROM players WHERE likeness = ?1
             AND EXISTS (SELECT 1 FROM runs WHERE player = COALESCE(merged_into, players.id) AND clock = 'imported')",
            &[&players::likeness(name)],
        )?;
        tx.execute(
            "INSERT INTO accounts (player, password_hash, created, approved) VALUES (?1, ?2, ?3, ?4)",
            &[&player, &hash, &Timestamp::now(), &approved],
        )?;
        Ok(approved.then_some(player))
    })
}

/// Has a claim wait for a moderator after all, since the name turns out to have imported times.
pub(crate) fn reopen_claim(tx: &mut Tx, player: PlayerId) -> Result<()> {
    let sql = "UPDATE accounts SET approved = 0 WHERE player = ?1 AND approved = 1 AND vetted = 0";
    if tx.execute(sql, &[&player])? > 0 { logins::end_all(tx, player, None) } else { Ok(()) }
}

/// Since when the player's name has been claimed, if it is.
pub(crate) fn claimed_since(tx: &mut Tx, player: PlayerId) -> Result<Option<Timestamp>> {
    tx.find("SELECT created FROM accounts WHERE player = ?1 AND approved = 1", &[&player])
}

/// Whether the player has an account, approved or not.
pub fn exists(tx: &mut Tx, player: PlayerId) -> Result<bool> {
    tx.exists("SELECT 1 FROM accounts WHERE player = ?1", &[&player])
}

/// Whether the account may moderate on the website.
pub fn is_moderator(tx: &mut Tx, player: PlayerId) -> Result<bool> {
    tx.exists("SELECT 1 FROM accounts WHERE player = ?1 AND moderator = 1", &[&player])
}

/// Whether the player hides their presence.
pub(crate) fn is_hidden(tx: &mut Tx, player: PlayerId) -> Result<bool> {
    tx.exists("SELECT 1 FROM accounts WHERE player = ?1 AND hidden = 1", &[&player])
}

/// An account that exists.
pub fn load(tx: &mut Tx, player: PlayerId) -> Result<Account> {
    tx.one("SELECT name, hidden, settings FROM accounts JOIN players ON id = player WHERE id = ?1", &[&player], |row| {
        Ok(Account { name: row.take()?, hidden: row.take()?, settings: row.take::<Json<_>>()?.0 })
    })
}

/// Changes an account. Settings are added to those that it has.
pub fn change(tx: &mut Tx, player: PlayerId, change: AccountChange) -> Result<Account> {
    let mut account = load(tx, player)?;
    account.hidden = change.hidden.unwrap_or(account.hidden);
    account.settings.extend(change.settings.unwrap_or_default());
    if size(&account.settings) > MAX_SETTINGS_BYTES {
        return Err(Error::TooLarge(MAX_SETTINGS_BYTES));
    }
    tx.execute(
        "UPDATE accounts SET hidden = ?2, settings = ?3 WHERE player = ?1",
        &[&player, &account.hidden, &Json(&account.settings)],
    )?;
    Ok(account)
}

/// Erases the password, settings and logins. The name's times stay, and anyone may use it again.
pub fn delete(tx: &mut Tx, player: PlayerId) -> Result<()> {
    tx.execute("DELETE FROM accounts WHERE player = ?1", &[&player]).map(drop)
}

fn check_free(tx: &mut Tx, name: PlayerName) -> Result<()> {
    if players::likeness(name).is_empty() {
        return Err(Error::Invalid("a name of blanks cannot be registered: choose one that can be read".into()));
    }
    // Unlike a run, a claim is also kept from the look-alikes of a claim that still waits.
    let claimant = "SELECT id FROM players JOIN accounts ON player = id WHERE likeness = ?1";
    match players::find(tx, name)?.or(tx.find(claimant, &[&players::likeness(name)])?) {
        Some(player) if players::is_banned(tx, player)? => Err(Error::Denied(format!("\"{name}\" is banned"))),
        Some(player) if exists(tx, player)? => {
            Err(Error::Conflict(format!("\"{name}\", or a name that looks like it, is registered already")))
        }
        _ => Ok(()),
    }
}

fn size(settings: &BTreeMap<String, String>) -> usize {
    settings.iter().map(|(name, value)| name.len() + value.len() + 6).sum()
}
