//! Who a name belongs to.

use jump_runs::api::Decision;
use jump_runs::score::Scorecard;
use jump_runs::{Fit, PlayerName, Spelling};

use crate::db::{Json, Tx};
use crate::error::{Error, Result};
use crate::feed;

/// A row of `players`.
pub type PlayerId = i64;

/// The player of this name, following a merge. As on a port, an imported name also answers to a space for its `_`.
pub fn find(tx: &mut Tx, name: PlayerName) -> Result<Option<PlayerId>> {
    const NAMED: &str = "SELECT COALESCE(merged_into, id) FROM players WHERE key = ?1";
    let found = tx.find(NAMED, &[&name.key()])?;
    if found.is_some() || name.underscored() == name {
        return Ok(found);
    }
    let imported =
        "EXISTS (SELECT 1 FROM runs WHERE player = COALESCE(merged_into, players.id) AND clock = 'imported')";
    tx.find(&format!("{NAMED} AND {imported}"), &[&name.underscored().key()])
}

/// The player whom somebody means by a name: that one, or else the only one who looks like it.
pub fn require(tx: &mut Tx, name: PlayerName) -> Result<PlayerId> {
    if let Some(player) = find(tx, name)? {
        return Ok(player);
    }
    let sql = "SELECT name, id FROM players WHERE id IN
               (SELECT COALESCE(merged_into, id) FROM players WHERE likeness = ?1) ORDER BY id";
    let alike: Vec<(PlayerName, PlayerId)> = tx.all(sql, &[&name.likeness()], |row| Ok((row.take()?, row.take()?)))?;
    if let [(_, player)] = alike[..] {
        return Ok(player);
    }
    let found = Spelling(name).choose(alike, Fit::Alike).map_err(|tie| Error::Invalid(tie.to_string()))?;
    found.map(|(_, player)| player).ok_or_else(|| Error::NotFound(format!("no player is named \"{name}\"")))
}

/// Whom something done under this name is put down to. A new name that looks like a claimed one is its owner's.
pub(crate) fn identify(tx: &mut Tx, name: PlayerName) -> Result<Option<PlayerId>> {
    match find(tx, name)? {
        Some(player) => Ok(Some(player)),
        None => tx.find(
            "SELECT player FROM players JOIN accounts ON player = COALESCE(merged_into, id) WHERE likeness = ?1
             ORDER BY approved DESC, player",
            &[&name.likeness()],
        ),
    }
}

/// The player of exactly this name, added if new. A new name that looks like a banned one is banned with it.
pub(crate) fn find_or_add(tx: &mut Tx, name: PlayerName) -> Result<PlayerId> {
    if let Some(player) = find(tx, name)? {
        return Ok(player);
    }
    let (reason, ban_from) = ban_on_look_alike(tx, name)?.unzip();
    if let Some(reason) = reason.clone() {
        feed::announce(tx, Decision::Banned { player: name, reason })?;
    }
    tx.value(
        "INSERT INTO players (key, name, likeness, places, banned, ban_from) VALUES (?1, ?2, ?3, ?4, ?5, ?6) RETURNING id",
        &[&name.key(), &name, &name.likeness(), &Json(Scorecard::default().places), &reason, &ban_from],
    )
}

/// Whether whoever comes under this name is banned.
pub(crate) fn is_name_banned(tx: &mut Tx, name: PlayerName) -> Result<bool> {
    match identify(tx, name)? {
        Some(player) => is_banned(tx, player),
        None => Ok(ban_on_look_alike(tx, name)?.is_some()),
    }
}

/// How many players have finished a map.
pub fn count(tx: &mut Tx) -> Result<u32> {
    tx.value("SELECT COUNT(*) FROM players WHERE maps > 0", &[])
}

/// The name as it is shown.
pub fn name(tx: &mut Tx, player: PlayerId) -> Result<PlayerName> {
    tx.value("SELECT name FROM players WHERE id = ?1", &[&player])
}

/// Whether a moderator has banned the player.
pub(crate) fn is_banned(tx: &mut Tx, player: PlayerId) -> Result<bool> {
    tx.value("SELECT banned IS NOT NULL FROM players WHERE id = ?1", &[&player])
}

/// The reason, and the player who was banned first.
fn ban_on_look_alike(tx: &mut Tx, name: PlayerName) -> Result<Option<(String, PlayerId)>> {
    let sql = "SELECT banned, COALESCE(ban_from, id) FROM players WHERE banned IS NOT NULL
               AND id IN (SELECT COALESCE(merged_into, id) FROM players WHERE likeness = ?1) ORDER BY id";
    tx.first(sql, &[&name.likeness()], |row| Ok((row.take()?, row.take()?)))
}
