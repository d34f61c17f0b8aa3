//! Whether an engine can change to a map. One that cannot takes the whole server down.

use jump_runs::MapName;

use crate::archive::Location;
use crate::{BspError, MapFiles};

/// The protocol numbers 255 models, and the world is one.
const MAX_MODELS: u32 = 254;

impl MapFiles {
    /// The spelling under which the engine will find a map, or why it would fail to load it.
    pub fn loadable(&self, map: &MapName, is_q2pro: bool) -> Result<MapName, String> {
        let location = self.location(map).ok_or("it is not installed")?;
        let bsp = location.open().map_err(|error| match error {
            BspError::Io(_) => format!("its file {error}"),
            _ => format!("its file is {error}"),
        })?;
        let is_pkz = |path: &std::path::Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pkz"));
        match location {
            _ if bsp.model_count() == 0 => Err(format!("its file is {}", BspError::Damaged)),
            _ if bsp.model_count() > MAX_MODELS => Err("it has more models than the engine holds".into()),
            _ if bsp.is_wide() && !is_q2pro => Err("only Q2PRO reads its format".into()),
            Location::Zip(path, _) if is_pkz(path) && !is_q2pro => Err("only Q2PRO reads .pkz files".into()),
            Location::Loose(path) => {
                let stem = path.file_stem().and_then(|stem| MapName::new(stem.as_encoded_bytes()).ok());
                Ok(stem.unwrap_or_else(|| map.clone()))
            }
            _ => Ok(map.clone()),
        }
    }
}
