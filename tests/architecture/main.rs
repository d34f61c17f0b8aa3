//! Holds the tree to `docs/architecture.md`: the floors of `src/`, the order of its features, and what each crate may
//! know.

mod crates;
mod floors;
mod imports;
mod order;

use std::path::{Path, PathBuf};

fn path_of(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(file)
}

fn read(file: &str) -> String {
    std::fs::read_to_string(path_of(file)).unwrap()
}
