//! A folder whose names may have changed letter case on their way through Windows.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;

/// A folder's listing.
pub struct Folder {
    path: PathBuf,
    /// How the report names it: empty for the jump folder, else ending in a slash.
    label: String,
    /// Spellings by lower-case name. Only a file system that tells case apart has several.
    names: BTreeMap<String, Vec<OsString>>,
}

/// Something in a [`Folder`].
pub struct File {
    pub path: PathBuf,
    pub name: String,
    /// Its path from the jump folder.
    pub label: String,
}

impl Folder {
    /// Lists a folder. One that does not exist is empty.
    pub fn open(path: &Path, label: &str) -> anyhow::Result<Self> {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        let entries = match fs::read_dir(path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => None,
            listing => Some(listing.with_context(|| format!("cannot list {}", path.display()))?),
        };
        for entry in entries.into_iter().flatten() {
            let name = entry?.file_name();
            let spellings = names.entry(name.to_string_lossy().to_ascii_lowercase()).or_insert(Vec::with_capacity(1));
            spellings.push(name);
            spellings.sort();
        }
        let label = if label.is_empty() { String::new() } else { format!("{label}/") };
        Ok(Self { path: path.to_owned(), label, names })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path of something in it, from the jump folder.
    pub fn label_of(&self, name: &str) -> String {
        format!("{}{name}", self.label)
    }

    pub fn subfolder(&self, name: &str) -> anyhow::Result<Self> {
        match self.find(name) {
            Some(found) => Self::open(&found.path, &found.label),
            None => Self::open(&self.path.join(name), name),
        }
    }

    /// The entry with exactly this name, or else one that differs in case.
    pub fn find(&self, name: &str) -> Option<File> {
        let spellings = self.names.get(&name.to_ascii_lowercase())?;
        spellings.iter().find(|spelling| *spelling == name).or(spellings.first()).map(|name| self.file(name))
    }

    /// Like [`Self::find`], and takes the entry off the listing.
    pub fn take(&mut self, name: &str) -> Option<File> {
        let file = self.find(name)?;
        self.names.get_mut(&name.to_ascii_lowercase())?.retain(|spelling| *spelling != *file.name);
        Some(file)
    }

    /// All entries, by name.
    pub fn files(&self) -> impl Iterator<Item = File> {
        self.names.values().flatten().map(|name| self.file(name))
    }

    fn file(&self, name: &OsString) -> File {
        let text = name.to_string_lossy().into_owned();
        File { path: self.path.join(name), label: self.label_of(&text), name: text }
    }
}

impl File {
    /// The name without this extension, if it has it in any case.
    pub fn stem(&self, extension: &str) -> Option<&str> {
        self.name.rsplit_once('.').filter(|(_, own)| own.eq_ignore_ascii_case(extension)).map(|(stem, _)| stem)
    }

    /// The contents, or why they cannot be had.
    pub fn read(&self) -> Result<Vec<u8>, String> {
        // Ten times the longest demo, and far more than any text file of a jump server.
        const MAX_BYTES: u64 = 64 << 20;
        let unreadable = |error| format!("cannot be read: {error}");
        match fs::metadata(&self.path).map_err(unreadable)? {
            found if !found.is_file() => Err("is not a file".to_owned()),
            found if found.len() > MAX_BYTES => Err("is larger than 64 MiB, so it is not a jump server's".to_owned()),
            _ => fs::read(&self.path).map_err(unreadable),
        }
    }

    /// The contents of a file without which the import would be wrong.
    pub fn require(&self) -> anyhow::Result<Vec<u8>> {
        self.read().map_err(|reason| anyhow::anyhow!("{} {reason}", self.path.display()))
    }
}

/// Whether both paths exist and lead to the same place.
pub fn same_path(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}
