//! Taking back runs that this port once delivered, and has lost to a restore.

use jump_runs::api::Delivery;
use jump_runs::{Clock, GUEST, RunId};
use rusqlite::Connection;

use super::enact;
use crate::query::Query;
use crate::runs::{self, Line};
use crate::{Access, Request, Result, keys, scoring};

/// Stores the service's answer to a request for lost runs. Replies with how many were missing here.
pub struct Recover {
    pub asked: Vec<RunId>,
    pub found: Vec<Delivery>,
}

impl Request for Recover {
    type Reply = usize;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<usize> {
        let last_run: i64 = db.value("SELECT coalesce(max(id), 0) FROM runs", &[])?;
        let (mut lines, mut added) = (Vec::new(), 0);
        // The service answers in order, and passes over what it lacks.
        let mut answered = self.asked.len();
        for delivery in &self.found {
            let run = &delivery.submission.base.run;
            let Some(index) = self.asked.iter().position(|&id| id == run.id) else { continue };
            answered = index + 1;
            if keys::find_run(db, run.id)?.is_none() {
                add(db, delivery)?;
                added += 1;
            }
            lines.extend(update(db, delivery)?);
        }
        for id in &self.asked[..answered] {
            db.change("DELETE FROM lost_runs WHERE uid = ?1", &[id])?;
        }
        scoring::refresh(db, &lines)?;
        enact::settle_runs_after(db, last_run)?;
        Ok(added)
    }
}

fn add(db: &Connection, delivery: &Delivery) -> Result<()> {
    let (run, extras) = (&delivery.submission.base.run, &delivery.submission.extras);
    let line = Line { board: keys::board_at(db, &run.map, run.date)?, player: keys::player(db, &run.player)? };
    let id = runs::insert(db, run, extras, line, 1)?;
    let is_held = run.is_ranked() && extras.get(GUEST).is_some();
    db.change("UPDATE runs SET noted = 1, held = ?2 WHERE id = ?1", &[&id, &is_held]).map(drop)
}

/// Brings a run up to what was last delivered of it, unless it has changed here since. Returns its line.
fn update(db: &Connection, delivery: &Delivery) -> Result<Option<Line>> {
    let submission = &delivery.submission.base;
    let run = &submission.run;
    if let Some(replay) = &submission.replay {
        db.change("INSERT OR IGNORE INTO replays SELECT id, NULL, ?2 FROM runs WHERE uid = ?1", &[&run.id, &replay.0])?;
    }
    if run.clock == Clock::Imported {
        db.change(
            "UPDATE runs SET undone = ?2, tie_date = coalesce(?3, date), completions = max(completions, ?4)
             WHERE uid = ?1 AND NOT EXISTS (SELECT 1 FROM outbox WHERE run_id = runs.id)",
            &[&run.id, &delivery.undone, &delivery.tie_date, &submission.completions.unwrap_or(1)],
        )?;
    }
    db.first("SELECT board_id, player_id FROM runs WHERE uid = ?1", &[&run.id], Line::read)
}
