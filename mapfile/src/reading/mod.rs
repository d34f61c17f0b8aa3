//! Reading a map as the mod did on which its records were set.
//!
//! The loader's own reading is generous: it knows the keys of every earlier mod, and forgives slips in files. Here
//! whatever one mod did not honour is taken away again, before the game or the fingerprint sees the map.

mod entities;
mod msets;
mod records;
mod removals;

use std::fmt;
use std::str::FromStr;

use jump_runs::{Fingerprint, MapName};
pub use records::Marked;
use serde::Serialize;

use crate::text::statements;
use crate::warning::{FileWarnings, quoted};
use crate::{Contents, MapFiles, Msets, Physics, Warning, fingerprint};

/// Whose way of reading a map's files is followed. It is the one word in `ent/<map>.reading`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// Everything that any of the others honours, and more.
    #[default]
    Generous,
    /// Classic 1.486.
    Classic,
    #[serde(rename = "1.35ger")]
    Ger,
    /// Q2 Jump Refresh.
    Refresh,
}

impl Reading {
    pub const ALL: [Self; 4] = [Self::Generous, Self::Classic, Self::Ger, Self::Refresh];

    /// The word for it in a file or a command.
    pub fn word(self) -> &'static str {
        match self {
            Self::Generous => "generous",
            Self::Classic => "classic",
            Self::Ger => "1.35ger",
            Self::Refresh => "refresh",
        }
    }

    /// The file that holds a map's reading, relative to the jump folder.
    pub fn file(map: impl fmt::Display) -> String {
        format!("ent/{map}.reading")
    }
}

impl FromStr for Reading {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|reading| reading.word().eq_ignore_ascii_case(word));
        found.ok_or_else(|| format!("{} is not a reading: write classic, 1.35ger, refresh or generous", quoted(word)))
    }
}

/// As a sentence names it.
impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Generous => "the generous reading",
            Self::Refresh => "Refresh",
            _ => self.word(),
        })
    }
}

impl MapFiles {
    /// The reading that the map's file asks for.
    pub(crate) fn reading(&self, map: &MapName, warnings: &mut Vec<Warning>) -> Reading {
        let read = |text: &str, warnings: &mut FileWarnings| {
            let (line, word) = statements(text).next().unwrap_or((1, ""));
            let parsed = word.trim_matches(['"', '\'']).parse();
            parsed.map_err(|problem| warnings.at(line, format!("{problem}; the generous one is used"))).ok()
        };
        self.read_override(&Reading::file(map), warnings, read).flatten().unwrap_or_default()
    }

    /// The reading under which a run was set, as far as its fingerprint tells. It may not be the map's present one.
    pub fn reading_of_run(&self, map: &MapName, defaults: &Msets, run: Option<Fingerprint>) -> Reading {
        let (present, text) = (self.reading(map, &mut Vec::new()), self.entity_text(map).unwrap_or_default());
        let fits = |&reading: &Reading| {
            let ours = self.contents_as(map, &text, defaults, reading).fingerprint();
            run.is_none_or(|run| (run.entities, run.msets) == (ours.entities, ours.msets))
        };
        [present].into_iter().chain(Reading::ALL).find(fits).unwrap_or(present)
    }

    /// The lines that make the map play differently under `reading` and under the generous one.
    pub fn departures(&self, map: &MapName, own_text: &[u8], defaults: &Msets, reading: Reading) -> Vec<Warning> {
        let narrow = self.contents_as(map, own_text, defaults, reading);
        let plays_alike = narrow.departures.is_empty()
            || narrow.fingerprint() == self.contents_as(map, own_text, defaults, Reading::Generous).fingerprint();
        if plays_alike { Vec::new() } else { narrow.departures }
    }
}

impl Contents {
    /// Without the BSP and the cvars, which no reading changes.
    pub fn fingerprint(&self) -> Fingerprint {
        fingerprint::assemble(None, &self.entities, &self.msets, &Physics::default())
    }
}

/// An earlier mod at work on one map. Each step takes what the generous reading found, and notes where it departs.
pub(crate) struct EarlierMod<'a> {
    files: &'a MapFiles,
    map: &'a MapName,
    reading: Reading,
    pub departures: Vec<Warning>,
}

impl<'a> EarlierMod<'a> {
    /// `None` for the generous reading.
    pub fn new(files: &'a MapFiles, map: &'a MapName, reading: Reading) -> Option<Self> {
        (reading != Reading::Generous).then_some(Self { files, map, reading, departures: Vec::new() })
    }

    fn note(&mut self, file: &str, line: Option<u32>, message: String) {
        self.departures.push(Warning { file: file.to_owned(), line, message });
    }
}
