//! Checking a map before the engine is given it, and keeping its files as they are while it is played.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use jump_ffi::CvarFlags;
use jump_mapfile::{Hold, Installer, MapFiles};
use jump_runs::{MapName, Timestamp};

use super::change;
use super::supply::Supply;
use crate::command::{Caller, Outcome};
use crate::game::Game;

/// It outlives the library, which the engine loads again at each `map` command.
const STARTED: &str = "jump_engine_started";

/// On the map that is being played, or is about to be.
#[derive(Default)]
pub(super) struct Holds {
    _present: Hold,
    next: Hold,
}

type Then = Box<dyn FnOnce(&mut Game, Result<MapName, String>)>;

struct Search {
    caller: Option<Caller>,
    /// The first is tried next.
    maps: Vec<MapName>,
    first_fault: Option<String>,
    /// A map that has just been fetched is not fetched again.
    fetched: Option<MapName>,
}

enum Finding {
    Loadable(MapName, Hold),
    /// The search's first map is not here, but a library has it.
    Lacking,
    Nothing,
}

struct Disk {
    jump_dir: PathBuf,
    /// Only the engine's own folders: the jump folder may lie where it does not look.
    game_dirs: Vec<PathBuf>,
    engine_started: SystemTime,
    is_q2pro: bool,
}

/// Looks on the disk for the first of `maps` that the engine can load, and fetches one that only a library has. The
/// error says what is wrong with the first. `then` runs only if this map is still being played.
pub fn find_loadable(
    game: &mut Game,
    caller: Option<Caller>,
    maps: Vec<MapName>,
    then: impl FnOnce(&mut Game, Result<MapName, String>) + 'static,
) -> Outcome {
    search(game, Search { caller, maps, first_fault: None, fetched: None }, Box::new(then))
}

/// Only Q2PRO reads `.pkz` files and the largest maps, whichever extensions it offers.
pub fn is_on_q2pro(game: &Game) -> bool {
    game.engine.builtin_cvar("version").is_some_and(|cvar| cvar.text().to_ascii_lowercase().starts_with(b"q2pro"))
}

pub(super) fn note_start(game: &mut Game) {
    game.engine.declare_cvar(STARTED, &Timestamp::now().ms().to_string(), CvarFlags::NO_SET);
}

pub(super) fn hold_present_map(game: &mut Game) {
    let present = Installer::new(&game.place.jump_dir).hold(&game.level.files, &game.level.name);
    *game.states.get_mut() = Holds { _present: present, next: Hold::default() };
}

fn search(game: &mut Game, mut search: Search, then: Then) -> Outcome {
    let started = game.engine.cvar(STARTED).and_then(|cvar| String::from_utf8(cvar.text()).ok()?.parse().ok());
    let disk = Disk {
        jump_dir: game.place.jump_dir.clone(),
        game_dirs: game.place.game_dirs.clone(),
        engine_started: started.map_or_else(SystemTime::now, |ms| SystemTime::UNIX_EPOCH + Duration::from_millis(ms)),
        is_q2pro: is_on_q2pro(game),
    };
    let supply = game.states.get::<Supply>();
    let is_supplied = |map: &&MapName| supply.has(map) && search.fetched.as_ref() != Some(map);
    let supplied: Vec<MapName> = search.maps.iter().filter(is_supplied).cloned().collect();
    let (caller, serial) = (search.caller, game.level.serial);
    let job = move || (disk.look(&mut search, &supplied), search);
    Ok(game.on_disk(caller, job, move |game, (finding, search)| match finding {
        _ if game.level.serial != serial => {}
        Finding::Loadable(map, hold) => {
            if change::is_at_last_check(game) {
                game.states.get_mut::<Holds>().next = hold;
            }
            then(game, Ok(map));
        }
        Finding::Lacking => fetch(game, search, then),
        Finding::Nothing => then(game, Err(search.first_fault.unwrap_or_else(|| "No map fits that.".into()))),
    })?)
}

fn fetch(game: &mut Game, mut going: Search, then: Then) {
    let (map, caller, serial) = (going.maps[0].clone(), going.caller, game.level.serial);
    going.fetched = Some(map.clone());
    let go_on = move |game: &mut Game, outcome: Result<(), String>| {
        if let Err(reason) = outcome {
            going.pass_over(format!("{} cannot be fetched: {reason}.", going.maps[0]));
        }
        if game.level.serial == serial {
            let outcome = search(game, going, then);
            caller.into_iter().for_each(|caller| game.explain(caller, outcome.clone()));
        }
    };
    let Some(fetch) = game.states.get::<Supply>().fetch() else {
        return go_on(game, Err("the map library cannot be reached".into()));
    };
    let notice = format!("Fetching {map} from the map library.");
    match caller {
        Some(caller) => game.reply(caller, notice),
        None => {
            change::wait_for_download(game);
            game.announce(notice);
        }
    }
    fetch(game, caller, map, Box::new(go_on));
}

impl Search {
    fn pass_over(&mut self, fault: String) {
        log::warn!("{fault}");
        self.maps.remove(0);
        self.first_fault.get_or_insert(fault);
    }
}

impl Disk {
    fn look(&self, search: &mut Search, supplied: &[MapName]) -> Finding {
        let (installer, files) = (Installer::new(&self.jump_dir), MapFiles::scan(&self.jump_dir, &self.game_dirs));
        while let Some(map) = search.maps.first() {
            if !files.contains(map) && supplied.contains(map) {
                return Finding::Lacking;
            }
            let found = files.loadable(map, self.is_q2pro).and_then(|_| {
                let seen = installer.reveal(map, &files, &self.game_dirs, self.engine_started);
                let seen = seen.map_err(|error| format!("its archive is new, and cannot be unpacked: {error}"))?;
                Ok(Finding::Loadable(seen.loadable(map, self.is_q2pro)?, installer.hold(&seen, map)))
            });
            match found {
                Ok(found) => return found,
                Err(fault) => search.pass_over(format!("{map} cannot be loaded: {fault}.")),
            }
        }
        Finding::Nothing
    }
}
