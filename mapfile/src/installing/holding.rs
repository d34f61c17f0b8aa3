//! Telling installers, in this process and others, that a map is being played. The sign is a lock on its file, which
//! the system lifts if the server dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use jump_runs::MapName;

use super::Installer;
use crate::MapFiles;

/// While it lives, no installer changes the map.
#[derive(Debug, Default)]
pub struct Hold {
    _locked: Option<File>,
}

impl Installer {
    /// Waits for an installer that is moving the map's files at this moment.
    pub fn hold(&self, files: &MapFiles, map: &MapName) -> Hold {
        // On Windows a lock would keep a mapper from saving over the map, so it is taken only where it can matter.
        let matters = cfg!(unix) || self.folder().exists();
        let file = files.location(map).filter(|_| matters).and_then(|location| File::open(location.file()).ok());
        Hold { _locked: file.filter(|file| file.lock_shared().is_ok()) }
    }
}

/// Keeps servers from beginning to play a map, if `is_needed`. `None` if one is playing it.
pub(super) fn exclude(files: &MapFiles, map: &MapName, loose: &Path, is_needed: bool) -> io::Result<Option<Hold>> {
    let path = files.location(map).map_or(loose, |location| location.file());
    let Some(file) = File::open(path).ok().filter(|_| is_needed) else { return Ok(Some(Hold::default())) };
    match file.try_lock() {
        // Where a lock also bars readers, it must not bar the installer's own.
        Ok(()) if cfg!(windows) => Ok(Some(Hold::default())),
        Ok(()) => Ok(Some(Hold { _locked: Some(file) })),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
