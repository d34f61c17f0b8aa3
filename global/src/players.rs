//! Who a name belongs to.

use jump_runs::score::Scorecard;
use jump_runs::{PlayerName, text};

use crate::db::{Json, Tx};
use crate::error::{Error, Result};

/// A row of `players`.
pub type PlayerId = i64;

/// The player of this name, following a merge.
pub fn find(tx: &mut Tx, name: PlayerName) -> Result<Option<PlayerId>> {
    tx.find("SELECT COALESCE(merged_into, id) FROM players WHERE key = ?1", &[&name.key()])
}

/// Like [`find`], for a name that must exist.
pub fn require(tx: &mut Tx, name: PlayerName) -> Result<PlayerId> {
    find(tx, name)?.ok_or_else(|| Error::NotFound(format!("no player is named \"{name}\"")))
}

/// Whom something done under this name is put down to. A new name that looks like a claimed one is its owner's.
pub(crate) fn identify(tx: &mut Tx, name: PlayerName) -> Result<Option<PlayerId>> {
    match find(tx, name)? {
        Some(player) => Ok(Some(player)),
        None => tx.find(
            "SELECT id FROM players JOIN accounts ON player = id WHERE likeness = ?1 AND approved = 1 ORDER BY id",
            &[&likeness(name)],
        ),
    }
}

/// The player of exactly this name, added if new.
pub(crate) fn find_or_add(tx: &mut Tx, name: PlayerName) -> Result<PlayerId> {
    match find(tx, name)? {
        Some(player) => Ok(player),
        None => tx.value(
            "INSERT INTO players (key, name, likeness, places) VALUES (?1, ?2, ?3, ?4) RETURNING id",
            &[&name.key(), &name, &likeness(name), &Json(Scorecard::default().places)],
        ),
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

/// What a name looks like on screen, without its case, colour and padding.
pub(crate) fn likeness(name: PlayerName) -> String {
    let is_padding = |byte: &u8| matches!(byte & 0x7f, 0..=0x0f | 0x1c..=b' ' | 0x7f);
    let bytes = name.as_bytes();
    let start = bytes.iter().position(|byte| !is_padding(byte)).unwrap_or(0);
    let end = bytes.iter().rposition(|byte| !is_padding(byte)).map_or(0, |last| last + 1);
    text::plain(&bytes[start..end]).to_ascii_lowercase()
}
