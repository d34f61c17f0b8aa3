//! Optional accounts, which claim a name on every server.

mod claims;
pub mod logins;
pub mod passwords;

use std::collections::BTreeMap;

pub use claims::{MAX_NOTE, Origin, register};
pub(crate) use claims::{claim_list, claimed_since, is_waiting, reopen_claim};
use jump_runs::api::{Account, AccountChange};

use crate::db::{Json, Tx};
use crate::error::{Error, Result};
use crate::players::PlayerId;

const MAX_SETTINGS_BYTES: usize = 8192;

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
    tx.execute("UPDATE players SET freed = 1 WHERE id = ?1", &[&player])?;
    tx.execute("DELETE FROM accounts WHERE player = ?1", &[&player]).map(drop)
}

fn size(settings: &BTreeMap<String, String>) -> usize {
    settings.iter().map(|(name, value)| name.len() + value.len() + 6).sum()
}
