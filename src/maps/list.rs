//! Which maps the server offers, and which score.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jump_mapfile::{MapFiles, MapList, Warning};
use jump_runs::MapName;
use jump_sql::maps::SetMapList;

use super::choices;
use super::supply::{Merged, Supply};
use crate::command::{Caller, Outcome, Refusal};
use crate::game::Game;
use crate::server::CvarDeclaration;
use crate::{display, run};

pub(super) const FILE: CvarDeclaration = CvarDeclaration::new(
    MapList::CVAR,
    "",
    "A file to read in place of `<port>/maplist.ini`, from the folder that holds the jump folder",
);

/// The server's own maps: the file's if there is one, else every installed map.
#[derive(Default)]
pub(super) struct OwnList {
    maps: Vec<MapName>,
    /// What storage was last told, with a library's maps among them.
    scoring: Vec<MapName>,
}

/// The map list: the server's own maps, and those of a library that it follows.
#[derive(Default)]
pub struct Maps(pub MapList);

impl Maps {
    /// The maps in order; the last is the newest.
    pub fn all(&self) -> &[MapName] {
        &self.0.0
    }

    /// A map's place in [`Self::all`].
    pub fn position(&self, name: &str) -> Option<usize> {
        self.all().iter().position(|map| map.as_str().eq_ignore_ascii_case(name))
    }

    /// The listed map that a word means: by name, else by number. Some names are all digits.
    pub fn named(&self, word: &str) -> Result<MapName, Refusal> {
        let index = self.position(word).or_else(|| word.parse::<usize>().ok()?.checked_sub(1));
        index.and_then(|index| self.all().get(index)).cloned().ok_or_else(|| {
            let part = word.to_ascii_lowercase();
            let is_like = |map: &&MapName| {
                let name = map.as_str().as_bytes();
                name.windows(part.len().max(1)).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
            };
            let alike: Vec<&str> = self.all().iter().filter(is_like).take(4).map(MapName::as_str).collect();
            let hint = match alike.as_slice() {
                [] => "\"maplist\" shows it".to_owned(),
                alike => format!("try {}", alike.join(", ")),
            };
            format!("\"{word:.32}\" is not in the map list; {hint}.").into()
        })
    }
}

/// Reads the list again, so that an edit or a new map needs no restart.
pub(super) fn load(game: &mut Game) {
    let ((folder, file), mut warnings) = (location(game), Vec::new());
    let list = read(&folder, &file, &game.level.files, &mut warnings);
    warnings.extend(MapList::check_named(&game.place.jump_dir, &FILE.text(&game.engine)));
    game.report_warnings(&warnings);
    set(game, list);
}

/// Reads the list, has `edit` change it and saves it, all off the game thread. The caller is told what `edit` returns.
pub fn edit_list(
    game: &mut Game,
    caller: Caller,
    edit: impl FnOnce(&mut Vec<MapName>, &MapFiles) -> Result<String, String> + Send + 'static,
) -> Outcome {
    let ((folder, file), serial) = (location(game), game.level.serial);
    let (jump_dir, game_dirs) = (game.place.jump_dir.clone(), game.place.game_dirs.clone());
    let job = move || {
        let files = MapFiles::scan(&jump_dir, &game_dirs);
        let old = read(&folder, &file, &files, &mut Vec::new());
        let mut list = old.clone();
        let report = edit(&mut list.0, &files)?;
        if list != old {
            list.save(&folder, &file, &files).map_err(|error| format!("That did not work: {error}."))?;
        }
        // Whoever has just edited the file by hand learns here what was made of it.
        let mut warnings = Vec::new();
        read(&folder, &file, &files, &mut warnings);
        let lines: Vec<String> = warnings.iter().map(ToString::to_string).chain([report]).collect();
        Ok::<_, String>((list, files, lines.join("\n")))
    };
    Ok(game.on_disk(Some(caller), job, move |game, outcome| match outcome {
        Ok((list, files, report)) => {
            if game.level.serial == serial {
                game.level.files = Arc::new(files);
                set(game, list);
                show_change(game);
            }
            game.reply(caller, report);
        }
        Err(reason) => game.reply(caller, reason),
    })?)
}

/// The list's folder and file name.
fn location(game: &Game) -> (PathBuf, String) {
    MapList::location(&game.place.jump_dir, &game.place.port_dir, &FILE.text(&game.engine))
}

fn read(folder: &Path, file: &str, files: &MapFiles, warnings: &mut Vec<Warning>) -> MapList {
    MapList::load(folder, file, files, warnings)
        .filter(|list| !list.0.is_empty())
        .unwrap_or_else(|| MapList::installed(files))
}

fn set(game: &mut Game, list: MapList) {
    game.states.get_mut::<OwnList>().maps = list.0;
    merge(game);
}

/// After a change to what a library offers.
pub(super) fn merge_again(game: &mut Game) {
    if merge(game) {
        show_change(game);
    }
}

/// Returns whether anything is different now.
fn merge(game: &mut Game) -> bool {
    let Merged { offered, scoring } = game.states.get::<Supply>().merged_with(&game.states.get::<OwnList>().maps);
    let scores_otherwise = game.states.get::<OwnList>().scoring != scoring;
    if scores_otherwise {
        game.ask(SetMapList(scoring.clone()), |_, outcome| {
            outcome.unwrap_or_else(|error| log::warn!("the map list was not stored: {error}"));
        });
        game.states.get_mut::<OwnList>().scoring = scoring;
    }
    let before = std::mem::replace(&mut game.states.get_mut::<Maps>().0.0, offered);
    scores_otherwise || before != game.states.get::<Maps>().all()
}

fn show_change(game: &mut Game) {
    choices::drop_unlisted(game);
    display::rebuild_status_bars(game);
    run::refresh_totals(game);
}
