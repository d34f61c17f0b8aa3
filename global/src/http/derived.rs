//! What is made from a replay for anybody. A run's replay is never replaced, so each is made once.

use axum::body::Bytes;
use jump_runs::RunId;
use jump_runs::replay::Replay;

use super::App;
use crate::error::{Error, Result};
use crate::records::paths::Paths;
use crate::records::{replays, runs};

impl App {
    /// A run's replay file without its inputs.
    pub async fn public_replay_file(&self, id: RunId) -> Result<Bytes> {
        self.render_once(public_name(id), move |app| app.strip_replay(id)).await
    }

    /// The same, decoded, for work that may block. It is several times quicker to read than the whole replay.
    pub fn load_public_replay(&self, id: RunId) -> Result<Replay> {
        replays::public(&self.cache.get_or_make(&public_name(id), || self.strip_replay(id))?)
    }

    /// A run's [`Paths`].
    pub async fn paths_as_json(&self, id: RunId, against: Option<RunId>) -> Result<Bytes> {
        let paths = self.render_once(format!("paths {id} {against:?}"), move |app| {
            if let Some(other) = against {
                app.database().read(|tx| runs::require(tx, id)?.require_same_map(&runs::require(tx, other)?))?;
            }
            let other = against.map(|other| app.load_public_replay(other)).transpose()?;
            let paths = Paths::of(&app.load_public_replay(id)?, other.as_ref());
            serde_json::to_vec(&paths).map_err(|error| Error::Storage(error.to_string()))
        });
        paths.await
    }

    fn strip_replay(&self, id: RunId) -> Result<Vec<u8>> {
        Ok(replays::load_public(self.database(), id)?.encode())
    }
}

fn public_name(id: RunId) -> String {
    format!("public replay {id}")
}
