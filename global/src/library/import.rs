//! An operator's own BSPs, archives and folders, taken in and published in one go.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use jump_mapfile::find_ignoring_case;
use jump_mapfile::{Bundle, BundleError, BundleLimits, FileKind, LeftOut, MapFiles, MapList, Settings, Verdict};
use jump_runs::MapName;
use jump_runs::api::{MapNote, MapState};

use super::intake::{Intake, Origin, Taken};
use super::packages::{self, Package, Sender, Status};
use super::publishing::{self, Choices, ConflictChoice};
use super::{art, assets};
use crate::db::{Database, Stored, Tx};
use crate::error::{Error, Result};
use crate::records::{listing, maps};

const ASSETS_AT_ONCE: usize = 256;
/// More new maps than this are a community moving in, and no news.
const MOST_ANNOUNCED: usize = 10;

/// What came of an import.
#[derive(Debug, Default)]
pub struct Imported {
    pub maps: Vec<ImportedMap>,
    /// Each is a sentence about a bundle or a map that was not taken.
    pub refusals: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// How many assets the library gained apart from any map.
    pub assets: usize,
}

/// What came of one map.
#[derive(Debug)]
pub struct ImportedMap {
    pub package: Package,
    pub fate: Fate,
    pub state: MapState,
    pub lacks: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    Added,
    Updated,
    /// The library has it as it is, or had.
    Known,
    /// For a moderator, with the reason.
    Waits(String),
}

/// How an import is done.
#[derive(Debug, Clone, Default)]
pub struct Import {
    pub sender: Sender,
    pub choices: Choices,
    /// For every map. Without it, a map that the service knows keeps its state, a jump folder's maps are listed as its
    /// map lists say, and others go into test.
    pub state: Option<MapState>,
    /// More map lists, which a jump folder's ports read in place of their own.
    pub lists: Vec<PathBuf>,
}

/// A bundle, and what its place on the disk says about it.
struct Source {
    bundle: Bundle,
    /// Set if it is a jump folder.
    folder: Option<PathBuf>,
    /// The one map of that folder that was asked for.
    only: Option<String>,
}

impl Import {
    /// Only a fault of the service's own ends it early. What it has done by then stays done.
    pub fn run(&self, database: &Database, paths: &[PathBuf], progress: &ProgressBar) -> Result<Imported> {
        let mut imported = Imported::default();
        let mut paths: Vec<PathBuf> = paths.iter().rev().cloned().collect();
        progress.set_length(paths.len() as u64);
        while let Some(path) = paths.pop() {
            match open(&path) {
                Ok((source, archives)) => {
                    progress.inc_length(archives.len() as u64);
                    if source.bundle.files().next().is_none() && archives.is_empty() {
                        imported.refusals.push(format!("{} holds no map, texture, sound or model", path.display()));
                    }
                    paths.extend(archives.into_iter().rev());
                    self.take(database, &source, progress, &mut imported)?;
                }
                Err(error) => imported.refusals.push(format!("{} {error}", path.display())),
            }
            progress.inc(1);
        }
        let news: Vec<_> = imported.maps.iter().filter(|map| matches!(map.fate, Fate::Added | Fate::Updated)).collect();
        if (1..=MOST_ANNOUNCED).contains(&news.len()) {
            let announce =
                |tx: &mut Tx, map: &ImportedMap| publishing::announce(tx, &map.package.map, map.fate == Fate::Updated);
            database.write(|tx| news.iter().try_for_each(|map| announce(tx, map)))?;
        }
        Ok(imported)
    }

    fn take(
        &self,
        database: &Database,
        source: &Source,
        progress: &ProgressBar,
        imported: &mut Imported,
    ) -> Result<()> {
        let Source { bundle, folder, only } = source;
        let configured = folder.as_deref().filter(|folder| find_ignoring_case(folder, Settings::FILE).exists());
        let origin = Origin {
            sender: self.sender.clone(),
            server_defaults: configured.map(|folder| Settings::load(folder).0.default_msets.changes_to_play()),
            is_complete: folder.is_some(),
            is_lasting: true,
        };
        let mut intake = Intake::new(database, bundle, &origin)?;
        let maps: Vec<_> = bundle.maps().filter(|map| only.as_ref().is_none_or(|only| *only == map.key())).collect();
        progress.inc_length(maps.len() as u64);
        if only.is_none() && (folder.is_some() || maps.is_empty()) {
            self.share_assets(database, bundle, &mut intake, progress, imported)?;
        }
        if let Some(only) = only.as_ref().filter(|_| maps.is_empty()) {
            let left_out =
                bundle.left_out().iter().find(|file| file.name.eq_ignore_ascii_case(&format!("maps/{only}.bsp")));
            imported.refusals.extend(left_out.map(|file| format!("{} {}", file.name, file.reason)));
        }
        let lists = folder.as_deref().filter(|_| only.is_none()).map(|folder| listed_in(folder, &self.lists));
        for map in maps {
            progress.set_message(map.to_string());
            match intake.take(map) {
                Ok(taken) => {
                    let usual = usual_state(&taken.package, lists.as_ref());
                    imported.maps.push(self.publish(database, taken, usual)?);
                }
                Err(error @ Error::Storage(_)) => return Err(error),
                Err(error) => imported.refusals.push(error.to_string()),
            }
            progress.inc(1);
        }
        imported.left_out.extend(intake.left_out().into_iter().filter(|_| only.is_none()));
        Ok(())
    }

    /// Clients also ask for a community's own sounds, pictures and models, which no map names.
    fn share_assets(
        &self,
        database: &Database,
        bundle: &Bundle,
        intake: &mut Intake,
        progress: &ProgressBar,
        imported: &mut Imported,
    ) -> Result<()> {
        let all: Vec<_> = bundle.files().filter(|(path, _)| FileKind::of(path) == Some(FileKind::Asset)).collect();
        progress.inc_length(all.len() as u64);
        progress.set_message("textures, sounds and models");
        for batch in all.chunks(ASSETS_AT_ONCE) {
            let mut files: Vec<(&str, Stored)> = Vec::new();
            for &(path, member) in batch {
                match intake.store(member) {
                    Ok(file) => files.push((path, file)),
                    Err(error @ Error::Storage(_)) => return Err(error),
                    Err(error) => imported.refusals.push(error.to_string()),
                }
            }
            intake.end_batch(|tx| {
                for (path, file) in files {
                    match assets::find(tx, path)? {
                        Some(known) if known == file => {}
                        None if art::file(path).is_some_and(|own| jump_runs::Digest::of(own) == file.hash) => {}
                        Some(_) if self.choices.conflicts == Some(ConflictChoice::Keep) => {}
                        Some(_) if self.choices.conflicts.is_none() => {
                            let reason = "is not the library's file of that name, which stays: see --conflicts".into();
                            imported.left_out.push(LeftOut { name: path.to_owned(), reason });
                        }
                        _ if !database.files().has(file) => {}
                        _ => {
                            assets::set(tx, path, file)?;
                            imported.assets += 1;
                        }
                    }
                }
                Ok(())
            })?;
            progress.inc(batch.len() as u64);
        }
        Ok(())
    }

    fn publish(&self, database: &Database, Taken { package, .. }: Taken, usual: MapState) -> Result<ImportedMap> {
        let state_of = |tx: &mut Tx| Ok(maps::require(tx, &package.map)?.state);
        let publish = |tx: &mut Tx| {
            let mut latest = packages::require(tx, package.id)?;
            let is_update = publishing::publish(tx, &mut latest, self.choices)?;
            if self.state.is_none() && state_of(tx)? == MapState::Unlisted {
                place(tx, &package.map, usual)?;
            }
            Ok(if is_update { Fate::Updated } else { Fate::Added })
        };
        let fate = match (package.status == Status::Waiting).then(|| database.write(publish)) {
            None => Fate::Known,
            Some(Err(Error::Conflict(reason))) => Fate::Waits(reason),
            Some(fate) => fate?,
        };
        let mut state = database.read(state_of)?;
        if let Some(chosen) = self.state.filter(|&chosen| chosen != state && !matches!(fate, Fate::Waits(_))) {
            database.write(|tx| {
                maps::require(tx, &package.map).and_then(|mut map| listing::choose(tx, &mut map, chosen))
            })?;
            state = chosen;
        }
        let files = database.read(|tx| package.file_list(tx))?;
        let lacks = files.into_iter().filter(|(_, file)| file.is_none()).map(|(path, _)| path).collect();
        Ok(ImportedMap { package, fate, state, lacks })
    }
}

/// Also returns the archives in a folder, which are sources of their own.
fn open(path: &Path) -> std::result::Result<(Source, Vec<PathBuf>), BundleError> {
    let path = std::path::absolute(path)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let game_folder = |folder: &Path, only| {
        Ok((Source { bundle: Bundle::of_game_folder(folder)?, folder: Some(folder.to_owned()), only }, Vec::new()))
    };
    if path.metadata()?.is_dir() {
        let has_pak = path.read_dir()?.flatten().any(|entry| entry.file_name().eq_ignore_ascii_case("pak0.pak"));
        if find_ignoring_case(&path, "maps").is_dir() || has_pak {
            return game_folder(&path, None);
        }
        if let Some(folder) = jump_folder_above(&path) {
            return game_folder(folder, None);
        }
        let (bundle, archives) = Bundle::of_folder(&path)?;
        return Ok((Source { bundle, folder: None, only: None }, archives));
    }
    let map = name.to_ascii_lowercase().strip_suffix(".bsp").map(str::to_owned);
    match path.parent().and_then(jump_folder_above).filter(|_| map.is_some()) {
        Some(folder) => game_folder(folder, map),
        None => {
            let bundle = Bundle::of_file(&path, &name, BundleLimits::OPERATOR)?;
            Ok((Source { bundle, folder: None, only: None }, Vec::new()))
        }
    }
}

/// The folder around one named `maps`, if it has anything else for those maps.
fn jump_folder_above(maps: &Path) -> Option<&Path> {
    let above = maps.parent().filter(|_| maps.file_name().is_some_and(|name| name.eq_ignore_ascii_case("maps")))?;
    let mut signs = FileKind::folders().filter(|&name| name != "maps").chain([Settings::FILE]);
    signs.any(|name| find_ignoring_case(above, name).exists()).then_some(above)
}

/// The keys of the maps in a jump folder's map lists. It is empty if there is no list.
fn listed_in(folder: &Path, others: &[PathBuf]) -> HashSet<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let ports = entries.filter(|entry| entry.file_name().to_string_lossy().parse::<u16>().is_ok());
    let files = MapFiles::scan(folder, &[]);
    let read = |list: PathBuf| MapList::load(list.parent()?, list.file_name()?.to_str()?, &files, &mut Vec::new());
    let own = ports.map(|port| port.path()).chain([folder.to_owned()]).map(|folder| folder.join(MapList::FILE));
    let lists = own.chain(others.iter().cloned()).filter_map(read);
    lists.flat_map(|list| list.0).map(|map| map.key()).collect()
}

fn usual_state(package: &Package, lists: Option<&HashSet<String>>) -> MapState {
    let can_be_finished = package.check.verdict > Verdict::NoFinish;
    match lists {
        None => MapState::Test,
        Some(lists) if lists.contains(&package.map.key()) || lists.is_empty() && can_be_finished => MapState::Listed,
        Some(_) => MapState::Unlisted,
    }
}

/// As nobody has chosen the state, a server that lists the map may still change it.
fn place(tx: &mut Tx, map: &MapName, state: MapState) -> Result<()> {
    match state {
        MapState::Listed => maps::require(tx, map).and_then(|mut map| listing::choose(tx, &mut map, state)),
        MapState::Test => listing::hear(tx, &MapNote { map: map.clone(), listed: false, imported_on: None }),
        MapState::Retired | MapState::Unlisted => Ok(()),
    }
}
