//! Which maps score.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Fingerprint, MapName};

/// Where a map stands in the service's map list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum MapState {
    /// It earns points, and counts among a player's maps left.
    Listed,
    /// It has a board, and earns no points.
    Test,
    /// Its board is kept, and earns no points.
    Retired,
    /// Only its name is known.
    #[serde(other)]
    Unlisted,
}

impl MapState {
    /// The word in JSON and in the database.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Listed => "listed",
            Self::Test => "test",
            Self::Retired => "retired",
            Self::Unlisted => "unlisted",
        }
    }
}

/// As it follows "the map is".
impl fmt::Display for MapState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Test { "in test" } else { self.as_str() })
    }
}

/// What a game server knows of a map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MapNote {
    pub map: MapName,
    /// Whether it earns points there.
    pub listed: bool,
    /// The version that was in place when its times were imported.
    pub imported_on: Option<Fingerprint>,
}
