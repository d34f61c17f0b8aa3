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
use crate::text::{checked_statements, from_saved_file};
use crate::warning::{FileWarnings, quoted};

/// The words of a plain list, in lower case. One in which `fault` finds any is left out with a warning.
pub fn read_word_list(
    folder: &Path,
    file: &str,
    fault: impl Fn(&str) -> Option<String>,
    warnings: &mut Vec<Warning>,
) -> Vec<String> {
    let (mut warnings, mut words) = (FileWarnings::new(file, warnings), Vec::new());
    let text = read_or_warn(folder, file, &mut warnings).unwrap_or_default();
    for (line, statement) in checked_statements(&text, &mut warnings) {
        let on_line = statement.split(|c: char| c <= ' ' || matches!(c, ',' | '"')).filter(|word| !word.is_empty());
        for word in on_line.map(str::to_ascii_lowercase) {
            match fault(&word) {
                Some(fault) => warnings.at(line, format!("{} is left out: {fault}", quoted(&word))),
                None => words.push(word),
            }
        }
    }
    words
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
