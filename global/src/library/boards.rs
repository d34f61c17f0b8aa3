//! What becomes of a map's board when the library gets another version of it.

use jump_runs::Fingerprint;
use serde::{Deserialize, Serialize};

use super::packages::Package;
use crate::db::{Json, Tx};
use crate::error::{Error, Result};
use crate::records::{editions, maps};

/// A moderator's choice for a version that plays differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BoardChoice {
    /// Old and new times rank together
    CarryOn,
    /// The old times move to a board that earns no points
    New,
}

/// The version that the scoring board's times were set on, if there are any and the package plays differently.
pub fn at_stake(tx: &mut Tx, package: &Package) -> Result<Option<Fingerprint>> {
    let map = maps::require(tx, &package.map)?;
    let scoring = maps::canonical_fingerprint(tx, &map)?.or(expected(tx, &map)?);
    let has_times = tx.exists("SELECT 1 FROM bests WHERE map = ?1 AND board = 0 LIMIT 1", &[&map.id])?;
    Ok(scoring.filter(|scoring| has_times && !scoring.plays_like(&package.fingerprint)))
}

/// Makes a package's version the one that scores.
pub(super) fn switch_to(tx: &mut Tx, package: &Package, choice: Option<BoardChoice>) -> Result<()> {
    let choice = match (at_stake(tx, package)?, choice) {
        (None, _) => None,
        (Some(_), None) => {
            return Err(Error::Conflict(format!(
                "{} has times, and this version plays differently: choose whether its board carries on",
                package.map
            )));
        }
        (Some(_), chosen) => chosen,
    };
    let mut map = maps::require(tx, &package.map)?;
    // No file holds the physics cvars, so they stay the servers' own.
    let scoring = maps::canonical_fingerprint(tx, &map)?;
    let version = scoring.map(|scoring| Fingerprint { physics: scoring.physics, ..package.fingerprint });
    match (choice, version) {
        (Some(BoardChoice::New), _) => editions::new_board(tx, &mut map, version.as_ref())?,
        (Some(BoardChoice::CarryOn), Some(version)) => editions::carry_on(tx, &mut map, &version)?,
        (None, Some(version)) if Some(version) != scoring => {
            let (version, _) = maps::find_or_add_version(tx, &map, &version)?;
            maps::make_canonical(tx, &mut map, version)?;
        }
        _ => {}
    }
    expect(tx, package)
}

/// Has a map that no version scores on yet wait for this one, so that no server's own copy takes its board.
pub(super) fn expect(tx: &mut Tx, package: &Package) -> Result<()> {
    let mut map = maps::require(tx, &package.map)?;
    tx.execute("UPDATE maps SET expected = ?2 WHERE id = ?1", &[&map.id, &Json(package.fingerprint)])?;
    if maps::canonical_fingerprint(tx, &map)?.is_none()
        && let Some(&version) = versions_like(tx, package)?.first()
    {
        maps::make_canonical(tx, &mut map, version)?;
    }
    Ok(())
}

/// The versions that runs have been set on with a package's files, oldest first.
pub(super) fn versions_like(tx: &mut Tx, package: &Package) -> Result<Vec<i64>> {
    let sql = "SELECT versions.id, fingerprint FROM versions JOIN maps ON maps.id = map WHERE key = ?1 ORDER BY 1";
    let all = tx.all(sql, &[&package.map.key()], |row| Ok((row.take()?, row.take::<Json<Fingerprint>>()?.0)))?;
    Ok(all.into_iter().filter(|(_, version)| version.plays_like(&package.fingerprint)).map(|(id, _)| id).collect())
}

fn expected(tx: &mut Tx, map: &maps::Map) -> Result<Option<Fingerprint>> {
    Ok(tx.value::<Option<Json<_>>>("SELECT expected FROM maps WHERE id = ?1", &[&map.id])?.map(|json| json.0))
}
