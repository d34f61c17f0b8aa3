//! The textures, skies, sounds and models that the library serves. A name has one file, whichever maps use it.

use jump_runs::{Digest, MapName};

use super::packages::{self, Package};
use crate::db::{Stored, Tx};
use crate::error::Result;
use crate::records::listing;

/// A package's asset whose name another file has already.
#[derive(Debug, Clone)]
pub struct Conflict {
    pub path: String,
    /// The first few of the other maps that use the library's file.
    pub maps: Vec<MapName>,
}

impl std::fmt::Display for Conflict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let maps: Vec<&str> = self.maps.iter().map(MapName::as_str).collect();
        match maps[..] {
            [] => write!(f, "the library has another {}", self.path),
            _ => write!(f, "the library has another {}, used by {}", self.path, maps.join(", ")),
        }
    }
}

/// The file under a game path.
pub fn find(tx: &mut Tx, path: &str) -> Result<Option<Stored>> {
    Ok(tx.first("SELECT hash, size FROM assets WHERE path = ?1", &[&path], packages::stored)?.flatten())
}

/// The assets that a package cannot bring without replacing a file that is not its own map's alone.
pub fn conflicts(tx: &mut Tx, package: &Package) -> Result<Vec<Conflict>> {
    let mut conflicts = Vec::new();
    for file in package.files(tx)? {
        if file.own.zip(file.shared).is_none_or(|(own, shared)| own == shared) {
            continue;
        }
        let sql = "SELECT name FROM package_files JOIN packages ON packages.id = package JOIN maps ON maps.id = map
                   WHERE path = ?1 AND status = 'current' ORDER BY key LIMIT 6";
        let users: Vec<MapName> = tx.column(sql, &[&file.path])?;
        if !matches!(&users[..], [only] if only.same_map(&package.map)) {
            let maps = users.into_iter().filter(|map| !map.same_map(&package.map)).collect();
            conflicts.push(Conflict { path: file.path, maps });
        }
    }
    Ok(conflicts)
}

/// Serves a file under a name from now on, and has servers fetch it for the maps that use it.
pub(super) fn set(tx: &mut Tx, path: &str, file: Stored) -> Result<()> {
    tx.execute(
        "INSERT INTO replaced_assets SELECT path, hash FROM assets WHERE path = ?1 ON CONFLICT DO NOTHING",
        &[&path],
    )?;
    tx.execute(
        "INSERT INTO assets VALUES (?1, ?2, ?3) ON CONFLICT (path) DO UPDATE SET hash = ?2, size = ?3",
        &[&path, &file.hash, &file.size],
    )?;
    let sql = "UPDATE library_maps SET stamp = ?2 WHERE package IN (SELECT package FROM package_files WHERE path = ?1)";
    if tx.execute(sql, &[&path, &Digest::random()])? > 0 {
        listing::note_change(tx)?;
    }
    Ok(())
}
