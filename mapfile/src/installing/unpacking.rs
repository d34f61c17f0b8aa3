//! Maps in archives that came after the engine started. An engine opens archives only then, but finds loose files at
//! any time.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jump_runs::MapName;

use super::{Installer, moving};
use crate::{Bundle, BundleLimits, MapFiles, Msets, bsp_path, skins_of, write_atomically};

impl Installer {
    /// The maps that an engine which started at that moment can find in its folders. If `all` has `map` in an
    /// archive that it has not opened, the map and what it needs are first unpacked into the jump folder.
    pub fn reveal(
        &self,
        map: &MapName,
        all: &MapFiles,
        game_dirs: &[PathBuf],
        started: SystemTime,
    ) -> io::Result<MapFiles> {
        let is_open = |archive: &Path| arrival(archive).is_none_or(|arrival| arrival <= started);
        let seen = MapFiles::scan_only(game_dirs, is_open);
        let is_loose = |files: &MapFiles| files.location(map).is_none_or(|location| location.archive().is_none());
        match all.location(map).and_then(|location| location.archive()).filter(|archive| !is_open(archive)) {
            Some(archive) if is_loose(&seen) && all.hash(map).ok() != seen.hash(map).ok() => {
                self.unpack(archive, all, map)?;
                Ok(MapFiles::scan_only(game_dirs, is_open))
            }
            _ => Ok(seen),
        }
    }

    fn unpack(&self, archive: &Path, files: &MapFiles, map: &MapName) -> io::Result<()> {
        let bundle = Bundle::of_file(archive, "", BundleLimits::OPERATOR).map_err(io::Error::other)?;
        let mut needs = Vec::from_iter(files.needs(map, &Msets::default()).map_err(io::Error::other)?);
        while let Some(path) = needs.pop() {
            if let Some(member) = bundle.file(&path).filter(|_| !self.place_of(&path).exists()) {
                let mut bytes = Vec::new();
                bundle.unpack(member, &mut bytes)?;
                needs.extend(skins_of(&bytes));
                write_atomically(&self.place_of(&path), &bytes).map_err(io::Error::other)?;
            }
        }
        let (path, bytes) = (bsp_path(map), files.bytes(map).map_err(io::Error::other)?);
        let place = self.place_of(&path);
        if let Some(old) = moving::hash_of(&place)? {
            moving::duplicate(&place, &self.kept(&path, old))?;
        }
        write_atomically(&place, &bytes).map_err(io::Error::other)
    }
}

/// When a file came to this disk. A copy may keep the date of its original, so that date does not tell.
#[cfg(unix)]
fn arrival(path: &Path) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let metadata = path.metadata().ok()?;
    let since_1970 =
        std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    Some(SystemTime::UNIX_EPOCH + since_1970)
}

#[cfg(not(unix))]
fn arrival(path: &Path) -> Option<SystemTime> {
    let metadata = path.metadata().ok()?;
    metadata.created().ok().max(metadata.modified().ok())
}
