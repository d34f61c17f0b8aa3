//! The steps of an installation. Each happens whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use jump_runs::Digest;

use crate::write_atomically;

/// `None` if the file is not there.
pub(super) fn hash_of(path: &Path) -> io::Result<Option<Digest>> {
    match File::open(path) {
        Ok(file) => Ok(Some(blake3::Hasher::new().update_reader(file)?.finalize().into())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(about(path, &error)),
    }
}

/// Moves a file over another.
pub(super) fn put(source: &Path, place: &Path) -> io::Result<()> {
    match make_folder_for(place).and_then(|()| fs::rename(source, place)) {
        // Operators link `maps` to another disk.
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => copy(source, place),
        outcome => outcome.map_err(|error| about(place, &error)),
    }
}

/// Gives a file that is about to be replaced a second name, unless that is taken.
pub(super) fn duplicate(source: &Path, twin: &Path) -> io::Result<()> {
    let link = || make_folder_for(twin).and_then(|()| fs::hard_link(source.canonicalize()?, twin));
    if twin.exists() || link().is_ok() { Ok(()) } else { copy(source, twin) }
}

fn copy(source: &Path, place: &Path) -> io::Result<()> {
    write_atomically(place, &fs::read(source)?).map_err(io::Error::other)
}

fn make_folder_for(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}

fn about(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
