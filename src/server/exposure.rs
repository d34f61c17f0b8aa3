//! Whether clients can download the port's own files. The engine serves downloads without asking the game.

use jump_ffi::Cvar;

use crate::game::Game;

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
