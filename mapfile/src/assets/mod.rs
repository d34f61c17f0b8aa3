//! The kinds of file that a map can use, and which of them one map needs.
//!
//! A **game path** names a file as the engine does: from the jump folder, in lower case, with forward slashes.

mod needs;
mod retail;

use std::fmt;

use jump_runs::MapName;
pub use needs::{skins_of, stand_ins};
pub use retail::is_retail;

/// What a file is to a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Bsp,
    /// Changes how its map plays. Only servers read it.
    Override,
    /// A texture, sky, sound, model or picture. Maps share these by name, and clients download them.
    Asset,
}

const PICTURES: &[&str] = &["pcx", "tga", "png", "jpg"];
const MODELS: &[&str] = &["md2", "md3", "sp2"];

/// Each folder at the top of a jump folder, with the extensions that belong in it.
const FOLDERS: [(&str, FileKind, &[&[&str]]); 10] = [
    ("maps", FileKind::Bsp, &[&["bsp"]]),
    ("ent", FileKind::Override, &[&["cfg", "add", "rem", "reading"]]),
    ("mapsent", FileKind::Override, &[&["ent"]]),
    ("textures", FileKind::Asset, &[&["wal"], PICTURES]),
    ("env", FileKind::Asset, &[PICTURES]),
    ("sound", FileKind::Asset, &[&["wav", "ogg"]]),
    ("models", FileKind::Asset, &[MODELS, PICTURES]),
    ("sprites", FileKind::Asset, &[MODELS, PICTURES]),
    ("pics", FileKind::Asset, &[PICTURES]),
    ("players", FileKind::Asset, &[MODELS, PICTURES, &["wav"]]),
];
/// The engine's paths hold 64 bytes, with the zero at the end.
const LONGEST_PATH: usize = 63;

impl FileKind {
    /// `None` unless this is the game path of a file that a map can use, and that every system can store.
    pub fn of(path: &str) -> Option<Self> {
        let (folder, rest) = path.split_once('/')?;
        let (stem, extension) = rest.rsplit_once('.')?;
        let &(_, kind, extensions) = FOLDERS.iter().find(|(name, ..)| *name == folder)?;
        let fits = match kind {
            Self::Asset => path.len() <= LONGEST_PATH,
            Self::Bsp | Self::Override => MapName::new(stem).is_ok(),
        };
        let is_known = extensions.iter().any(|group| group.contains(&extension));
        (fits && is_known && rest.split('/').all(is_plain_name)).then_some(kind)
    }

    /// The most bytes that the map library takes in one file.
    pub const fn largest(self) -> u64 {
        match self {
            Self::Bsp => 64 << 20,
            Self::Override => 1 << 20,
            Self::Asset => 32 << 20,
        }
    }

    /// The folders at the top of a jump folder that hold files of any kind.
    pub fn folders() -> impl Iterator<Item = &'static str> {
        FOLDERS.iter().map(|&(folder, ..)| folder)
    }

    /// The folder for files with this extension, if only one folder takes them and it has no subfolders.
    pub(crate) fn flat_folder(extension: &str) -> Option<&'static str> {
        let takes_it = |extensions: &[&[&str]]| extensions[0].contains(&extension);
        FOLDERS.iter().find(|(_, kind, extensions)| *kind != Self::Asset && takes_it(extensions)).map(|found| found.0)
    }

    /// Whether some folder takes files with this extension.
    pub(crate) fn knows(extension: &str) -> bool {
        FOLDERS.iter().flat_map(|(.., extensions)| *extensions).any(|group| group.contains(&extension))
    }
}

/// The game path of a map's BSP.
pub fn bsp_path(map: &MapName) -> String {
    format!("maps/{}.bsp", map.key())
}

/// The game path of each override that a map can have.
pub fn override_paths(map: &MapName) -> Vec<String> {
    let folders = FOLDERS.iter().filter(|(_, kind, _)| *kind == FileKind::Override);
    let paths =
        folders.flat_map(|(folder, _, extensions)| extensions[0].iter().map(move |extension| (folder, extension)));
    paths.map(|(folder, extension)| format!("{folder}/{}.{extension}", map.key())).collect()
}

/// A name as a map, an archive or a client spells it, in the form of a game path.
pub fn tidy_path(spelling: &str) -> String {
    let parts = spelling.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/").to_ascii_lowercase()
}

fn is_plain_name(name: &str) -> bool {
    let is_allowed =
        |c: char| (c == ' ' || c.is_ascii_graphic()) && !c.is_ascii_uppercase() && !"\\:*?\"<>|".contains(c);
    // Windows takes these for devices, with any extension.
    let stem = name.split('.').next().unwrap_or_default();
    let is_device = matches!(stem, "con" | "prn" | "aux" | "nul")
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']);
    !stem.is_empty()
        && !name.ends_with(['.', ' '])
        && !name.contains("..")
        && !is_device
        && name.chars().all(is_allowed)
}

/// A number of bytes, as people read it.
#[derive(Clone, Copy, Debug)]
pub struct Size(pub u64);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MIB: u64 = 1 << 20;
        match self.0 {
            bytes @ ..MIB => write!(f, "{} KiB", bytes.div_ceil(1024)),
            bytes if bytes % MIB == 0 => write!(f, "{} MiB", bytes / MIB),
            bytes => write!(f, "{:.1} MiB", (bytes as f64 * 10.0 / MIB as f64).ceil() / 10.0),
        }
    }
}
