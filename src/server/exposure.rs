//! Whether others can get at the port's own files. The engine serves downloads without asking the game.

use jump_ffi::Cvar;
use jump_mapfile::secrets;

use crate::game::Game;

/// Closes what an earlier version or the operator left readable to all, and names what is not ours to close.
pub(super) fn close_secrets(game: &Game) {
    for path in secrets::close_all(&game.place.jump_dir, std::slice::from_ref(&game.place.port_dir)) {
        log::warn!("other users can read {}, and so can a web server: make it the server's user's", path.display());
    }
}

pub(super) fn warning(game: &Game) -> Option<String> {
    let is_on = |cvar: Cvar| cvar.number() != 0.0;
    // Yamagi has no such cvar, and serves every subfolder.
    let others = game.engine.extension_cvar("allow_download_others");
    let serves_any_folder = is_on(game.engine.builtin_cvar("allow_download")?) && others.is_none_or(is_on);
    let is_in_reach = game.place.game_dirs.iter().any(|folder| game.place.port_dir.starts_with(folder));
    (serves_any_folder && is_in_reach).then(|| {
        format!(
            "any client can download the database, logs and token in {}: start the server with bin/server, \
             or set allow_download (on Q2PRO, allow_download_others) to 0",
            game.place.port_dir.display()
        )
    })
}
