//! What game servers, verifiers and players' clients are told of the library.

use jump_mapfile::{FileKind, bsp_path};
use jump_runs::api::{Catalog, CatalogEntry, LibraryFile, MapPackage};
use jump_runs::{Digest, MapName};

use super::packages::{self, Package};
use super::{assets, credits};
use crate::db::{Json, Stored, Tx};
use crate::error::{Error, Result};
use crate::records::{listing, maps};

/// Every map that is listed or retired, or that the library holds.
pub fn list(tx: &mut Tx) -> Result<Catalog> {
    let sql = "SELECT name, state, stamp FROM maps LEFT JOIN library_maps ON map = maps.id
               WHERE stamp IS NOT NULL OR state IN ('listed', 'retired') ORDER BY COALESCE(library_maps.id, 0), key";
    let maps = tx.all(sql, &[], |row| Ok(CatalogEntry { map: row.take()?, state: row.take()?, stamp: row.take()? }))?;
    Ok(Catalog { revision: listing::revision(tx)?, maps })
}

/// The library's latest maps that are in test.
pub fn newest_in_test(tx: &mut Tx) -> Result<Vec<MapName>> {
    let sql = "SELECT name FROM library_maps JOIN maps ON maps.id = map WHERE state = 'test'
               ORDER BY library_maps.id DESC LIMIT 30";
    tx.column(sql, &[])
}

/// A map's current package, or the one for the version whose hash starts with these digits.
pub fn package(tx: &mut Tx, map: &MapName, version: Option<&str>) -> Result<MapPackage> {
    let found = match version {
        None => packages::current(tx, map)?,
        Some(digits) => {
            let known = maps::require(tx, map)?;
            let id = maps::require_version(tx, &known, digits)?;
            let Json(version) = tx.value("SELECT fingerprint FROM versions WHERE id = ?1", &[&id])?;
            packages::of_version(tx, map, &version)?
        }
    };
    let what = if version.is_some() { "that version of " } else { "" };
    describe(tx, &found.ok_or_else(|| Error::NotFound(format!("the library does not have {what}{map}")))?)
}

/// A package as the API gives it.
pub fn describe(tx: &mut Tx, package: &Package) -> Result<MapPackage> {
    let (mut files, mut lacks) = (Vec::new(), Vec::new());
    for (path, file) in package.file_list(tx)? {
        match file {
            Some(Stored { hash, size }) => files.push(LibraryFile { path, hash, size }),
            None => lacks.push(path),
        }
    }
    let earlier = tx.column(
        "SELECT hash FROM package_files JOIN packages ON id = package WHERE path = ?2 AND status = 'former'
         UNION SELECT replaced_assets.hash FROM package_files JOIN replaced_assets USING (path) WHERE package = ?1",
        &[&package.row, &bsp_path(&package.map)],
    )?;
    Ok(MapPackage {
        id: package.id,
        map: package.map.clone(),
        stamp: tx.find("SELECT stamp FROM library_maps WHERE package = ?1", &[&package.row])?,
        fingerprint: package.fingerprint,
        defaults: package.defaults.clone(),
        verdict: package.check.verdict.to_string(),
        files,
        lacks,
        earlier,
        credits: credits::find(tx, &package.map)?.unwrap_or_default(),
    })
}

/// What a client gets under a game path: a current BSP, or an asset.
pub fn served(tx: &mut Tx, path: &str) -> Result<Option<Stored>> {
    let sql = "SELECT hash, size FROM package_files JOIN library_maps USING (package) WHERE path = ?1";
    match FileKind::of(path) {
        Some(FileKind::Bsp) => Ok(tx.first(sql, &[&path], packages::stored)?.flatten()),
        Some(FileKind::Asset) => assets::find(tx, path),
        Some(FileKind::Override) | None => Ok(None),
    }
}

/// Whether anybody may have the file with this hash.
pub fn is_public(tx: &mut Tx, hash: Digest) -> Result<bool> {
    let sql = "SELECT 1 FROM assets WHERE hash = ?1 UNION ALL
               SELECT 1 FROM package_files JOIN packages ON id = package WHERE hash = ?1 AND status <> 'waiting' LIMIT 1";
    tx.exists(sql, &[&hash])
}
