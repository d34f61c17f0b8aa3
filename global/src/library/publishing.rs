//! Making a package the one that servers and players get, or turning it down.

use jump_runs::api::{Credits, MapArrival, MapState};
use jump_runs::{Digest, MapName, Timestamp};
use serde::{Deserialize, Serialize};

use super::boards::{self, BoardChoice};
use super::packages::{self, Package, Status};
use super::{arrivals, assets, credits};
use crate::db::{FileStore, Json, Tx};
use crate::error::{Error, Result};
use crate::records::{listing, maps};
use crate::verification;

/// A moderator's choice for assets whose names other files have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ConflictChoice {
    /// The map uses the library's files
    Keep,
    /// Every map gets the new files
    Replace,
}

/// What a moderator must decide, where a package raises the question.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, clap::Args, utoipa::ToSchema)]
pub struct Choices {
    /// For a version that plays differently, of a map that has times
    #[arg(long)]
    pub board: Option<BoardChoice>,
    /// For textures, sounds and models whose names other files have
    #[arg(long)]
    pub conflicts: Option<ConflictChoice>,
}

/// Makes a package current and leaves its map's state alone. Returns whether it took another's place.
/// [`Error::Conflict`] says which choice is missing.
pub fn publish(tx: &mut Tx, package: &mut Package, choices: Choices) -> Result<bool> {
    if matches!(package.status, Status::Current | Status::Rejected) {
        let (id, map, status) = (package.id.short(), &package.map, package.status.as_str());
        return Err(Error::Invalid(format!("version {id} of {map} is {status} already")));
    }
    share_assets(tx, package, choices.conflicts)?;
    boards::switch_to(tx, package, choices.board)?;
    let earlier = packages::current(tx, &package.map)?.map(|mut earlier| earlier.set_status(tx, Status::Former));
    let is_update = earlier.transpose()?.is_some();
    package.set_status(tx, Status::Current)?;

    let map = maps::require(tx, &package.map)?;
    // An operator's maps are mostly old ones, whose day nobody has told.
    let today = package.sender.account.map(|_| Timestamp::now().day());
    let known = credits::find(tx, &map.name)?.unwrap_or(Credits { released: today, ..Credits::default() });
    tx.execute(
        "INSERT INTO library_maps (map, package, stamp, credits) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT (map) DO UPDATE SET package = ?2, stamp = ?3, credits = ?4",
        &[&map.id, &package.row, &Digest::random(), &Json(credits::updated(known, &package.sender.credits))],
    )?;
    listing::note_change(tx)?;
    verify_again(tx, package)?;
    Ok(is_update)
}

/// A moderator's choice of a map's state. If the library only holds the operator's files for it, those are published.
/// A mapper's upload never is, since the moderator may not have seen it.
pub fn set_state(tx: &mut Tx, name: &MapName, state: MapState) -> Result<()> {
    let before = maps::require(tx, name)?.state;
    let mut all = packages::of_map(tx, name)?;
    if is_offered(state)
        && all.iter().all(|package| package.status == Status::Waiting)
        && let Some(newest) = all.iter_mut().rfind(|package| package.sender.account.is_none())
    {
        publish(tx, newest, Choices::default())?;
    }
    let mut map = maps::require(tx, name)?;
    listing::choose(tx, &mut map, state)?;
    if state == before { Ok(()) } else { announce(tx, name, false) }
}

/// Tells players of a map, if the library has it and they can vote for it.
pub fn announce(tx: &mut Tx, name: &MapName, is_update: bool) -> Result<()> {
    let map = maps::require(tx, name)?;
    let Some(Credits { authors, .. }) = credits::find(tx, name)?.filter(|_| is_offered(map.state)) else {
        return Ok(());
    };
    arrivals::add(tx, &MapArrival { map: map.name, state: map.state, is_update, authors })
}

/// Deletes the files that only this upload has. Its sender can read the reason.
pub fn reject(tx: &mut Tx, store: &FileStore, package: &mut Package, reason: &str) -> Result<()> {
    if package.status != Status::Waiting {
        return Err(Error::Invalid(format!("version {} of {} is not waiting", package.id.short(), package.map)));
    }
    let files = package.files(tx)?;
    package.set_status(tx, Status::Rejected)?;
    tx.execute("UPDATE packages SET rejection = ?2 WHERE id = ?1", &[&package.row, &reason])?;
    tx.execute("DELETE FROM package_files WHERE package = ?1", &[&package.row])?;
    packages::discard_unused(tx, store, files.into_iter().filter_map(|file| file.own))
}

/// Whether servers that follow the library let players vote for a map in this state.
pub fn is_offered(state: MapState) -> bool {
    matches!(state, MapState::Listed | MapState::Test)
}

/// Queues the bests that no verifier could check or film for want of these files.
pub(super) fn verify_again(tx: &mut Tx, package: &Package) -> Result<()> {
    const BESTS: &str = "FROM bests JOIN runs ON runs.id = bests.run WHERE bests.map = ?1 AND version = ?2";
    let map = maps::require(tx, &package.map)?.id;
    for version in boards::versions_like(tx, package)? {
        let sql = format!("SELECT uuid {BESTS} AND verdict LIKE '{{\"verdict\":\"unverifiable\"%'");
        for run in tx.column(&sql, &[&map, &version])? {
            verification::again(tx, Some(run))?;
        }
        let sql = format!("UPDATE scenes SET due = 0 WHERE due > 0 AND run IN (SELECT runs.id {BESTS})");
        tx.execute(&sql, &[&map, &version])?;
    }
    Ok(())
}

fn share_assets(tx: &mut Tx, package: &Package, choice: Option<ConflictChoice>) -> Result<()> {
    let conflicts = assets::conflicts(tx, package)?;
    if let (Some(first), None) = (conflicts.first(), choice) {
        let more = Some(conflicts.len() - 1).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
        return Err(Error::Conflict(format!(
            "{} brings {}{}, and the library has other files by those names: choose which to keep",
            package.map,
            first.path,
            more.unwrap_or_default()
        )));
    }
    let is_kept = |path: &str| choice == Some(ConflictChoice::Keep) && conflicts.iter().any(|kept| kept.path == path);
    for file in package.files(tx)? {
        if let Some(own) = file.own.filter(|&own| Some(own) != file.shared)
            && !packages::is_core(&file.path)
            && !is_kept(&file.path)
        {
            assets::set(tx, &file.path, own)?;
        }
    }
    Ok(())
}
