//! Checking a map before the engine is given it.

use jump_mapfile::MapFiles;
use jump_runs::MapName;

use crate::command::{Caller, Outcome};
use crate::game::Game;

/// Looks on the disk for the first of `maps` that the engine can load. The error says what is wrong with the first.
/// `then` runs only if this map is still being played.
pub fn find_loadable(
    game: &mut Game,
    caller: Option<Caller>,
    maps: Vec<MapName>,
    then: impl FnOnce(&mut Game, Result<MapName, String>) + 'static,
) -> Outcome {
    let (dirs, serial) = (game.place.game_dirs.clone(), game.level.serial);
    let is_q2pro = game.engine.has_private_entities();
    let job = move || {
        // Only the engine's own folders: `jump_dir` may lie where it does not look.
        let files = MapFiles::scan(&dirs[0], &dirs);
        let mut first_fault = None;
        for map in maps {
            match files.loadable(&map, is_q2pro) {
                Ok(spelling) => return Ok(spelling),
                Err(fault) => {
                    let fault = format!("{map} cannot be loaded: {fault}.");
                    log::warn!("{fault}");
                    first_fault.get_or_insert(fault);
                }
            }
        }
        Err(first_fault.unwrap_or_else(|| "No map fits that.".into()))
    };
    Ok(game.on_disk(caller, job, move |game, found| {
        if game.level.serial == serial {
            then(game, found);
        }
    })?)
}
