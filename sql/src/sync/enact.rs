//! Making the boards show what has been decided, by the service or here.

use jump_runs::PlayerName;
use jump_runs::api::{Decision, Fate, Ruling, Sealed};
use rusqlite::Connection;

use super::Terms;
use super::deeds::{self, DeedState};
use crate::held::SetHeld;
use crate::query::{Json, Query};
use crate::{Request, Result, aliases, bans, editions, removals};

/// Brings one subject into line. This port's deed holds until it is answered, and from then on the service's word.
pub(super) fn settle(db: &Connection, subject: &str) -> Result<()> {
    let terms = Terms::load(db)?;
    let sql = "SELECT sealed FROM rulings WHERE subject = ?1 ORDER BY date DESC, rowid DESC LIMIT 1";
    let ruling = db.lookup::<Json<Sealed>>(sql, &[&subject])?.map(|sealed| sealed.0.ruling);
    let ruling = ruling.filter(|ruling| !terms.opted_out || is_about_ownership(&ruling.decision));
    match (deeds::latest(db, subject)?, ruling) {
        (Some((deed, progress)), _) if progress.is_open() && takes_effect(&deed.decision) => {
            enact(db, &deed.decision, &deed.by, false)
        }
        (_, Some(Ruling { decision, server, .. })) => {
            let by = server.as_deref().unwrap_or("moderator");
            enact(db, &decision.later_by(terms.clock_correction_ms), by, true)
        }
        (Some((deed, DeedState::Answered(Fate::Declined | Fate::Overtaken))), None) if !terms.opted_out => {
            let undoing = deed.decision.opposite().filter(Decision::is_undoing);
            undoing.map_or(Ok(()), |undoing| enact(db, &undoing, "moderator", true))
        }
        (Some((deed, _)), None) if takes_effect(&deed.decision) => enact(db, &deed.decision, &deed.by, false),
        _ => Ok(()),
    }
}

/// Gives the runs that came after this row whatever was decided about them before they were here.
pub(crate) fn settle_runs_after(db: &Connection, last_earlier_run: i64) -> Result<()> {
    let subjects: Vec<String> = db.values(
        "SELECT subject FROM runs CROSS JOIN rulings ON run = runs.uid WHERE runs.id > ?1
         UNION SELECT subject FROM runs CROSS JOIN deeds ON run = runs.uid WHERE runs.id > ?1",
        &[&last_earlier_run],
    )?;
    subjects.iter().try_for_each(|subject| settle(db, subject))
}

/// For an operator who opts out, and so could never be rid of them.
pub(super) fn lift_global_bans(db: &Connection) -> Result<()> {
    let names: Vec<PlayerName> = db.values("SELECT name FROM bans WHERE global", &[])?;
    names.iter().try_for_each(|name| bans::set_global(db, name, None))
}

/// Whose run it is, is no matter of moderation.
fn is_about_ownership(decision: &Decision) -> bool {
    matches!(decision, Decision::Credited { .. } | Decision::Held { .. })
}

/// A port's own ban keeps a player out. Only the service's also takes them off the boards.
fn takes_effect(deed: &Decision) -> bool {
    !matches!(deed, Decision::Banned { .. })
}

/// Doing it again changes nothing.
fn enact(db: &Connection, decision: &Decision, by: &str, is_ruling: bool) -> Result<()> {
    match decision {
        Decision::Removed { run } => removals::remove_run(db, *run, by),
        Decision::Restored { run } => removals::restore_run(db, *run),
        Decision::Credited { run } => SetHeld { runs: vec![*run], held: false }.run(db).map(drop),
        Decision::Held { run } => SetHeld { runs: vec![*run], held: true }.run(db).map(drop),
        Decision::Judged { run, verdict } => {
            db.change("UPDATE runs SET verdict = ?2 WHERE uid = ?1", &[run, &verdict.as_ref().map(Json)]).map(drop)
        }
        Decision::Banned { player, reason } => bans::set_global(db, player, Some(reason)),
        Decision::Unbanned { player } => bans::set_global(db, player, None),
        Decision::Merged { from, into } | Decision::Renamed { from, into } => aliases::join(db, from, into, is_ruling),
        Decision::Unmerged { from, .. } if aliases::part(db, from)? => {
            // A merge that would have gone round in a circle may be possible now.
            let merges: Vec<String> =
                db.values("SELECT DISTINCT subject FROM rulings WHERE subject GLOB 'name *'", &[])?;
            merges.iter().try_for_each(|subject| settle(db, subject))
        }
        Decision::NewBoard { map, board, since, .. } => editions::open_since(db, map, *board, *since, by),
        Decision::OldBoard { board, .. } => editions::close_named(db, *board),
        // The port keeps the rest only to give them back after a restore.
        _ => Ok(()),
    }
}
