//! `maplist.ini`, in the layouts of both earlier mods.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jump_runs::MapName;
use jump_runs::classic::MapListFile;

use super::{read, read_or_warn};
use crate::files::find_ignoring_case;
use crate::overrides::{WriteError, write_atomically};
use crate::text::to_bytes;
use crate::warning::{FileWarnings, suggestion};
use crate::{MapFiles, Warning};

/// Each one costs a search of all maps for a like name, and a whole list may be missing.
const MISSING_MAPS_NAMED: usize = 10;

/// Maps in the order that numbers them; the last is the newest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapList(pub Vec<MapName>);

impl MapList {
    /// The file's name in a port's folder.
    pub const FILE: &str = "maplist.ini";
    /// The cvar that names another file, from the folder that holds the jump folder.
    pub const CVAR: &str = "jump_maplist";

    /// The folder and the name of a port's list, given the value of [`Self::CVAR`].
    pub fn location(jump_dir: &Path, port_dir: &Path, named: &str) -> (PathBuf, String) {
        let path = jump_dir.with_file_name(named.trim());
        match path.parent().zip(path.file_name()).filter(|_| !named.trim().is_empty()) {
            Some((folder, file)) => (folder.to_owned(), file.to_string_lossy().into_owned()),
            None => (port_dir.to_owned(), Self::FILE.to_owned()),
        }
    }

    /// A warning if [`Self::CVAR`] names a file that is not there.
    pub fn check_named(jump_dir: &Path, named: &str) -> Option<Warning> {
        let (folder, file) = Self::location(jump_dir, jump_dir, named);
        let is_missing = !named.trim().is_empty() && !find_ignoring_case(&folder, &file).exists();
        let message = format!("{} names it, but it is not in {}, so every map counts", Self::CVAR, folder.display());
        is_missing.then_some(Warning { file, line: None, message })
    }

    /// Reads a list, if the file is there. A map that is not among `files` stays in it, with a warning, so that its
    /// times go on scoring while its file is away.
    pub fn load(folder: &Path, file: &str, files: &MapFiles, warnings: &mut Vec<Warning>) -> Option<Self> {
        let mut warnings = FileWarnings::new(file, warnings);
        let text = read_or_warn(folder, file, &mut warnings)?;
        let list = MapListFile::read(&to_bytes(&text), |map| files.contains(map));
        let (mut maps, mut first_lines, mut missing) = (Vec::new(), HashMap::new(), 0);
        let end = list.end().unwrap_or(u32::MAX);
        for row in list.rows() {
            let map = match row.value {
                Ok(map) => map.name,
                Err(reason) => {
                    warnings.at(row.line, reason);
                    continue;
                }
            };
            if let Some(first) = first_lines.get(&map.key()) {
                warnings.at(row.line, format!("{map} is listed already, on line {first}"));
                continue;
            }
            if row.line > end {
                warnings.at(row.line, format!("{map} is listed, though the classic mod stops at the ### above it"));
            }
            if !files.contains(&map) {
                missing += 1;
                if missing <= MISSING_MAPS_NAMED {
                    warnings.at(row.line, format!("{map} is not installed{}", suggestion(map.as_str(), files.names())));
                }
            }
            first_lines.insert(map.key(), row.line);
            maps.push(map);
        }
        if missing > MISSING_MAPS_NAMED {
            warnings.whole_file(format!("{missing} of its maps are not installed"));
        }
        Some(Self(maps))
    }

    /// Every map that was found, by name.
    pub fn installed(files: &MapFiles) -> Self {
        Self(files.names().filter_map(|name| MapName::new(name).ok()).collect())
    }

    /// Makes the file list these maps. Its layout, comments and play counts stay.
    pub fn save(&self, folder: &Path, file: &str, files: &MapFiles) -> Result<(), WriteError> {
        let path = find_ignoring_case(folder, file);
        let old = read(&path).map_err(|cause| WriteError::new(&path, cause))?.unwrap_or_default();
        write_atomically(&path, &MapListFile::read(&to_bytes(&old), |map| files.contains(map)).with_maps(&self.0))
    }
}
