//! Bans. One follows its player through a merge and into new names that look the same.

use jump_runs::PlayerName;
use jump_runs::api::{Decision, Page};

use crate::accounts::logins;
use crate::db::Tx;
use crate::error::Result;
use crate::feed;
use crate::players::{self, PlayerId};
use crate::records::{Paging, bests};

/// A ban in force.
pub struct Ban {
    pub name: PlayerName,
    pub reason: String,
    /// The player whose ban this one took on.
    pub from: Option<PlayerName>,
}

/// The banned players, by name.
pub fn list(tx: &mut Tx, paging: Paging) -> Result<Page<Ban>> {
    const BANNED: &str = "FROM players WHERE banned IS NOT NULL AND merged_into IS NULL";
    let total = tx.value(&format!("SELECT COUNT(*) {BANNED}"), &[])?;
    let sql = format!(
        "SELECT name, banned, (SELECT name FROM players AS first WHERE first.id = players.ban_from) {BANNED}
         ORDER BY likeness, id LIMIT ?1 OFFSET ?2"
    );
    let rows = tx.all(&sql, &[&paging.limit(), &paging.offset()], |row| {
        Ok(Ban { name: row.take()?, reason: row.take()?, from: row.take()? })
    })?;
    Ok(paging.of(total, rows))
}

pub(crate) fn ban(tx: &mut Tx, name: PlayerName, reason: &str) -> Result<String> {
    let player = players::require(tx, name)?;
    impose(tx, player, reason, None)?;
    Ok(format!("Banned \"{}\": {reason}", players::name(tx, player)?))
}

/// Also lifts the bans of the names that are merged into this one, and of those that took its ban on.
pub(crate) fn unban(tx: &mut Tx, name: PlayerName) -> Result<String> {
    let player = players::require(tx, name)?;
    let sql = "SELECT id FROM players WHERE id = ?1 OR banned IS NOT NULL
               AND (merged_into = ?1 OR ban_from IN (SELECT id FROM players WHERE id = ?1 OR merged_into = ?1)) ORDER BY id";
    tx.column(sql, &[&player])?.into_iter().try_for_each(|banned| lift(tx, banned))?;
    Ok(format!("Lifted the ban on \"{}\"", players::name(tx, player)?))
}

/// Bans a player if a name that is merged into them is banned. Says whether it did.
pub(super) fn carry_over(tx: &mut Tx, player: PlayerId) -> Result<bool> {
    let sql =
        "SELECT banned, COALESCE(ban_from, id) FROM players WHERE merged_into = ?1 AND banned IS NOT NULL ORDER BY id";
    match tx.first(sql, &[&player], |row| Ok((row.take::<String>()?, row.take()?)))? {
        Some((reason, from)) if !players::is_banned(tx, player)? => {
            impose(tx, player, &reason, Some(from)).map(|()| true)
        }
        _ => Ok(false),
    }
}

/// Undoes [`carry_over`] for the ban of a name that has left the player again.
pub(super) fn carry_back(tx: &mut Tx, player: PlayerId, parted: PlayerId) -> Result<()> {
    let sql = "SELECT id FROM players WHERE (id = ?1 OR merged_into = ?1)
               AND ban_from IN (SELECT COALESCE(ban_from, id) FROM players WHERE id = ?2 OR merged_into = ?2)
               AND ban_from NOT IN (SELECT id FROM players WHERE id = ?1 OR merged_into = ?1) ORDER BY id";
    let carried = tx.column(sql, &[&player, &parted])?;
    carried.iter().try_for_each(|&banned| lift(tx, banned))?;
    if carried.is_empty() { Ok(()) } else { carry_over(tx, player).map(drop) }
}

fn impose(tx: &mut Tx, player: PlayerId, reason: &str, from: Option<PlayerId>) -> Result<()> {
    tx.execute("UPDATE players SET banned = ?2, ban_from = ?3 WHERE id = ?1", &[&player, &reason, &from])?;
    bests::recount_player(tx, player)?;
    logins::end_all(tx, player, None)?;
    let decision = Decision::Banned { player: players::name(tx, player)?, reason: reason.to_owned() };
    feed::announce(tx, decision)
}

fn lift(tx: &mut Tx, player: PlayerId) -> Result<()> {
    tx.execute("UPDATE players SET banned = NULL, ban_from = NULL WHERE id = ?1", &[&player])?;
    bests::recount_player(tx, player)?;
    let decision = Decision::Unbanned { player: players::name(tx, player)? };
    feed::announce(tx, decision)
}
