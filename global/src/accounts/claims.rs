//! Claiming a name, and the list of claims that game servers keep.

use jump_runs::api::{ClaimList, ClaimedName, Credentials};
use jump_runs::{Digest, PlayerName, Timestamp};

use super::{logins, passwords};
use crate::db::{Database, Tx};
use crate::error::{Error, Result};
use crate::players::{self, PlayerId};

/// The longest note to the moderators, in characters.
pub const MAX_NOTE: usize = 300;

/// Where a claim comes from, for the moderator who may have to judge it.
#[derive(Default)]
pub struct Origin {
    /// A game server's id, or [`logins::WEBSITE`].
    pub server: i64,
    pub note: String,
}

/// Claims a name. Returns its player, unless a moderator must approve the claim first.
pub fn register(database: &Database, credentials: &Credentials, origin: &Origin) -> Result<Option<PlayerId>> {
    if origin.note.chars().count() > MAX_NOTE {
        return Err(Error::Invalid(format!("a note has at most {MAX_NOTE} characters")));
    }
    database.read(|tx| free_name(tx, credentials.name))?;
    let hash = passwords::hash_new(&credentials.password)?;
    database.write(|tx| {
        let name = free_name(tx, credentials.name)?;
        let player = players::find_or_add(tx, name)?;
        if players::is_banned(tx, player)? {
            return Err(Error::Denied(format!("\"{name}\" is banned")));
        }
        let approved = !tx.exists(
            "SELECT 1 FROM players WHERE likeness = ?1
             AND EXISTS (SELECT 1 FROM runs WHERE player = COALESCE(merged_into, players.id) AND clock = 'imported')",
            &[&name.likeness()],
        )?;
        tx.execute(
            "INSERT INTO accounts (player, password_hash, created, approved, claimed_on, note)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
            &[&player, &hash, &Timestamp::now(), &approved, &origin.server, &origin.note],
        )?;
        Ok(approved.then_some(player))
    })
}

/// Has a claim wait for a moderator after all, since the name turns out to have imported times.
pub(crate) fn reopen_claim(tx: &mut Tx, player: PlayerId) -> Result<()> {
    let sql = "UPDATE accounts SET approved = 0 WHERE player = ?1 AND approved = 1 AND vetted = 0";
    if tx.execute(sql, &[&player])? > 0 { logins::end_all(tx, player, None) } else { Ok(()) }
}

/// Since when the player's name has been claimed, if it is. A claim that waits counts.
pub(crate) fn claimed_since(tx: &mut Tx, player: PlayerId) -> Result<Option<Timestamp>> {
    tx.find("SELECT created FROM accounts WHERE player = ?1", &[&player])
}

/// Whether the player has a claim that waits for a moderator.
pub(crate) fn is_waiting(tx: &mut Tx, player: PlayerId) -> Result<bool> {
    tx.exists("SELECT 1 FROM accounts WHERE player = ?1 AND approved = 0", &[&player])
}

/// All that a game server needs to come to the same answers as [`players::identify`].
pub(crate) fn claim_list(tx: &mut Tx, known: Option<Digest>) -> Result<ClaimList> {
    let names = tx.all(
        "SELECT named.name, owner.name FROM players AS named
         LEFT JOIN accounts ON accounts.player = COALESCE(named.merged_into, named.id)
         LEFT JOIN players AS owner ON owner.id = accounts.player
         WHERE named.likeness IN (SELECT likeness FROM players JOIN accounts ON player = COALESCE(merged_into, id))
         ORDER BY COALESCE(approved, 0) DESC, COALESCE(owner.id, 0), named.id",
        &[],
        |row| Ok(ClaimedName { name: row.take()?, owner: row.take()? }),
    )?;
    let revision = Digest::of(format!("{names:?}").as_bytes());
    // Backups and copies keep this date, and no other service has it.
    let founded: i64 = tx.value("SELECT MIN(created) FROM clients", &[])?;
    let service = Digest::of(format!("service {founded}").as_bytes());
    Ok(ClaimList { service, revision, names: (known != Some(revision)).then_some(names) })
}

/// The name that a claim is for, unless it is taken. Stray spaces are dropped, if nobody has played with them.
fn free_name(tx: &mut Tx, typed: PlayerName) -> Result<PlayerName> {
    if typed.likeness().is_empty() {
        return Err(Error::Invalid("a name of blanks cannot be registered: choose one that can be read".into()));
    }
    if typed.is_guests() {
        return Err(Error::Invalid("a name that ends in \"(guest)\" cannot be registered".into()));
    }
    let name = match players::find(tx, typed)? {
        Some(_) => typed,
        None => PlayerName::truncated(typed.as_bytes().trim_ascii()),
    };
    match players::identify(tx, name)? {
        Some(player) if players::is_banned(tx, player)? => Err(Error::Denied(format!("\"{name}\" is banned"))),
        Some(player) if super::exists(tx, player)? => {
            Err(Error::Conflict(format!("\"{name}\", or a name that looks like it, is registered already")))
        }
        _ => Ok(name),
    }
}
