//! Writing an edit, and playing by it at once.

use std::path::Path;
use std::sync::Arc;

use jump_mapfile::{LoadedMap, MapFiles, Mset, Msets, Reading, Source, Warning, WriteError};
use jump_runs::{MapName, Team};

use super::require_unlocked;
use crate::command::{Caller, Outcome};
use crate::game::Game;
use crate::{admin, display, maps, player, world};

/// The map as its files are at this moment, which another port or an earlier edit may have changed.
pub(super) struct OnDisk<'a> {
    pub map: LoadedMap,
    name: &'a MapName,
    jump_dir: &'a Path,
}

type Saved = Result<(), String>;

impl OnDisk<'_> {
    pub(super) fn save_added(&self) -> Saved {
        require_sound_additions(&self.map, self.name)?;
        self.map.overrides.save_added(self.jump_dir, self.name).map_err(explain)
    }

    pub(super) fn save_removed(&self) -> Saved {
        self.map.overrides.save_removed(self.jump_dir, self.name).map_err(explain)
    }

    pub(super) fn save_msets(&self, changed: &[&Mset]) -> Saved {
        self.map.msets.save(changed, &self.map.entities[0], self.jump_dir, self.name).map_err(explain)
    }

    pub(super) fn save_reading(&self, reading: Reading) -> Saved {
        reading.save(self.jump_dir, self.name).map_err(explain)
    }

    pub(super) fn clear_msets(&self) -> Saved {
        Msets::clear(self.jump_dir, self.name).map_err(explain)
    }
}

/// Writing back a file that was not understood in full would lose the rest.
pub(super) fn require_sound_additions(map: &LoadedMap, name: &MapName) -> Saved {
    let file = Source::Added.file(name);
    let fault = map.warnings.iter().find(|warning| warning.file == file);
    fault.map_or(Ok(()), |warning| Err(format!("Mend the file, then type \"remallents apply\": {warning}.")))
}

fn explain(error: WriteError) -> String {
    format!("Nothing was changed: {error}.")
}

/// Runs `edit` off the game thread, then loads the map's files again. The caller is told what `edit` returns.
pub(super) fn edit(
    game: &mut Game,
    caller: Caller,
    edit: impl FnOnce(&mut OnDisk<'_>) -> Result<String, String> + Send + 'static,
) -> Outcome {
    require_unlocked(game, caller)?;
    let (jump_dir, game_dirs) = (game.place.jump_dir.clone(), game.place.game_dirs.clone());
    let (name, defaults, serial) = (game.level.name.clone(), game.level.default_msets.clone(), game.level.serial);
    let (text, physics) = (Arc::clone(&game.level.entity_text), game.level.physics);
    let job = move || {
        let load = || MapFiles::scan(&jump_dir, &game_dirs).load(&name, &text, &defaults, &physics);
        let mut files = OnDisk { map: load(), name: &name, jump_dir: &jump_dir };
        let (mut report, map) = (edit(&mut files)?, load());
        let is_new = |line: &&Warning| files.map.departures.iter().all(|old| old.message != line.message);
        if let Some(line) = map.departures.iter().find(is_new).filter(|_| map.reading == files.map.reading) {
            report +=
                &format!("\nBut this map is read as in {}: {line}. \"mset reading generous\" ends that.", map.reading);
        }
        Ok::<_, String>((map, report))
    };
    Ok(game.on_disk(Some(caller), job, move |game, outcome| match outcome {
        Ok((map, report)) => {
            game.reply(caller, report);
            if game.level.serial == serial {
                adopt(game, map);
            }
        }
        Err(reason) => game.reply(caller, reason),
    })?)
}

/// No run spans two versions of a map, so those on Hard start again.
fn adopt(game: &mut Game, map: LoadedMap) {
    let must_respawn = map.fingerprint != game.level.map.fingerprint || map.entities != game.level.map.entities;
    game.level.map = map;
    if must_respawn {
        world::reload(game);
        for slot in game.players.present_slots() {
            if game.players[slot].team == Some(Team::Hard) {
                player::spawn(game, slot);
                game.tell(slot, "An admin changed the map, so you start again.");
            }
        }
        admin::compare_versions(game);
    } else {
        world::adopt_msets(game);
    }
    maps::apply_time_limit(game);
    display::rebuild_status_bars(game);
}
