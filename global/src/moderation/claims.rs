//! What moderators do to claims and accounts.

use jump_runs::PlayerName;

use crate::accounts;
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::players::{self, PlayerId};
use crate::records::ownership;

pub(super) fn approve(tx: &mut Tx, names: &[PlayerName]) -> Result<String> {
    let mut approved = Vec::new();
    for &name in names {
        let (player, name) = account(tx, name)?;
        tx.execute("UPDATE accounts SET approved = 1, vetted = 1 WHERE player = ?1", &[&player])?;
        approved.push(format!("\"{name}\""));
    }
    Ok(if names.is_empty() { "No claim was waiting".into() } else { format!("Approved {}", approved.join(", ")) })
}

/// The runs that were held while the claim waited count, as they would have without it.
pub(super) fn reject(tx: &mut Tx, name: PlayerName) -> Result<String> {
    let (player, name) = account(tx, name)?;
    if !accounts::is_waiting(tx, player)? {
        return Err(Error::Conflict(format!(
            "the claim on \"{name}\" is approved: only a release deletes its account"
        )));
    }
    accounts::delete(tx, player)?;
    ownership::credit_all(tx, player)?;
    Ok(rejection(name))
}

/// The log's line for a rejected claim.
pub(super) fn rejection(name: PlayerName) -> String {
    format!("Rejected the claim on \"{name}\"")
}

pub(super) fn release(tx: &mut Tx, name: PlayerName) -> Result<String> {
    let (player, name) = account(tx, name)?;
    if accounts::is_waiting(tx, player)? {
        reject(tx, name)?;
    }
    accounts::delete(tx, player)?;
    Ok(format!("Released the name \"{name}\""))
}

pub(super) fn set_moderator(tx: &mut Tx, name: PlayerName, moderator: bool) -> Result<String> {
    let (player, name) = account(tx, name)?;
    tx.execute("UPDATE accounts SET moderator = ?2, vetted = 1 WHERE player = ?1", &[&player, &moderator])?;
    Ok(format!("\"{name}\" is {} a moderator", if moderator { "now" } else { "no longer" }))
}

/// The player whose account a name means, and how they are spelled.
pub(super) fn account(tx: &mut Tx, name: PlayerName) -> Result<(PlayerId, PlayerName)> {
    let player = players::require(tx, name)?;
    if !accounts::exists(tx, player)? {
        return Err(Error::NotFound(format!("\"{name}\" has no account")));
    }
    Ok((player, players::name(tx, player)?))
}
