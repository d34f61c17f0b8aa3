//! Whose way of reading a map's files is followed. See `docs/readings.md`.

use jump_mapfile::{MapFiles, Reading, Settings, WriteError};
use jump_sql::import::{ImportedMap, ListImportedMaps, NoteMapsMatched};

use super::saving;
use crate::command::{Args, Caller, Outcome};
use crate::game::Game;

/// `mset reading [word]`.
pub(super) fn choose(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let Some(word) = args.get(1) else {
        let map = &game.level.map;
        let lines: String = map.departures.iter().map(|line| format!("\n{line}")).collect();
        game.reply(
            caller,
            format!("reading is {} (classic, 1.35ger, refresh or generous).{lines}", map.reading.word()),
        );
        return Ok(());
    };
    let reading: Reading = word.parse().map_err(|problem| format!("{problem}."))?;
    saving::edit(game, caller, move |files| {
        files.save_reading(reading).map(|()| format!("reading is {} now.", reading.word()))
    })
}

/// An import gives maps the readings of their records. This sees to the records that came in another way.
pub(super) fn check_imported_maps(game: &mut Game) {
    game.ask(ListImportedMaps { unless_matched: true }, |game, maps| match maps.unwrap_or_default() {
        maps if maps.is_empty() => {}
        maps if game.storage.status().migrated => match_refreshs_records(game, maps),
        _ => game.print_to_console(format!(
            "Maps with imported records may play otherwise than where those were set. \
             Run: jumpctl maps match-records \"{}\"",
            game.place.port_dir.display()
        )),
    });
}

fn match_refreshs_records(game: &mut Game, mut maps: Vec<ImportedMap>) {
    let (jump_dir, game_dirs) = (game.place.jump_dir.clone(), game.place.game_dirs.clone());
    let job = move || {
        let (files, defaults) = (MapFiles::scan(&jump_dir, &game_dirs), Settings::load(&jump_dir).0.default_msets);
        maps.retain(|map| files.examine(&map.name, &defaults, Reading::Refresh).is_due());
        maps.iter().try_for_each(|map| Reading::Refresh.save(&jump_dir, &map.name))?;
        Ok::<_, WriteError>(maps)
    };
    // If this fails, the next start names the command that does the same.
    _ = game.on_disk(None, job, |game, marked| match marked {
        Ok(maps) => {
            game.ask(NoteMapsMatched, |_, _| {});
            maps.iter().for_each(|map| log::info!("{} is read as in Refresh, where its records were set", map.name));
            if maps.iter().any(|map| map.name.key() == game.level.name.key()) {
                _ = saving::edit(game, Caller::Console, |_| Ok("This map is now read as in Refresh.".to_owned()));
            }
        }
        Err(error) => log::error!("{error}"),
    });
}
