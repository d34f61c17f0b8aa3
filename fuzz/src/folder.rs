//! A jump folder for the readers that take their input from files.

use std::fs;
use std::path::PathBuf;

use jump_mapfile::MapFiles;
use jump_runs::MapName;

pub fn path() -> PathBuf {
    crate::SCRATCH.join("jump")
}

/// The one map in it.
pub fn lane() -> MapName {
    MapName::new("lane").unwrap()
}

pub fn write(name: &str, bytes: impl AsRef<[u8]>) {
    let file = path().join(name);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

pub fn remove(name: &str) {
    let file = path().join(name);
    if file.exists() {
        fs::remove_file(file).unwrap();
    }
}

pub fn scan() -> MapFiles {
    MapFiles::scan(&path(), &[])
}
