//! Imported times, which many servers may have: which do, and what follows from that.

use jump_runs::{Clock, Timestamp};

use super::runs::StoredRun;
use super::{bests, standing};
use crate::db::Tx;
use crate::error::Result;

/// How one server has an imported time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Holding {
    /// What it ranks by there among equal times, unless that is its date.
    pub tie_date: Option<Timestamp>,
    /// The server has it no longer.
    pub gone: bool,
}

/// How a server has a run, if it has ever had it as an imported time.
pub fn find(tx: &mut Tx, server: i64, run: i64) -> Result<Option<Holding>> {
    let sql = "SELECT tie_date, gone FROM holdings WHERE run = ?1 AND server = ?2";
    tx.first(sql, &[&run, &server], |row| Ok(Holding { tie_date: row.take()?, gone: row.take()? }))
}

/// Takes a server's word, in place of its last.
pub fn note(tx: &mut Tx, server: i64, stored: &StoredRun, holding: Holding) -> Result<()> {
    tx.execute(
        "INSERT INTO holdings (run, server, map, tie_date, gone) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT (run, server) DO UPDATE SET tie_date = ?4, gone = ?5",
        &[&stored.id, &server, &stored.board.map, &holding.tie_date, &holding.gone],
    )
    .map(drop)
}

/// Whether any other server has the run.
pub fn is_shared(tx: &mut Tx, server: i64, run: i64) -> Result<bool> {
    tx.exists("SELECT 1 FROM holdings WHERE run = ?1 AND server <> ?2 AND gone = 0", &[&run, &server])
}

/// Has an imported time rank as its servers say, and count only while one has it. True if that changed anything.
pub fn reckon(tx: &mut Tx, stored: &StoredRun) -> Result<bool> {
    if stored.run.clock != Clock::Imported {
        return Ok(false);
    }
    // A peer that is pulled has no token. What it loses is left to a moderator.
    let sql = "SELECT COUNT(*), MAX(tie_date) FROM holdings JOIN clients ON clients.id = server
               WHERE run = ?1 AND (gone = 0 OR token_hash IS NULL)";
    let (servers, tie_date): (u32, Option<i64>) = tx.one(sql, &[&stored.id], |row| Ok((row.take()?, row.take()?)))?;
    let shift = tie_date.map_or(0, |tie_date| tie_date - stored.run.date.ms());
    let mut changes =
        tx.execute("UPDATE runs SET tie_shift = ?2 WHERE id = ?1 AND tie_shift <> ?2", &[&stored.id, &shift])?;
    if servers == 0 {
        let sql = "UPDATE runs SET removed_by = 'import' WHERE id = ?1 AND removed_by IS NULL";
        changes += tx.execute(sql, &[&stored.id])?;
    } else if tx.exists("SELECT 1 FROM runs WHERE id = ?1 AND removed_by = 'import'", &[&stored.id])? {
        let removed_by = standing::remover(tx, stored.run.id)?.flatten();
        changes += tx.execute("UPDATE runs SET removed_by = ?2 WHERE id = ?1", &[&stored.id, &removed_by])?;
    }
    if changes > 0 {
        bests::recount(tx, stored.player, stored.board.map)?;
    }
    Ok(changes > 0)
}
