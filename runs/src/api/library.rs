//! The map library. A **package** is one version of a map with all of its files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Base64, MapState};
use crate::{Digest, Fingerprint, MapName};

/// `GET /library/news`: what a game server asks every few seconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LibraryNews {
    /// Differs after each change to the [`Catalog`].
    pub revision: u64,
    pub cursor: u64,
    pub arrivals: Vec<MapArrival>,
    /// The service's address as players see it, if it has been told one.
    pub website: Option<String>,
    /// The path after that address at which the caller's players should download. Empty while the library is.
    pub downloads: String,
}

/// A map that has gone into test or onto the list, or has a new version.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MapArrival {
    pub map: MapName,
    pub state: MapState,
    pub is_update: bool,
    pub authors: String,
}

impl MapArrival {
    /// What an announcement begins with.
    pub fn headline(&self) -> &'static str {
        match self.state {
            _ if self.is_update => "New version",
            MapState::Test => "New map in test",
            _ => "New map",
        }
    }
}

/// `GET /library/maps`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Catalog {
    pub revision: u64,
    /// The newest is last.
    pub maps: Vec<CatalogEntry>,
}

/// A map that is listed or retired, or that the library holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CatalogEntry {
    pub map: MapName,
    pub state: MapState,
    /// Differs after any change to the map's files. Null if the library has none.
    pub stamp: Option<Digest>,
}

/// `GET /library/maps/{map}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MapPackage {
    pub id: Digest,
    pub map: MapName,
    /// As in the [`Catalog`].
    pub stamp: Option<Digest>,
    /// With the default physics.
    pub fingerprint: Fingerprint,
    /// The server's default map settings that the fingerprint assumes, where they are not the built-in ones.
    pub defaults: BTreeMap<String, String>,
    /// As `jumpctl maps check` words it.
    pub verdict: String,
    pub files: Vec<LibraryFile>,
    /// The files that it names, and that the library does not have.
    pub lacks: Vec<String>,
    /// What the library has had under those paths before. A server replaces no other BSP or asset.
    pub earlier: Vec<Digest>,
    pub credits: Credits,
}

/// A file, which is at [`Self::address`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LibraryFile {
    /// From the jump folder, in lower case.
    pub path: String,
    pub hash: Digest,
    pub size: u64,
}

impl LibraryFile {
    /// Follows the service's address, with no `/api/v1` between.
    pub fn address(&self) -> String {
        format!("/download/by-hash/{}", self.hash)
    }
}

/// Who made a map, and what it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Credits {
    pub authors: String,
    pub description: String,
    /// A day, as `2026-12-25`.
    pub released: Option<String>,
}

/// `POST /library/played`: what a game server has made of one of the library's BSPs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PlayedVersion {
    pub map: MapName,
    pub fingerprint: Fingerprint,
    /// See [`MapPackage::defaults`].
    pub defaults: BTreeMap<String, String>,
    /// By their paths, such as `ent/lane.cfg`.
    pub overrides: BTreeMap<String, Base64>,
}
