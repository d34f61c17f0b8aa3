//! The lock that keeps two servers out of one port folder.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// Sole use of a port folder. The system releases it when the process ends, however it ends.
#[derive(Debug)]
pub struct FolderLock {
    file: Option<File>,
}

/// Another process holds the folder.
#[derive(Debug, thiserror::Error)]
#[error("{} is in use by a running server; stop that one, or use another port", .0.display())]
pub struct FolderInUse(pub PathBuf);

impl FolderLock {
    /// Takes the lock. A folder that cannot hold one, being read-only, is let through.
    pub fn acquire(port_dir: &Path) -> Result<Self, FolderInUse> {
        let path = port_dir.join("server.lock");
        let file = fs::create_dir_all(port_dir)
            .and_then(|()| File::options().append(true).read(true).create(true).open(&path))
            .or_else(|_| File::open(&path))
            .ok();
        match file.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => Err(FolderInUse(port_dir.to_owned())),
            _ => Ok(Self { file }),
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is being started still shares the file.
        if let Some(file) = &self.file {
            let _ = file.unlock();
        }
    }
}
