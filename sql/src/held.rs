//! Runs that guests have set under a claimed name. They stay off the boards until the name's owner takes them.

use jump_runs::RunId;
use rusqlite::Connection;

use crate::query::Query;
use crate::runs::Line;
use crate::{Access, Request, Result, scoring};

/// Holds runs, or lets them count. Replies with how many have changed.
pub struct SetHeld {
    pub runs: Vec<RunId>,
    pub held: bool,
}

impl Request for SetHeld {
    type Reply = usize;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<usize> {
        let sql = "UPDATE runs SET held = ?2 WHERE uid = ?1 AND held <> ?2 RETURNING board_id, player_id";
        let mut lines = Vec::new();
        for run in &self.runs {
            lines.extend(db.first(sql, &[run, &self.held], Line::read)?);
        }
        scoring::refresh(db, &lines)?;
        Ok(lines.len())
    }
}

/// Holds a run that is being saved. One that would be a best keeps its replay, as a best does.
pub(crate) fn hold_new(db: &Connection, run: i64) -> Result<()> {
    db.change("UPDATE runs SET held = 1 WHERE id = ?1", &[&run])?;
    db.change(
        "UPDATE replays SET spare_since = NULL WHERE run_id = ?1 AND NOT EXISTS (
             SELECT 1 FROM runs AS new JOIN runs AS old USING (player_id, board_id)
             WHERE new.id = ?1 AND old.id <> ?1 AND old.time_ms <= new.time_ms
                 AND (old.counts OR old.held AND old.removal_id IS NULL))",
        &[&run],
    )
    .map(drop)
}
