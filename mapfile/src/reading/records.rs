//! Giving a map the reading under which its imported records were set.

use std::path::Path;

use jump_runs::MapName;

use super::Reading;
use crate::files::find_ignoring_case;
use crate::overrides::{self, WriteError};
use crate::{MapFiles, Msets, Settings, Warning, mset, server, text};

/// What a map with imported records needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Marked {
    /// Nothing: it plays the same either way.
    Unaffected,
    /// Nothing: it has a file that names its reading, which may be somebody's choice.
    Already(Reading),
    /// The earlier mod's reading, because of these lines.
    Because(Vec<Warning>),
    /// The earlier mod's reading, to be safe: its BSP is not here to be examined.
    Unseen,
}

impl Marked {
    /// Whether the map is to be given the earlier mod's reading.
    pub fn is_due(&self) -> bool {
        matches!(self, Self::Because(_) | Self::Unseen)
    }
}

impl MapFiles {
    /// Finds out whether a map whose records were set under `reading` needs that reading.
    pub fn examine(&self, map: &MapName, defaults: &Msets, reading: Reading) -> Marked {
        if self.raw_text(&Reading::file(map)).is_some() {
            return Marked::Already(self.reading(map, &mut Vec::new()));
        }
        let text = self.entity_text(map);
        match self.departures(map, text.as_deref().unwrap_or_default(), defaults, reading) {
            lines if !lines.is_empty() => Marked::Because(lines),
            _ if text.is_err() => Marked::Unseen,
            _ => Marked::Unaffected,
        }
    }
}

impl Reading {
    /// Which of the two classic mods wrote a jump folder's `jump_mod.cfg`. Each lists all of its own settings there.
    pub fn of_classic_folder(jump_dir: &Path) -> Self {
        let text = server::read(&find_ignoring_case(jump_dir, Settings::FILE)).ok().flatten().unwrap_or_default();
        let has = |name: &str| text::statements(&text).any(|(_, line)| mset::split(line).0 == name);
        if has("gannouncements") && !has("gezmode") { Self::Ger } else { Self::Classic }
    }

    /// Makes this the map's reading from its next load on.
    pub fn save(self, jump_dir: &Path, map: &MapName) -> Result<(), WriteError> {
        overrides::save(jump_dir, map, "reading", Some(format!("{}\n", self.word())))
    }
}
