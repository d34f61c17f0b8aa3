//! What a run still waits for: its replay from its server, and then a verdict.

use crate::db::Tx;
use crate::error::Result;

/// A best should be watchable and verified: asks its server for the replay, or queues the one that is here.
pub fn became_best(tx: &mut Tx, run: i64) -> Result<()> {
    tx.execute("UPDATE runs SET replay = 'wanted' WHERE id = ?1 AND replay = 'none' AND clock <> 'imported'", &[&run])?;
    want_verdict(tx, run)
}

/// Asks for a replay that its server held back for its size.
pub fn want_replay(tx: &mut Tx, run: i64) -> Result<()> {
    tx.execute("UPDATE runs SET replay = 'wanted' WHERE id = ?1 AND replay = 'none'", &[&run]).map(drop)
}

/// Queues a run if it is a best with a replay and without a verdict.
pub fn want_verdict(tx: &mut Tx, run: i64) -> Result<()> {
    let sql = "INSERT INTO verifications (run)
               SELECT id FROM runs JOIN bests USING (player, map, board)
               WHERE id = ?1 AND run = id AND replay = 'stored' AND verdict IS NULL AND clock <> 'imported' ON CONFLICT DO NOTHING";
    tx.execute(sql, &[&run]).map(drop)
}
