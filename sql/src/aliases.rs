//! Names whose runs were given to another player, in a way that can be undone.
//!
//! A run keeps the name that it was set under, and that says where it goes back to.

use jump_runs::PlayerName;
use rusqlite::Connection;

use crate::query::{Columns, Query};
use crate::runs::Line;
use crate::{Result, bans, keys, scoring};

/// Whom a name was merged into, and whether that lasts for its later runs.
pub(crate) fn find(db: &Connection, name: &PlayerName) -> Result<Option<(PlayerName, bool)>> {
    db.first("SELECT into_name, lasting FROM aliases WHERE name = ?1", &[name], |row| {
        Ok((row.column(0)?, row.column(1)?))
    })
}

/// The name that a run set under this one now counts for.
pub(crate) fn resolve(db: &Connection, name: &PlayerName) -> Result<PlayerName> {
    Ok(chain(db, name, true)?.pop().unwrap_or(*name))
}

/// Remembers a merge.
pub(crate) fn note(db: &Connection, from: &PlayerName, into: &PlayerName, lasting: bool) -> Result<()> {
    db.change("INSERT OR REPLACE INTO aliases VALUES (?1, ?2, ?3)", &[from, into, &lasting]).map(drop)
}

/// Gives one name's runs to another. What else it has is copied, so that [`part`] finds it as it was.
pub(crate) fn join(db: &Connection, from: &PlayerName, into: &PlayerName, lasting: bool) -> Result<()> {
    match find(db, from)? {
        Some((target, lasts)) if target.same_player(into) && (lasts || !lasting) => return Ok(()),
        Some((target, _)) if !target.same_player(into) => _ = part(db, from)?,
        _ => {}
    }
    if chain(db, into, true)?.iter().any(|name| name.same_player(from)) {
        return Ok(());
    }
    let (source, target) = (keys::own_player(db, from)?, keys::player(db, into)?);
    note(db, from, into, lasting)?;
    let Some(source) = source.filter(|&source| source != target) else { return Ok(()) };
    move_runs(db, source, target, None)?;
    copy_belongings(db, source, target)
}

/// Gives a player another's stores and settings. Where both have one, the player's own stays.
pub(crate) fn copy_belongings(db: &Connection, source: i64, target: i64) -> Result<()> {
    for (table, columns) in
        [("efforts", "map_id, attempts, played_ms"), ("preferences", "name, value"), ("stores", "map_id, name, state")]
    {
        let copy = format!("(player_id, {columns}) SELECT ?2, {columns} FROM {table} WHERE player_id = ?1");
        db.change(&format!("INSERT OR IGNORE INTO {table} {copy}"), &[&source, &target])?;
    }
    Ok(())
}

/// Undoes a merge: the runs that were set under the name, or under one that was merged into it, go back.
/// False if there was none.
pub(crate) fn part(db: &Connection, from: &PlayerName) -> Result<bool> {
    let holders = chain(db, from, false)?;
    if db.change("DELETE FROM aliases WHERE name = ?1", &[from])? == 0 {
        return Ok(false);
    }
    let was_renamed = keys::own_player(db, from)?.is_none();
    let own = keys::player(db, from)?;
    for holder in &holders[1..] {
        let Some(holder) = keys::own_player(db, holder)?.filter(|&holder| holder != own) else { continue };
        if was_renamed {
            copy_belongings(db, holder, own)?;
        }
        for spelled in db.values::<PlayerName>("SELECT DISTINCT player FROM runs WHERE player_id = ?1", &[&holder])? {
            let through = chain(db, &spelled, false)?.into_iter().map(|name| keys::own_player(db, &name));
            if through.collect::<Result<Vec<_>>>()?.contains(&Some(own)) {
                move_runs(db, holder, own, Some(spelled))?;
            }
        }
    }
    Ok(true)
}

/// Credits a player's runs to another: all, or those that were set under one spelling. Returns how many.
pub(crate) fn move_runs(db: &Connection, from: i64, into: i64, spelled: Option<PlayerName>) -> Result<usize> {
    let mut boards: Vec<i64> = db.values(
        "UPDATE runs SET player_id = ?2, banned = ?4 WHERE player_id = ?1 AND coalesce(player = ?3, 1) RETURNING board_id",
        &[&from, &into, &spelled, &bans::is_global(db, into)?],
    )?;
    let moved = boards.len();
    boards.sort_unstable();
    boards.dedup();
    let lines = boards.into_iter().flat_map(|board| [from, into].map(|player| Line { board, player }));
    scoring::refresh(db, &lines.collect::<Vec<_>>())?;
    Ok(moved)
}

/// The name, the one that it was merged into, and so on.
fn chain(db: &Connection, name: &PlayerName, only_lasting: bool) -> Result<Vec<PlayerName>> {
    let mut names = vec![*name];
    while let Some((next, lasting)) = find(db, &names[names.len() - 1])? {
        if only_lasting && !lasting || names.iter().any(|name| name.same_player(&next)) {
            break;
        }
        names.push(next);
    }
    Ok(names)
}
