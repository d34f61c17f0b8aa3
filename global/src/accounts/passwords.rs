//! Proving who one is, with a password or a one-time code. Wrong guesses lock the account for longer and longer.

use std::time::Duration;

use jump_runs::api::{Credentials, LoginId, PasswordChange, Secret};
use jump_runs::{Digest, PlayerName, Timestamp};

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
/// How long a reset code can be used.
pub const RESET_HOURS: i64 = 24;

/// The player whose password or one-time code this is, if they may log in. A code is used up.
pub(crate) fn authenticate(database: &Database, credentials: &Credentials) -> Result<PlayerId> {
    let name = credentials.name;
    let player = database.read(|tx| holder(tx, name))?;
    // A code works while the account is locked, so that somebody else's guesses cannot keep its owner out.
    if !database.write(|tx| use_code(tx, player, &credentials.password))? {
        confirm(database, player, &credentials.password)?;
    }
    database.read(|tx| admit(tx, player, name))
}

/// The same without codes, for the website: a code is typed where others can read it, and must not open the account.
pub(crate) fn authenticate_by_password(database: &Database, credentials: &Credentials) -> Result<PlayerId> {
    let player = database.read(|tx| holder(tx, credentials.name))?;
    confirm(database, player, &credentials.password)?;
    database.read(|tx| admit(tx, player, credentials.name))
}

/// The account that a name belongs to, as any of its look-alikes does.
pub(crate) fn holder(tx: &mut Tx, name: PlayerName) -> Result<PlayerId> {
    match players::identify(tx, name)? {
        Some(player) if super::exists(tx, player)? => Ok(player),
        _ => Err(Error::NotFound(format!("\"{name}\" is not registered"))),
    }
}

/// Checks a player's password.
pub(crate) fn confirm(database: &Database, player: PlayerId, password: &Secret) -> Result<()> {
    confirm_one_of(database, player, &[password])
}

/// Sets a new password, and ends every login but `keep`. Asking for the same change again is no error.
pub fn change(database: &Database, player: PlayerId, change: &PasswordChange, keep: Option<LoginId>) -> Result<()> {
    confirm_one_of(database, player, &[&change.old, &change.new])?;
    let hash = hash_new(&change.new)?;
    database.write(|tx| replace(tx, player, &hash, keep))
}

/// A code with which whoever has lost the password sets a new one. It takes the place of any earlier code.
pub(crate) fn issue_reset(tx: &mut Tx, player: PlayerId) -> Result<Secret> {
    let code = Secret(format!("{}-{}", secrets::code()?.0, secrets::code()?.0));
    tx.execute(
        "UPDATE accounts SET reset_hash = ?2, reset_expires = ?3 WHERE player = ?1",
        &[&player, &code.digest(), &(Timestamp::now().ms() + RESET_HOURS * 3_600_000)],
    )?;
    Ok(code)
}

/// Sets a new password by a reset code, and ends every login. Returns the player, if they may log in.
pub(crate) fn reset(database: &Database, new: &Credentials, code: &Secret) -> Result<PlayerId> {
    let (player, hash) = (database.read(|tx| holder(tx, new.name))?, hash_new(&new.password)?);
    let is_reset = database.write(|tx| {
        let sql = "SELECT 1 FROM accounts WHERE player = ?1 AND reset_hash = ?2 AND reset_expires > ?3";
        let is_valid = tx.exists(sql, &[&player, &typed_code(code), &Timestamp::now()])?;
        is_valid.then(|| replace(tx, player, &hash, None).and_then(|()| forgive(tx, player))).transpose()
    })?;
    // The same form may have used the code up a moment ago.
    if is_reset.is_none() && confirm(database, player, &new.password).is_err() {
        return Err(Error::Denied("that reset code is wrong, used or too old: ask a moderator for a new one".into()));
    }
    database.read(|tx| admit(tx, player, new.name))
}

fn admit(tx: &mut Tx, player: PlayerId, name: PlayerName) -> Result<PlayerId> {
    if players::is_banned(tx, player)? {
        return Err(Error::Denied(format!("\"{name}\" is banned")));
    }
    if super::is_waiting(tx, player)? {
        return Err(Error::Denied(format!("\"{name}\" has imported times: a moderator must approve the claim first")));
    }
    Ok(player)
}

fn confirm_one_of(database: &Database, player: PlayerId, passwords: &[&Secret]) -> Result<()> {
    let hash = database.write(|tx| count_guess(tx, player))?;
    if !passwords.iter().any(|password| secrets::password_matches(password, &hash)) {
        return Err(Error::Denied("wrong password".into()));
    }
    database.write(|tx| forgive(tx, player))
}

fn replace(tx: &mut Tx, player: PlayerId, hash: &str, keep: Option<LoginId>) -> Result<()> {
    tx.execute("UPDATE accounts SET password_hash = ?2 WHERE player = ?1", &[&player, &hash])?;
    super::logins::end_all(tx, player, keep)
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
    let account = tx.first(sql, &[&player], |row| Ok((row.take()?, row.take()?, row.take()?)))?;
    let (hash, failures, locked_until): (String, u32, i64) =
        account.ok_or_else(|| Error::NotFound("the account has been deleted".into()))?;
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
        &[&player, &typed_code(code), &Timestamp::now()],
    )?;
    Ok(used > 0)
}

fn typed_code(code: &Secret) -> Digest {
    Digest::of(code.0.trim().to_ascii_lowercase().as_bytes())
}
