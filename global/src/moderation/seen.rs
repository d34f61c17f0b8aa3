//! What an action rests on. A page notes it beside each button, and the action is refused once it has changed.

use jump_runs::{Digest, PlayerName, Timestamp};

use super::{Action, merges};
use crate::db::{Params, Tx};
use crate::error::Result;
use crate::players::{self, PlayerId};

/// A hash of the facts that a moderator goes by in choosing this action.
pub fn basis(tx: &mut Tx, action: &Action) -> Result<Digest> {
    let facts = match action {
        Action::Remove { run } | Action::Restore { run } => {
            texts(tx, "SELECT COALESCE(removed_by, '') FROM runs WHERE uuid = ?1", &[run])?
        }
        Action::Dismiss { run, kind } => texts(
            tx,
            "SELECT kind || ' ' || detail FROM flags JOIN runs ON id = run
             WHERE uuid = ?1 AND kind = COALESCE(?2, kind) AND dismissed = 0 ORDER BY kind",
            &[run, kind],
        )?,
        Action::Ban { name, .. }
        | Action::Unban { name }
        | Action::Reject { name }
        | Action::Release { name }
        | Action::ResetCode { name } => people(tx, &[*name])?,
        Action::Approve { names, .. } => people(tx, names)?,
        Action::Merge { from, into } | Action::Rename { from, to: into } => people(tx, &[*from, *into])?,
        Action::Unmerge { name } => format!("{:?}", merges::merged_name(tx, *name).ok()),
        Action::List { map } | Action::Test { map } | Action::Retire { map } => {
            texts(tx, "SELECT state FROM maps WHERE key = ?1", &[&map.key()])?
        }
        Action::Canonical { map, .. } => {
            texts(tx, "SELECT digest FROM maps JOIN versions ON versions.id = canonical WHERE key = ?1", &[&map.key()])?
        }
        Action::NewBoard { map } | Action::OldBoard { map } => {
            texts(tx, "SELECT uid FROM old_boards JOIN maps ON id = map WHERE key = ?1 ORDER BY uid", &[&map.key()])?
        }
        Action::Accept { request } | Action::Decline { request } => {
            texts(tx, "SELECT body FROM deeds WHERE id = ?1 AND waits = 1", &[request])?
        }
        _ => String::new(),
    };
    Ok(Digest::of(facts.as_bytes()))
}

/// Whom each name means, with their ban, their other names and their claim.
fn people(tx: &mut Tx, names: &[PlayerName]) -> Result<String> {
    let sql = "SELECT id, banned, created, approved FROM players LEFT JOIN accounts ON player = id
               WHERE id = ?1 OR merged_into = ?1 ORDER BY id";
    let mut facts = Vec::new();
    for &name in names {
        let player = players::find(tx, name)?;
        facts.push(tx.all(sql, &[&player], |row| {
            let (id, banned): (PlayerId, Option<String>) = (row.take()?, row.take()?);
            let (claimed, approved): (Option<Timestamp>, Option<bool>) = (row.take()?, row.take()?);
            Ok((id, banned, claimed, approved))
        })?);
    }
    Ok(format!("{facts:?}"))
}

fn texts(tx: &mut Tx, sql: &str, params: Params) -> Result<String> {
    Ok(format!("{:?}", tx.column::<String>(sql, params)?))
}
