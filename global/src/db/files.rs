//! The map library's files: a folder in which each is named by its hash and never changes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jump_runs::Digest;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

const DRAFTS: &str = "drafts";
/// A draft this old was left by a process that was killed.
const DRAFTS_KEPT: Duration = Duration::from_secs(24 * 60 * 60);

/// Several copies of the service can share it, since a file gets its name only when it is whole.
#[derive(Debug, Clone)]
pub struct FileStore(PathBuf);

/// A file in the store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stored {
    pub hash: Digest,
    pub size: u64,
}

impl FileStore {
    /// The folder is made when the first file comes.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The store that goes with a SQLite file.
    pub fn beside(database: &Path) -> Self {
        Self(database.with_file_name("library"))
    }

    /// Where it all is.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// For whatever can be made again from the files. Backups leave it out.
    pub fn cache_dir(&self) -> PathBuf {
        self.0.join("cache")
    }

    /// Where a file is, or would be.
    pub fn path(&self, hash: Digest) -> PathBuf {
        let name = hash.to_string();
        self.0.join(&name[..2]).join(name)
    }

    /// Whether the whole of a file is here.
    pub fn has(&self, file: Stored) -> bool {
        self.path(file.hash).metadata().is_ok_and(|found| found.len() == file.size)
    }

    /// A file's bytes.
    pub fn read(&self, hash: Digest) -> Result<Vec<u8>> {
        fs::read(self.path(hash)).map_err(|error| self.failure(error))
    }

    /// Keeps these bytes.
    pub fn put_bytes(&self, bytes: &[u8]) -> Result<Stored> {
        let stored = Stored { hash: blake3::hash(bytes).into(), size: bytes.len() as u64 };
        if self.has(stored) {
            return Ok(stored);
        }
        self.put(|draft| draft.write_all(bytes))?.map_err(|error| self.failure(error))
    }

    /// Keeps what `write` writes, durably. The inner error is the source's fault, and the outer one the store's.
    pub fn put(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<io::Result<Stored>> {
        let mut draft = Draft { file: self.draft()?, hasher: blake3::Hasher::new(), has_failed: false };
        match write(&mut draft) {
            Err(error) if draft.has_failed => return Err(self.failure(error)),
            Err(error) => return Ok(Err(error)),
            Ok(()) => {}
        }
        let stored = Stored { hash: draft.hasher.finalize().into(), size: draft.hasher.count() };
        if !self.has(stored) {
            keep(draft.file, &self.path(stored.hash)).map_err(|error| self.failure(error))?;
        }
        Ok(Ok(stored))
    }

    /// A file on the store's disk that is deleted when dropped.
    pub fn draft(&self) -> Result<NamedTempFile> {
        let folder = self.0.join(DRAFTS);
        let mut builder = tempfile::Builder::new();
        // The umask decides, so that a copy of the service under another user can read it.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = fs::create_dir_all(&folder).and_then(|()| builder.suffix(".tmp").tempfile_in(folder));
        draft.map_err(|error| self.failure(error))
    }

    /// Deletes the drafts that killed processes have left.
    pub fn clear_old_drafts(&self) {
        for entry in self.0.join(DRAFTS).read_dir().into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|at| at.elapsed().ok());
            if age.is_some_and(|age| age > DRAFTS_KEPT) {
                _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Gives another store the files that it lacks, as hard links where the disk allows.
    pub fn copy_to(&self, other: &Self) -> Result<()> {
        for first in 0..=u8::MAX {
            let entries = match self.0.join(format!("{first:02x}")).read_dir() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                entries => entries.map_err(|error| self.failure(error))?,
            };
            for entry in entries {
                let name = entry.map_err(|error| self.failure(error))?.file_name();
                if let Some(hash) = name.to_str().and_then(|name| name.parse().ok()) {
                    self.copy_one(hash, other)?;
                }
            }
        }
        Ok(())
    }

    /// What the system said, as the service's error.
    pub fn failure(&self, error: impl std::fmt::Display) -> Error {
        Error::Storage(format!("cannot use the map library's folder {}: {error}", self.0.display()))
    }

    fn copy_one(&self, hash: Digest, other: &Self) -> Result<()> {
        let (source, target) = (self.path(hash), other.path(hash));
        let link = || fs::create_dir_all(folder_of(&target)).and_then(|()| fs::hard_link(&source, &target));
        if target.exists() || link().is_ok() {
            return Ok(());
        }
        match other.put(|draft| io::copy(&mut File::open(&source)?, draft).map(drop))? {
            Ok(copy) if copy.hash != hash => Err(self.failure(format!("{} is damaged", source.display()))),
            // An upload has just been rejected.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            outcome => outcome.map(drop).map_err(|error| self.failure(error)),
        }
    }
}

struct Draft {
    file: NamedTempFile,
    hasher: blake3::Hasher,
    has_failed: bool,
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write_all(bytes).inspect_err(|_| self.has_failed = true)?;
        self.hasher.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn keep(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    fs::create_dir_all(folder_of(path))?;
    draft.persist(path)?;
    #[cfg(unix)]
    File::open(folder_of(path))?.sync_all()?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
