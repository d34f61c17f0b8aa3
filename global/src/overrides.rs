//! The entity and settings files of maps' canonical versions, which servers may copy.

use std::collections::BTreeMap;
use std::path::Path;

use jump_runs::api::{OverrideFile, OverrideKind, Overrides, ReadingFile, Readings};
use jump_runs::{Digest, MapName};

use crate::db::{Json, Row, Tx};
use crate::error::{Error, Result};
use crate::records::maps;

const MAX_FILE_BYTES: u64 = 1 << 20;

/// A map's override files: the bytes of each kind, or `None` where it has none.
pub type MapOverrides = [Option<Vec<u8>>; OverrideKind::ALL.len() + 1];

/// The folder and extension of each kind. The extension is also its name in the database.
fn places() -> impl Iterator<Item = (&'static str, &'static str)> {
    OverrideKind::ALL.into_iter().map(OverrideKind::place).chain([ReadingFile::PLACE])
}

/// Reads the overrides in a jump folder: of the maps named, or else of every map that has some.
pub fn read_folder(jump_folder: &Path, only: &[MapName]) -> Result<BTreeMap<MapName, MapOverrides>> {
    let unreadable = |path: &Path, error| Error::Invalid(format!("cannot read {}: {error}", path.display()));
    jump_folder.read_dir().map_err(|error| unreadable(jump_folder, error))?;
    let folded = |map: &MapName| map.key().parse().unwrap_or_else(|_| map.clone());
    let mut found: BTreeMap<MapName, MapOverrides> = only.iter().map(|map| (folded(map), Default::default())).collect();

    for (index, (folder, extension)) in places().enumerate() {
        for entry in jump_folder.join(folder).read_dir().into_iter().flatten().flatten() {
            let (path, file_name) = (entry.path(), entry.file_name().to_string_lossy().to_ascii_lowercase());
            let map = file_name.rsplit_once('.').filter(|parts| parts.1 == extension).map(|parts| parts.0.parse());
            let Some(Ok(map)) = map else { continue };
            if !only.is_empty() && !found.contains_key(&map) {
                continue;
            }
            if path.metadata().map_err(|error| unreadable(&path, error))?.len() > MAX_FILE_BYTES {
                return Err(Error::Invalid(format!("{} is over 1 MiB, too large for an override", path.display())));
            }
            let bytes = std::fs::read(&path).map_err(|error| unreadable(&path, error))?;
            found.entry(map).or_default()[index] = Some(bytes);
        }
    }
    Ok(found)
}

/// Publishes a map's [`MapOverrides`] in place of any earlier ones.
pub fn publish(tx: &mut Tx, map: &MapName, files: &[Option<Vec<u8>>]) -> Result<()> {
    let map = maps::find_or_add(tx, map)?;
    for ((_, kind), data) in places().zip(files) {
        tx.execute(
            "INSERT INTO overrides (map, kind, hash, data) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT (map, kind) DO UPDATE SET hash = ?3, data = ?4",
            &[&map.id, &Json(kind), &data.as_deref().map(Digest::of), data],
        )?;
    }
    tx.execute("UPDATE counters SET value = value + 1 WHERE name = 'overrides_revision'", &[]).map(drop)
}

/// Grows with each publication.
pub(crate) fn revision(tx: &mut Tx) -> Result<u64> {
    tx.value("SELECT value FROM counters WHERE name = 'overrides_revision'", &[])
}

/// Every published file but the readings.
pub fn list(tx: &mut Tx) -> Result<Overrides> {
    let sql = "SELECT name, kind, hash FROM overrides JOIN maps ON id = map WHERE kind <> ?1 ORDER BY key, kind";
    let files = tx.all(sql, &[&Json(ReadingFile::PLACE.1)], |row| {
        Ok(OverrideFile { map: row.take()?, kind: row.take::<Json<_>>()?.0, hash: row.take()? })
    })?;
    Ok(Overrides { files })
}

/// Every published reading.
pub fn list_readings(tx: &mut Tx) -> Result<Readings> {
    let sql = "SELECT name, hash FROM overrides JOIN maps ON id = map WHERE kind = ?1 ORDER BY key";
    let read = |row: &mut Row| Ok(ReadingFile { map: row.take()?, hash: row.take()? });
    Ok(Readings { files: tx.all(sql, &[&Json(ReadingFile::PLACE.1)], read)? })
}

/// The bytes of a published file.
pub fn file(tx: &mut Tx, hash: Digest) -> Result<Vec<u8>> {
    tx.find("SELECT data FROM overrides WHERE hash = ?1 LIMIT 1", &[&hash])?
        .ok_or_else(|| Error::NotFound(format!("no published file has the hash {hash}")))
}
