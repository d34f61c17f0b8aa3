//! The files that set up a whole server: its settings and its map list.

mod gset;
mod loadable;
mod map_list;
pub mod secrets;
mod settings;

use std::io;
use std::path::Path;

pub use gset::{Gset, Gsets};
pub use map_list::MapList;
pub use settings::{Setting, Settings};

use crate::Warning;
use crate::files::find_ignoring_case;
use crate::text::{from_saved_file, statements};
use crate::warning::FileWarnings;

/// The words of a plain list, in lower case. A missing file has none.
pub fn read_word_list(folder: &Path, file: &str, warnings: &mut Vec<Warning>) -> Vec<String> {
    let text = read_or_warn(folder, file, &mut FileWarnings::new(file, warnings)).unwrap_or_default();
    let words = statements(&text).flat_map(|(_, line)| line.split(|c: char| c <= ' ' || matches!(c, ',' | '"')));
    words.filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect()
}

/// `None` if the file is not there.
pub(crate) fn read(path: &Path) -> io::Result<Option<String>> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(from_saved_file(&bytes))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

fn read_or_warn(folder: &Path, file: &str, warnings: &mut FileWarnings) -> Option<String> {
    read(&find_ignoring_case(folder, file)).unwrap_or_else(|error| {
        warnings.whole_file(format!("cannot be read, so it is ignored: {error}"));
        None
    })
}
