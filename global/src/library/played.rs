//! The versions that game servers make of the library's maps, with overrides and default settings of their own.

use jump_mapfile::{FileKind, Msets, bsp_path, override_paths};
use jump_runs::api::PlayedVersion;

use super::packages::{self, Draft, FileList, Sender, Status};
use super::{boards, opening, publishing};
use crate::clients::Client;
use crate::db::{Database, Tx};
use crate::error::{Error, Result};
use crate::records::maps;

/// Keeps a version for verifiers. Its files must give its fingerprint, so no server can pass one off as another.
pub fn keep(database: &Database, server: &Client, played: &PlayedVersion) -> Result<()> {
    let PlayedVersion { map, fingerprint, .. } = played;
    if database.read(|tx| packages::of_version(tx, map, fingerprint))?.is_some() {
        return Ok(());
    }
    let allowed = override_paths(map);
    let is_faulty = |(path, bytes): &(&String, &jump_runs::api::Base64)| {
        !allowed.contains(path) || bytes.0.len() as u64 > FileKind::Override.largest()
    };
    if let Some((path, _)) = played.overrides.iter().find(is_faulty) {
        return Err(Error::Invalid(format!("{path:?} is not an override of {map}, or is over 1 MiB")));
    }
    let store = database.files();
    let files = database.read(|tx| same_geometry(tx, played))?;
    let files = files.map_or_else(|| opening::built_in(store, map), |files| Ok(Some(files)))?;
    let mut files = files.ok_or_else(|| Error::NotFound(format!("the library does not have that BSP of {map}")))?;
    files.retain(|path, _| !allowed.contains(path));
    for (path, bytes) in &played.overrides {
        files.insert(path.clone(), Some(store.put_bytes(&bytes.0)?));
    }
    let draft = Draft { map: map.clone(), files, defaults: Msets::with_changes(&played.defaults).changes_to_play() };
    let findings = draft.examine(store)?;
    if !findings.0.plays_like(fingerprint) {
        let sent = allowed.iter().filter_map(|path| *draft.files.get(path)?);
        database.write(|tx| packages::discard_unused(tx, store, sent))?;
        return Err(Error::Invalid(format!(
            "these overrides and the library's {} give another version",
            bsp_path(map)
        )));
    }
    database.write(|tx| {
        if packages::of_version(tx, map, fingerprint)?.is_some() {
            return Ok(());
        }
        let sender = Sender { name: server.name.clone(), ..Sender::default() };
        let package = draft.insert(tx, store, &findings, &sender, Status::Played)?;
        let known = maps::require(tx, map)?;
        // The library's own files, which it had read with other default settings than the servers have.
        if maps::canonical_fingerprint(tx, &known)?.is_none()
            && packages::current(tx, map)?.is_some_and(|current| current.core == package.core)
        {
            boards::expect(tx, &package)?;
        }
        publishing::verify_again(tx, &package)
    })
}

/// The files of a public package whose BSP has the version's geometry, and if any has, its entities too.
fn same_geometry(tx: &mut Tx, played: &PlayedVersion) -> Result<Option<FileList>> {
    let mut alike = packages::of_map(tx, &played.map)?;
    alike.retain(|package| package.status.is_public() && package.fingerprint.bsp == played.fingerprint.bsp);
    let fit = |package: &&packages::Package| {
        (package.fingerprint.entities == played.fingerprint.entities, package.status == Status::Current)
    };
    alike.iter().max_by_key(fit).map(|package| package.file_list(tx)).transpose()
}
