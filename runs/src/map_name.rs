use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A map's name, without folder or `.bsp`: safe as a file name and as one word of a console command.
///
/// It keeps its letter case, which a file system may need, and `==` is exact. Boards go by [`Self::key`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct MapName(String);

/// Why some text is not a [`MapName`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidMapName {
    #[error("a map's name cannot be empty")]
    Empty,
    #[error("a map's name has at most 54 characters, and this one has {0}")]
    TooLong(usize),
    #[error("a map's name cannot hold '{}'", .0.escape_default())]
    Character(char),
    #[error("a map's name cannot start with a dot or hold two in a row")]
    Dots,
    #[error("a map's name cannot end in {0}: the engine would not load it as a map")]
    Extension(&'static str),
}

/// Special to a file system, the console, or the engine's `map` command.
const RESERVED: &str = "/\\:*?\"<>|;$+";
/// The engine's `map` command shows these as a film, demo or picture.
const OTHER_MEDIA: [&str; 3] = [".cin", ".dm2", ".pcx"];

impl MapName {
    /// `maps/<name>.bsp` must fit the engine's 64-byte paths.
    pub const MAX_LEN: usize = 54;

    /// Checks a name from a file, a player or the engine.
    pub fn new(name: impl AsRef<[u8]>) -> Result<Self, InvalidMapName> {
        let name = crate::text::from_bytes(name.as_ref());
        let unsafe_char = |c: &char| !c.is_ascii_graphic() || RESERVED.contains(*c);
        if let Some(c) = name.chars().find(unsafe_char) {
            return Err(InvalidMapName::Character(c));
        }
        let lower = name.to_ascii_lowercase();
        if let Some(extension) = OTHER_MEDIA.into_iter().find(|end| lower.ends_with(end)) {
            return Err(InvalidMapName::Extension(extension));
        }
        match name.len() {
            0 => Err(InvalidMapName::Empty),
            len if len > Self::MAX_LEN => Err(InvalidMapName::TooLong(len)),
            _ if name.starts_with('.') || name.contains("..") => Err(InvalidMapName::Dots),
            _ => Ok(Self(name)),
        }
    }

    /// The name as it was spelled; always printable ASCII.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name in lower case, which identifies the map.
    pub fn key(&self) -> String {
        self.0.to_ascii_lowercase()
    }

    /// Whether the names differ in case at most.
    pub fn same_map(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl FromStr for MapName {
    type Err = InvalidMapName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.chars().find(|c| !c.is_ascii()) {
            Some(c) => Err(InvalidMapName::Character(c)),
            None => Self::new(name),
        }
    }
}

impl TryFrom<String> for MapName {
    type Error = InvalidMapName;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl From<MapName> for String {
    fn from(name: MapName) -> Self {
        name.0
    }
}

impl fmt::Display for MapName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
