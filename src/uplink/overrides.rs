//! Copying the service's entity and settings files, so that this server plays the versions that score.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use jump_client::{Client, Failure};
use jump_mapfile::Installer;
use jump_runs::Digest;
use jump_runs::api::{OverrideKind, Overrides, ProblemKind, ReadingFile, Readings};

use super::worker::Answer;
use super::{library, link, reason};
use crate::game::Game;
use crate::server::CvarDeclaration;

pub(super) const SYNC: CvarDeclaration = CvarDeclaration::new(
    "jump_global_sync",
    "0",
    "1 copies the global service's `ent/` and `mapsent/` files. A file that is replaced is kept, with its hash added to its name",
);

/// A heartbeat shares the thread, and must not wait behind thousands of downloads.
const FILES_AT_ONCE: usize = 25;

#[derive(Default)]
pub(super) struct Copied {
    revision: u64,
    is_copying: bool,
}

/// Goes on copying until the jump folder matches the service's revision. A map takes its files up when it next loads.
pub(super) fn follow(game: &mut Game, revision: u64) {
    let copied = game.states.get::<Copied>();
    if copied.revision == revision || copied.is_copying || SYNC.number(&game.engine) == 0.0 {
        return;
    }
    let (Some(link), folder) = (link::get(game), game.place.jump_dir.clone()) else { return };
    let library = library::is_following(game).then(|| Installer::new(&folder));
    let answer = link.news.give(move |client| copy_some(client, &folder, library.as_ref()));
    game.states.get_mut::<Copied>().is_copying = true;
    link::when_answered(game, None, answer, move |game, answer| {
        let copied = game.states.get_mut::<Copied>();
        copied.is_copying = false;
        match answer {
            Ok(true) => copied.revision = revision,
            Ok(false) => {}
            Err(failure) => log::warn!("the global overrides could not be fetched: {}", reason(failure)),
        }
    });
}

/// True if no file is left to copy. One that cannot be written is logged and left. So are the files of maps that come
/// from a library, which has its own.
fn copy_some(client: &Client, jump_dir: &Path, library: Option<&Installer>) -> Answer<bool> {
    let Overrides { files } = client.get("/overrides")?;
    let readings: Readings = match client.get("/readings") {
        // The service is of an earlier release.
        Err(failure) if failure.kind() == Some(ProblemKind::NoRoute) => Readings::default(),
        answer => answer?,
    };
    let files = files.into_iter().map(|file| (file.map, file.kind.place(), file.hash));
    let readings = readings.files.into_iter().map(|file| (file.map, ReadingFile::PLACE, file.hash));
    let existing = existing_files(jump_dir);
    let mut copied = 0;
    for (map, (folder, extension), hash) in files.chain(readings) {
        let usual = jump_dir.join(folder).join(format!("{}.{extension}", map.key()));
        let path = existing.get(&usual).unwrap_or(&usual);
        let old = fs::read(path).ok().map(|bytes| Digest::of(&bytes));
        if old == hash || library.and_then(|library| library.receipt(&map)).is_some_and(|receipt| !receipt.is_own) {
            continue;
        }
        let new = hash.map(|hash| download(client, hash)).transpose()?;
        match replace(path, old, new) {
            Ok(()) => copied += 1,
            Err(error) => log::error!("cannot copy the global {}: {error}", path.display()),
        }
        if copied == FILES_AT_ONCE {
            return Ok(false);
        }
    }
    Ok(true)
}

fn download(client: &Client, hash: Digest) -> Answer<Vec<u8>> {
    Some(client.download(&format!("/overrides/{hash}"))?)
        .filter(|bytes| Digest::of(bytes) == hash)
        .ok_or(Failure::Garbled)
}

fn replace(path: &Path, old: Option<Digest>, new: Option<Vec<u8>>) -> io::Result<()> {
    if let Some(old) = old {
        let mut kept = path.as_os_str().to_owned();
        kept.push(format!(".{}", old.short()));
        fs::copy(path, kept)?;
    }
    match new {
        Some(bytes) => jump_mapfile::write_atomically(path, &bytes).map_err(io::Error::other)?,
        None => fs::remove_file(path)?,
    }
    log::info!("{} now matches the global service's", path.display());
    Ok(())
}

/// Each file's path, under the one that it would have in lower case.
fn existing_files(jump_dir: &Path) -> HashMap<PathBuf, PathBuf> {
    let entries = OverrideKind::ALL.iter().filter_map(|kind| jump_dir.join(kind.place().0).read_dir().ok());
    let paths =
        |entry: fs::DirEntry| (entry.path().with_file_name(entry.file_name().to_ascii_lowercase()), entry.path());
    entries.flatten().flatten().map(paths).collect()
}
