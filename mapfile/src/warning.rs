//! What a reader could not understand.

use std::fmt;

use serde::Serialize;

/// A fault in a map's files that did not stop it from loading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    /// The file, relative to the jump folder.
    pub file: String,
    /// The line from 1, if the fault has one.
    pub line: Option<u32>,
    /// The cause, and the remedy where there is one.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{} line {line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

/// Collects the warnings of one file.
pub(crate) struct FileWarnings<'a> {
    file: &'a str,
    all: &'a mut Vec<Warning>,
    count: usize,
}

impl<'a> FileWarnings<'a> {
    /// A file of junk would otherwise flood the console.
    const MOST: usize = 20;

    pub(crate) fn new(file: &'a str, all: &'a mut Vec<Warning>) -> Self {
        Self { file, all, count: 0 }
    }

    pub(crate) fn at(&mut self, line: u32, message: impl fmt::Display) {
        self.push(Some(line), message);
    }

    pub(crate) fn whole_file(&mut self, message: impl fmt::Display) {
        self.push(None, message);
    }

    fn push(&mut self, line: Option<u32>, message: impl fmt::Display) {
        self.count += 1;
        let message = match self.count {
            ..=Self::MOST => message.to_string().chars().map(printable).collect(),
            count if count == Self::MOST + 1 => "more faults follow; fix the ones above first".to_owned(),
            _ => return,
        };
        self.all.push(Warning { file: self.file.to_owned(), line, message });
    }
}

/// Quotes a word from a file for a message: short, and safe to print on a console.
pub(crate) fn quoted(word: &str) -> String {
    const LONGEST: usize = 40;
    let start: String = word.chars().take(LONGEST).map(printable).collect();
    let more = if word.chars().count() > LONGEST { "..." } else { "" };
    format!("\"{start}{more}\"")
}

pub(crate) fn printable(c: char) -> char {
    if c == ' ' || c.is_ascii_graphic() { c } else { '?' }
}

/// ` (did you mean "x"?)` if one of `known` is close to `word`, else nothing.
pub(crate) fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let word: String = word.chars().take(64).map(|c| c.to_ascii_lowercase()).collect();
    known
        .map(|name| (strsim::damerau_levenshtein(&word, name), name))
        .filter(|&(distance, name)| distance <= 2 && distance * 2 < name.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| format!(" (did you mean \"{name}\"?)"))
        .unwrap_or_default()
}
