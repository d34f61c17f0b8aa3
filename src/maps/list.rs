//! Which maps the server offers, and which score.

use std::path::PathBuf;

use jump_mapfile::MapList;
use jump_runs::MapName;
use jump_sql::maps::SetMapList;

use crate::command::Refusal;
use crate::game::{Game, Scope, State};
use crate::server::CvarDeclaration;

pub(super) const FILE: CvarDeclaration = CvarDeclaration::new(
    "jump_maplist",
    "",
    "A file to read in place of `<port>/maplist.ini`, from the folder that holds the jump folder",
);

/// The map list: the file's if there is one, else every installed map.
#[derive(Default)]
pub struct Maps(pub MapList);

impl State for Maps {
    const SCOPE: Scope = Scope::Forever;
}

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

/// The list's folder and file name.
pub(super) fn location(game: &Game) -> (PathBuf, String) {
    let path = game.place.jump_dir.with_file_name("").join(FILE.text(&game.engine).trim());
    match path.parent().zip(path.file_name()).filter(|_| !FILE.text(&game.engine).trim().is_empty()) {
        Some((folder, file)) => (folder.to_owned(), file.to_string_lossy().into_owned()),
        None => (game.place.port_dir.clone(), MapList::FILE.to_owned()),
    }
}

/// Reads the list again, so that an edit or a new map needs no restart.
pub(super) fn load(game: &mut Game) {
    let ((folder, file), mut warnings) = (location(game), Vec::new());
    let list = MapList::load(&folder, &file, &mut warnings).filter(|list| !list.0.is_empty());
    game.report_warnings(&warnings);
    let installed = || MapList(game.level.files.names().filter_map(|name| MapName::new(name).ok()).collect());
    set(game, list.unwrap_or_else(installed));
}

/// Puts a list in force.
pub(super) fn set(game: &mut Game, list: MapList) {
    if game.states.get::<Maps>().0 != list {
        game.ask(SetMapList(list.0.clone()), |_, outcome| {
            outcome.unwrap_or_else(|error| log::warn!("the map list was not stored: {error}"));
        });
        game.states.get_mut::<Maps>().0 = list;
    }
}
