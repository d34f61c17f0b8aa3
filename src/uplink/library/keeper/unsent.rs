//! Versions that the library could not be told of. They wait in `<port>/unsent_versions/`.

use std::fs;
use std::path::PathBuf;

use jump_client::Client;
use jump_runs::api::{Done, PlayedVersion, ProblemKind};

use crate::server::Place;
use crate::uplink::reason;

pub(super) struct Unsent {
    client: Client,
    folder: PathBuf,
}

impl Unsent {
    pub fn new(client: Client, place: &Place) -> Self {
        Self { client, folder: place.port_dir.join("unsent_versions") }
    }

    pub fn send(&self, version: &PlayedVersion) {
        if !self.is_settled(version) {
            let file = self.folder.join(format!("{}.{}.json", version.map.key(), version.fingerprint.id()));
            let json = serde_json::to_vec(version).unwrap_or_default();
            _ = jump_mapfile::write_atomically(&file, &json).inspect_err(|error| log::error!("{error}"));
        }
    }

    pub fn send_all(&self) {
        for file in self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let version = fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok());
            if version.is_some_and(|version| !self.is_settled(&version)) {
                return;
            }
            _ = fs::remove_file(file);
        }
    }

    /// Whether the service has taken the version, or never will.
    fn is_settled(&self, version: &PlayedVersion) -> bool {
        match self.client.post::<Done>("/library/played", version) {
            Ok(_) => true,
            // The library lacks the BSP, or the service has no library.
            Err(failure) if matches!(failure.kind(), Some(ProblemKind::NotFound | ProblemKind::NoRoute)) => true,
            Err(failure) if failure.is_final() => {
                log::warn!("the map library refused this server's version of {}: {}", version.map, reason(failure));
                true
            }
            Err(_) => false,
        }
    }
}
