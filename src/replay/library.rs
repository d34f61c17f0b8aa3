//! The replays in memory. Workers load them, and everyone who watches or races one shares it.

use std::collections::HashMap;
use std::sync::Arc;

use jump_ffi::Slot;
use jump_runs::replay::Playback;
use jump_runs::{Run, RunId, RunTime, Spelling};
use jump_sql::boards::Entry;
use jump_sql::finish::Saved;
use jump_sql::naming::FindSpelledEntry;
use jump_sql::replays::{FindEntry, LoadPlayback, Which};
use jump_sql::runs::{FirstThatCounts, WhichAreGone};

use super::Choice;
use crate::command::Caller;
use crate::game::{Feature, Game};
use crate::player::PlayerId;

/// Replays that nobody is using stay, newest first, up to this many samples: a quarter of an hour, or 4 MiB.
const SPARE_SAMPLES: usize = 110_000;
const FRAMES_PER_SWEEP: u32 = 50;
/// While the disk stalls, every `replay now` would add one more.
const MAX_WAITERS: usize = 512;
const FASTEST_KEPT: usize = 256;

/// Keeps the loaded replays, and remembers the fastest run since the map was loaded.
pub struct Library;

/// In order of loading. It outlives the map so that the last reference to a long replay is not dropped in a frame.
#[derive(Default)]
pub(super) struct Shelf(Vec<Loaded>);

struct Loaded {
    /// A copy, so that a search of the shelf reads no replay.
    run: RunId,
    playback: Arc<Playback>,
    /// Storage has a longer version now.
    is_stale: bool,
}

/// A loaded replay, or a sentence that says why there is none.
pub type Found = Result<Arc<Playback>, String>;
type Waiter = Box<dyn FnOnce(&mut Game, Found)>;

/// A replay that the global service has.
#[derive(Clone, Copy)]
pub enum Download {
    /// On this map.
    Best(Which),
    Run(RunId),
}

/// Fetches one, or the sentence that says why not.
pub struct GlobalSource(pub fn(&mut Game, Caller, Download, OnDownload));
pub type OnDownload = Box<dyn FnOnce(&mut Game, Result<Playback, String>)>;

/// Who waits for each run that is being loaded, so that it is decoded once.
#[derive(Default)]
pub(super) struct Loading(HashMap<RunId, Vec<Waiter>>);

/// The fastest runs since the map was loaded, in order. Any of them may be held, or be removed later.
#[derive(Default)]
pub(super) struct Fastest(Vec<(RunTime, RunId)>);

impl Feature for Library {
    fn saved(&self, game: &mut Game, _: Option<Slot>, run: &Run, _: &Saved) {
        if run.is_ranked() && run.map.same_map(&game.level.name) {
            let fastest = &mut game.states.get_mut::<Fastest>().0;
            fastest.insert(fastest.partition_point(|&(time, _)| time <= run.time), (run.time, run.id));
            fastest.truncate(FASTEST_KEPT);
        }
    }

    fn records_changed(&self, game: &mut Game) {
        let in_use = game.states.get::<Shelf>().0.iter().filter(|loaded| Arc::strong_count(&loaded.playback) > 1);
        game.ask_on_map(WhichAreGone(in_use.map(|loaded| loaded.run).collect()), |game, gone| {
            for run in gone {
                game.notify("run_removed", |feature, game| feature.run_removed(game, run));
            }
        });
    }

    fn frame(&self, game: &mut Game) {
        if !game.level.frame.is_multiple_of(FRAMES_PER_SWEEP) {
            return;
        }
        let mut spare = 0;
        for index in (0..game.states.get::<Shelf>().0.len()).rev() {
            let shelf = &mut game.states.get_mut::<Shelf>().0;
            let Loaded { playback, is_stale, .. } = &shelf[index];
            if Arc::strong_count(playback) > 1 {
                continue;
            }
            let samples = playback.path.len() + playback.events.len();
            spare += samples;
            if *is_stale || spare > SPARE_SAMPLES || !playback.header.run.map.same_map(&game.level.name) {
                let unused = shelf.remove(index);
                super::discard(game, samples, unused.playback);
            }
        }
    }
}

/// Finds and loads the replay that a player means. `then` runs unless they have left or the map has changed.
pub fn fetch(game: &mut Game, slot: Slot, choice: Choice, then: impl FnOnce(&mut Game, Found) + 'static) {
    let (asker, serial) = (game.players[slot].id, game.level.serial);
    let then = move |game: &mut Game, found| {
        if game.players.find(asker).is_some() && game.level.serial == serial {
            then(game, found);
        }
    };
    let which = match choice {
        Choice::Rank(rank) => Which::Rank(rank),
        Choice::Own => Which::Player(game.players[slot].name),
        Choice::Player(spelling) => return fetch_spelled(game, asker, spelling, None, then),
        Choice::PlayerOrRank(spelling, rank) => return fetch_spelled(game, asker, spelling, Some(rank), then),
        Choice::Run(run) => return load_run(game, run, then),
        Choice::Now => {
            let runs = game.states.get::<Fastest>().0.iter().map(|&(_, run)| run).collect();
            return game.ask_for(asker, FirstThatCounts(runs), |game, _, run| match run {
                Some(run) => load_run(game, run, then),
                None => then(game, Err("Nobody has set a time since this map was loaded.".to_owned())),
            });
        }
        Choice::Global(rank) => {
            let which = rank.map_or(Which::Player(game.players[slot].name), Which::Rank);
            return download(game, asker, Download::Best(which), then);
        }
        Choice::GlobalRun(run) => return download(game, asker, Download::Run(run), then),
    };
    let request = FindEntry { map: game.level.name.clone(), which };
    game.ask_for(asker, request, |game, _, entry| load_entry(game, entry, then));
}

fn download(game: &mut Game, asker: PlayerId, wanted: Download, then: impl FnOnce(&mut Game, Found) + 'static) {
    let Some(GlobalSource(load)) = game.states.get() else {
        return then(game, Err("This server has no global replays.".to_owned()));
    };
    let adopt_then = |game: &mut Game, loaded: Result<Playback, String>| {
        let found = loaded.map(|playback| adopt(game, playback));
        then(game, found);
    };
    load(game, asker.into(), wanted, Box::new(adopt_then));
}

fn fetch_spelled(
    game: &mut Game,
    asker: PlayerId,
    spelling: Spelling,
    or_rank: Option<u32>,
    then: impl FnOnce(&mut Game, Found) + 'static,
) {
    let request = FindSpelledEntry { map: game.level.name.clone(), spelling, or_rank };
    game.ask_for(asker, request, |game, _, entry| load_entry(game, entry, then));
}

fn load_entry(game: &mut Game, entry: Result<Entry, String>, then: impl FnOnce(&mut Game, Found) + 'static) {
    match entry {
        Ok(entry) if entry.replay_bytes > 0 => load_run(game, entry.run, then),
        Ok(entry) => then(game, Err(format!("The {} of {} has no replay.", entry.time, entry.player.to_text()))),
        Err(missing) => then(game, Err(format!("{missing}."))),
    }
}

/// Loads a run's replay, at once if it is in memory. The map may have changed by the time of `then`.
pub fn load_run(game: &mut Game, run: RunId, then: impl FnOnce(&mut Game, Found) + 'static) {
    if let Some(playback) = find(game, run) {
        return then(game, Ok(playback));
    }
    let waiting = game.states.get_mut::<Loading>().0.entry(run).or_default();
    if waiting.len() >= MAX_WAITERS {
        return then(game, Err("That replay is still loading; try again in a moment.".to_owned()));
    }
    waiting.push(Box::new(then));
    if waiting.len() > 1 {
        return;
    }
    game.ask(LoadPlayback(run), move |game, loaded| {
        let found = match loaded {
            Ok(Some(playback)) => Ok(adopt(game, playback)),
            Ok(None) => Err("That run has no replay.".to_owned()),
            Err(error) => {
                log::warn!("run {run}: {error}");
                Err(format!("That run cannot be shown: {error}."))
            }
        };
        for then in game.states.get_mut::<Loading>().0.remove(&run).unwrap_or_default() {
            then(game, found.clone());
        }
    });
}

/// Takes in a replay that a worker has loaded from anywhere.
pub fn adopt(game: &mut Game, playback: Playback) -> Arc<Playback> {
    if let Some(known) = find(game, playback.header.run.id) {
        super::discard(game, playback.path.len(), playback);
        return known;
    }
    let (run, playback) = (playback.header.run.id, Arc::new(playback));
    game.states.get_mut::<Shelf>().0.push(Loaded { run, playback: Arc::clone(&playback), is_stale: false });
    playback
}

/// Has the next use of a run's replay load it again.
pub(super) fn outdate(game: &mut Game, run: RunId) {
    for loaded in &mut game.states.get_mut::<Shelf>().0 {
        loaded.is_stale |= loaded.run == run;
    }
}

/// Whose run it is and its time, with a warning if the map has changed since.
pub fn title(game: &Game, playback: &Playback) -> String {
    let run = &playback.header.run;
    let is_other_version = run.fingerprint.is_some_and(|fingerprint| fingerprint != game.level.map.fingerprint);
    let note = if is_other_version { " (on another version of this map)" } else { "" };
    format!("{}, {} seconds{note}", run.player.to_text(), run.time)
}

fn find(game: &Game, run: RunId) -> Option<Arc<Playback>> {
    let mut current = game.states.get::<Shelf>().0.iter().filter(|loaded| !loaded.is_stale);
    current.find(|loaded| loaded.run == run).map(|loaded| Arc::clone(&loaded.playback))
}
