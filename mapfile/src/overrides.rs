//! The files with which admins change a map: `ent/<map>.cfg`, `.add` and `.rem`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jump_runs::MapName;

use crate::files::find_ignoring_case;
use crate::text::{self, checked_statements};
use crate::warning::{FileWarnings, quoted};
use crate::{Entity, Mset, Msets, mset, server};

/// A map's added and removed entities, as an editor changes them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// The entities of `ent/<map>.add`, spawned after the map's own.
    pub added: Vec<Entity>,
    /// The lines of `ent/<map>.rem`: a map's own entity goes if its class name contains one.
    pub removed: Vec<String>,
}

/// A file could not be saved. The old one is untouched.
#[derive(Debug, thiserror::Error)]
#[error("cannot save {}: {cause}; check the folder's permissions and free space", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// Classic needs this first line, and the files stay readable by it.
const REM_HEADER: &str = "JumpMod059";

impl Overrides {
    /// Shorter text would remove classes that nobody meant.
    pub const SHORTEST_REMOVAL: usize = 4;

    /// Whether `.rem` takes a map's own entity of this class away.
    pub fn removes(&self, classname: &str) -> bool {
        classname != "worldspawn" && self.removed.iter().any(|part| classname.contains(part.as_str()))
    }

    /// Replaces `ent/<map>.add`, or deletes it if nothing is added.
    pub fn save_added(&self, jump_dir: &Path, map: &MapName) -> Result<(), WriteError> {
        let text: String = self.added.iter().map(Entity::to_string).collect();
        save(jump_dir, map, "add", (!self.added.is_empty()).then_some(text))
    }

    /// Replaces `ent/<map>.rem`, or deletes it if nothing is removed.
    pub fn save_removed(&self, jump_dir: &Path, map: &MapName) -> Result<(), WriteError> {
        let text = format!("{REM_HEADER}\n{}\n", self.removed.join("\n"));
        save(jump_dir, map, "rem", (!self.removed.is_empty()).then_some(text))
    }
}

impl Msets {
    /// Writes the `changed` settings to `ent/<map>.cfg`. Every other line stays.
    ///
    /// A new file begins with those that the `world` entity sets, because its presence overrules that key.
    pub fn save(&self, changed: &[&Mset], world: &Entity, jump_dir: &Path, map: &MapName) -> Result<(), WriteError> {
        let path = path_of(jump_dir, map, "cfg");
        let old = server::read(&path).map_err(|cause| WriteError::new(&path, cause))?;
        let set = |text: String, mset: &Mset| {
            let line = format!("{} \"{}\"", mset.name, mset.value(self));
            text::with_statement(&text, &line, |statement| mset::is_about(statement, mset))
        };
        let seed = || mset::set_by_worldspawn(world.get("mset").unwrap_or_default()).fold(String::new(), set);
        write_file(&path, &changed.iter().copied().fold(old.unwrap_or_else(seed), set))
    }

    /// Deletes `ent/<map>.cfg`, so that the map's own settings hold again.
    pub fn clear(jump_dir: &Path, map: &MapName) -> Result<(), WriteError> {
        save(jump_dir, map, "cfg", None)
    }
}

/// The class name parts that a `.rem` file lists.
pub(crate) fn read_removals(text: &str, warnings: &mut FileWarnings) -> Vec<String> {
    let mut parts = Vec::new();
    for (index, (line, statement)) in checked_statements(text, warnings).enumerate() {
        let part = statement.trim_matches('"').trim().to_ascii_lowercase();
        let is_class_like = part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match part.as_bytes() {
            [digit @ b'1'..=b'9', ..] if index == 0 => return removals_of_mask(digit - b'0'),
            _ if part.starts_with("jumpmod0") => {}
            _ if is_class_like && part.len() >= Overrides::SHORTEST_REMOVAL => parts.push(part),
            _ => warnings.at(
                line,
                format!(
                    "{} is ignored; write one class name, or 4 or more letters of one, on each line",
                    quoted(statement)
                ),
            ),
        }
    }
    parts
}

/// The oldest files are one digit, a bit for each family of classes.
fn removals_of_mask(mask: u8) -> Vec<String> {
    const FAMILIES: [(u8, &str); 6] =
        [(1, "weapon_"), (1, "item_"), (1, "key_"), (2, "info_player_deathmatch"), (4, "trigger_"), (4, "func_button")];
    FAMILIES.iter().filter(|(bit, _)| mask & bit != 0).map(|(_, part)| (*part).to_owned()).collect()
}

pub(crate) fn save(jump_dir: &Path, map: &MapName, extension: &str, text: Option<String>) -> Result<(), WriteError> {
    let path = path_of(jump_dir, map, extension);
    match text {
        Some(text) => write_file(&path, &text),
        None if path.exists() => fs::remove_file(&path).map_err(|cause| WriteError::new(&path, cause)),
        None => Ok(()),
    }
}

fn path_of(jump_dir: &Path, map: &MapName, extension: &str) -> PathBuf {
    find_ignoring_case(&find_ignoring_case(jump_dir, "ent"), &format!("{map}.{extension}"))
}

impl WriteError {
    pub(crate) fn new(path: &Path, cause: io::Error) -> Self {
        Self { path: path.to_owned(), cause }
    }
}

/// Replaces a file with game text, atomically.
pub(crate) fn write_file(path: &Path, text: &str) -> Result<(), WriteError> {
    write_atomically(path, &text::to_bytes(text))
}

/// Replaces a file, or makes it and its folder.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    replace(path.parent().unwrap_or(path), path, bytes).map_err(|cause| WriteError::new(path, cause))
}

/// A crash leaves the old file or the new one, never a part.
fn replace(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Servers on other ports share the folder.
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.tmp", std::process::id()));
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}
