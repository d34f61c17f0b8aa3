//! `maplist.ini`, in the layouts of both earlier mods.

use std::collections::HashSet;
use std::path::Path;

use jump_runs::{MapName, classic};

use super::read_or_warn;
use crate::files::find_ignoring_case;
use crate::overrides::{WriteError, write_file};
use crate::text::{from_bytes, to_bytes};
use crate::warning::FileWarnings;
use crate::{MapFiles, Warning};

/// Maps in the order that numbers them; the last is the newest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapList(pub Vec<MapName>);

impl MapList {
    /// The file's name in a port's folder.
    pub const FILE: &str = "maplist.ini";

    /// Reads a list, if the file is there.
    pub fn load(folder: &Path, file: &str, warnings: &mut Vec<Warning>) -> Option<Self> {
        let mut warnings = FileWarnings::new(file, warnings);
        read_or_warn(folder, file, &mut warnings).map(|text| Self::parse(&text, &mut warnings))
    }

    /// Every map that was found, by name.
    pub fn installed(files: &MapFiles) -> Self {
        Self(files.names().filter_map(|name| MapName::new(name).ok()).collect())
    }

    /// Replaces the file, in the layout that both earlier mods read.
    pub fn save(&self, folder: &Path, file: &str) -> Result<(), WriteError> {
        write_file(&find_ignoring_case(folder, file), &from_bytes(&classic::write_map_list(&self.0)))
    }

    fn parse(text: &str, warnings: &mut FileWarnings) -> Self {
        let (mut maps, mut seen) = (Vec::new(), HashSet::new());
        for row in classic::read_map_list(&to_bytes(text)) {
            match row.value {
                Ok(map) if seen.insert(map.name.key()) => maps.push(map.name),
                Ok(_) => {}
                Err(reason) => warnings.at(row.line, reason),
            }
        }
        Self(maps)
    }
}
