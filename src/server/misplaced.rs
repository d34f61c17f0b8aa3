//! Times that version 0.1.0 stored in the wrong folder. On Yamagi 8.70 it could read no cvar, so it took every server
//! for `baseq2` on port 27910, under the engine's working directory.

use std::path::{Path, PathBuf};

use super::Place;

const WRONG_FOLDER: &str = "baseq2/27910";

/// What the operator should do, while such a folder has not been merged. It is worked out once, at the start.
#[derive(Default)]
pub(super) struct Advice(pub Option<String>);

impl Advice {
    pub(super) fn find(place: &Place) -> Self {
        // The launcher runs the engine in a folder of its own; by hand it mostly ran in the Quake 2 folder.
        let roots = [Path::new("."), place.jump_dir.parent().unwrap_or(&place.jump_dir)];
        let own = place.port_dir.canonicalize().ok();
        let is_unmerged = |folder: &PathBuf| Some(folder) != own.as_ref() && jump_sql::merge::is_outstanding(folder);
        let found = roots.iter().filter_map(|root| root.join(WRONG_FOLDER).canonicalize().ok()).find(is_unmerged);
        Self(found.map(|folder| {
            format!(
                "{0} holds a database that an earlier q2jump left there on Yamagi 8.70. If its times belong to this \
                 port, stop the server and run: jumpctl merge \"{0}\" --into \"{1}\"",
                folder.display(),
                place.port_dir.display()
            )
        }))
    }
}
