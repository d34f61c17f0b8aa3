//! What a backup holds. This is a stored format: it may gain a field with a default, and never changes one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

pub const FILE: &str = "backup.json";
pub const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The release that took it.
    pub version: String,
    pub jump_dir: PathBuf,
    /// Who ran the servers.
    pub user: String,
    pub files: Vec<Entry>,
    /// The service's PostgreSQL database, which has no place among the files.
    pub dump: Option<Entry>,
    /// What is missing from it, and why.
    pub problems: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// Where it belongs: from the jump folder, or absolute if it lay outside the Quake 2 folder.
    pub path: PathBuf,
    /// Where it is, from the backup's folder.
    pub stored: PathBuf,
    /// BLAKE3, in hexadecimal.
    pub hash: String,
}

impl Manifest {
    pub fn read(backup: &Path) -> anyhow::Result<Self> {
        let path = backup.join(FILE);
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let manifest: Self = serde_json::from_slice(&jump_runs::text::decode_file(&bytes))
            .with_context(|| format!("{} is damaged", path.display()))?;
        ensure!(
            manifest.format <= FORMAT,
            "q2jump {} took this backup: restore it with that version",
            manifest.version
        );
        Ok(manifest)
    }

    pub fn is_whole(&self) -> bool {
        self.problems.is_empty()
    }
}

impl Entry {
    pub fn matches(&self, file: &Path) -> bool {
        hash(file).is_ok_and(|hash| hash == self.hash)
    }
}

pub fn hash(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}
