//! Lists of the runs that no board shows.

use jump_runs::api::Page;
use jump_runs::{MapName, PlayerName, RunId, RunTime, Timestamp, text};

use super::{Paging, containing};
use crate::db::{Params, Tx};
use crate::error::Result;
use crate::players::PlayerId;

const TABLES: &str = "runs JOIN maps ON maps.id = runs.map JOIN players ON players.id = runs.player
                      JOIN clients ON clients.id = runs.server";

/// A run that is held or removed.
pub struct OffBoard {
    pub run: RunId,
    pub map: MapName,
    pub player: PlayerName,
    pub time: RunTime,
    pub date: Timestamp,
    pub server: String,
    /// `moderator`, `server`, `import` or `owner`.
    pub removed_by: Option<String>,
    /// The player's time on that board now.
    pub best: Option<RunTime>,
}

/// The runs that wait for a name's owner, newest first.
pub fn held(tx: &mut Tx, player: PlayerId, paging: Paging) -> Result<Page<OffBoard>> {
    list(tx, "runs.player = ?1 AND held = 1 AND removed_by IS NULL", &[&player], paging)
}

/// The runs that a name's owner has disowned.
pub fn disowned(tx: &mut Tx, player: PlayerId, paging: Paging) -> Result<Page<OffBoard>> {
    list(tx, "runs.player = ?1 AND removed_by = 'owner'", &[&player], paging)
}

/// The removed runs whose player, map or id holds the text.
pub fn removed(tx: &mut Tx, search: &str, paging: Paging) -> Result<Page<OffBoard>> {
    let pattern = containing(&text::plain(&text::to_bytes_lossy(search.trim())).to_ascii_lowercase().replace(' ', "_"));
    let condition = "removed_by IS NOT NULL
                     AND (likeness LIKE ?1 ESCAPE '!' OR maps.key LIKE ?1 ESCAPE '!' OR '%' || uuid || '%' = ?1)";
    list(tx, condition, &[&pattern], paging)
}

fn list(tx: &mut Tx, condition: &str, params: Params, paging: Paging) -> Result<Page<OffBoard>> {
    let total = tx.value(&format!("SELECT COUNT(*) FROM {TABLES} WHERE {condition}"), params)?;
    let sql = format!(
        "SELECT uuid, maps.name, players.name, time_ms, date, clients.name, removed_by,
             (SELECT time_ms FROM bests WHERE bests.player = runs.player AND bests.map = runs.map AND bests.board = runs.board)
         FROM {TABLES} WHERE {condition} ORDER BY date DESC, runs.id DESC LIMIT {} OFFSET {}",
        paging.limit(),
        paging.offset()
    );
    let rows = tx.all(&sql, params, |row| {
        Ok(OffBoard {
            run: row.take()?,
            map: row.take()?,
            player: row.take()?,
            time: row.take()?,
            date: row.take()?,
            server: row.take()?,
            removed_by: row.take()?,
            best: row.take()?,
        })
    })?;
    Ok(paging.of(total, rows))
}
