//! Proving who one is, with a password or a one-time code. Wrong guesses lock the account for longer and longer.

use std::time::Duration;

use jump_runs::api::{Credentials, LoginId, PasswordChange, Secret};
use jump_runs::{Digest, Timestamp};

use crate::db::{Database, Tx};
use crate::error::{Error, Result};
use crate::players::{self, PlayerId};
use crate::secrets;

const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 8..=128;
/// Wrong guesses that cost no wait.
const FREE_GUESSES: u32 = 5;
const FIRST_LOCK_MS: i64 = 15_000;
const LONGEST_LOCK_MS: i64 = 15 * 60_000;
/// How long a one-time code can be used.
pub const CODE_MINUTES: i64 = 10;

/// The player whose password or one-time code this is. A code is used up.
pub(crate) fn authenticate(database: &Database, credentials: &Credentials) -> Result<PlayerId> {
    let name = credentials.name;
    let unregistered = || Error::NotFound(format!("\"{name}\" is not registered"));
    let player = database.read(|tx| match players::find(tx, name)? {
        Some(player) if super::exists(tx, player)? => Ok(player),
        _ => Err(unregistered()),
    })?;
    // A code works while the account is locked, so that somebody else's guesses cannot keep its owner out.
    if !database.write(|tx| use_code(tx, player, &credentials.password))? {
        confirm(database, player, &credentials.password)?;
    }
    database.read(|tx| match super::claimed_since(tx, player)? {
        _ if players::is_banned(tx, player)? => Err(Error::Denied(format!("\"{name}\" is banned"))),
        None => Err(Error::Denied(format!("\"{name}\" has imported times: a moderator must approve the claim first"))),
        Some(_) => Ok(player),
    })
}

/// Checks a player's password.
pub(crate) fn confirm(database: &Database, player: PlayerId, password: &Secret) -> Result<()> {
    if !secrets::password_matches(password, &database.write(|tx| count_guess(tx, player))?) {
        return Err(Error::Denied("wrong password".into()));
    }
    database.write(|tx| forgive(tx, player))
}

/// Sets a new password, and ends every login but `keep`.
pub fn change(database: &Database, player: PlayerId, change: &PasswordChange, keep: Option<LoginId>) -> Result<()> {
    confirm(database, player, &change.old)?;
    let hash = hash_new(&change.new)?;
    database.write(|tx| {
        tx.execute("UPDATE accounts SET password_hash = ?2, code_hash = NULL WHERE player = ?1", &[&player, &hash])?;
        super::logins::end_all(tx, player, keep)
    })
}

/// Hashes a password that is good enough to be set.
pub(crate) fn hash_new(password: &Secret) -> Result<String> {
    if !PASSWORD_LENGTHS.contains(&password.0.chars().count()) {
        let (shortest, longest) = PASSWORD_LENGTHS.into_inner();
        return Err(Error::Invalid(format!("a password has {shortest} to {longest} characters")));
    }
    secrets::hash_password(password)
}

/// A code that stands for the password once, so that the password need not cross the game's open protocol.
pub(crate) fn issue_code(tx: &mut Tx, player: PlayerId) -> Result<Secret> {
    let code = secrets::code()?;
    tx.execute(
        "UPDATE accounts SET code_hash = ?2, code_expires = ?3 WHERE player = ?1",
        &[&player, &code.digest(), &(Timestamp::now().ms() + CODE_MINUTES * 60_000)],
    )?;
    Ok(code)
}

/// Counts a guess as wrong before it is checked, so that guesses made side by side are all counted.
/// Returns the password's hash.
fn count_guess(tx: &mut Tx, player: PlayerId) -> Result<String> {
    let sql = "SELECT password_hash, failures + 1, locked_until FROM accounts WHERE player = ?1";
    let (hash, failures, locked_until): (String, u32, i64) =
        tx.one(sql, &[&player], |row| Ok((row.take()?, row.take()?, row.take()?)))?;
    let now = Timestamp::now().ms();
    if locked_until > now {
        let wait = Duration::from_millis((locked_until - now).unsigned_abs());
        return Err(Error::RateLimited { what: "wrong passwords", wait });
    }
    let lock_ms = failures.checked_sub(FREE_GUESSES).map(|extra| (FIRST_LOCK_MS << extra.min(10)).min(LONGEST_LOCK_MS));
    tx.execute(
        "UPDATE accounts SET failures = ?2, locked_until = ?3 WHERE player = ?1",
        &[&player, &failures, &lock_ms.map_or(0, |ms| now + ms)],
    )?;
    Ok(hash)
}

fn forgive(tx: &mut Tx, player: PlayerId) -> Result<()> {
    tx.execute("UPDATE accounts SET failures = 0, locked_until = 0 WHERE player = ?1", &[&player]).map(drop)
}

fn use_code(tx: &mut Tx, player: PlayerId, code: &Secret) -> Result<bool> {
    let used = tx.execute(
        "UPDATE accounts SET code_hash = NULL WHERE player = ?1 AND code_hash = ?2 AND code_expires > ?3",
        &[&player, &Digest::of(code.0.to_ascii_lowercase().as_bytes()), &Timestamp::now()],
    )?;
    Ok(used > 0)
}
