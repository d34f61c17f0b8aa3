//! Making packages of the maps in a bundle.

use std::collections::{HashMap, HashSet};

use jump_mapfile::{Bundle, FileKind, LeftOut, Member, Msets, bsp_path, override_paths, skins_of, stand_ins};
use jump_runs::{Digest, MapName};

use super::packages::{self, Defaults, Draft, FileList, Package, Sender, Status};
use super::{art, assets};
use crate::db::{Database, Stored, Tx};
use crate::error::{Error, Result};

/// Real maps name a few hundred at most.
const MOST_NEEDS: usize = 2048;

/// Where a bundle comes from.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    pub sender: Sender,
    /// The default map settings of the game server whose folder it is.
    pub server_defaults: Option<Defaults>,
    /// Whether its overrides are all that its maps have. If not, they keep those of the library's that they do not bring.
    pub is_complete: bool,
    /// Whether its files stay where they are, so that their hashes are worth remembering.
    pub is_lasting: bool,
}

/// A map's package, and whether the library had it before.
#[derive(Debug, Clone)]
pub struct Taken {
    pub package: Package,
    pub is_new: bool,
}

/// One bundle on its way in.
pub struct Intake<'a> {
    database: &'a Database,
    bundle: &'a Bundle,
    origin: &'a Origin,
    defaults: Defaults,
    /// By the stamps of their members.
    stored: HashMap<Digest, Stored>,
    /// Those of them that were unpacked since the last write to the database.
    fresh: Vec<(Digest, Stored)>,
    /// The library's assets, as far as they were asked for.
    shared: HashMap<String, Option<Stored>>,
}

impl<'a> Intake<'a> {
    pub fn new(database: &'a Database, bundle: &'a Bundle, origin: &'a Origin) -> Result<Self> {
        database.files().clear_old_drafts();
        let defaults = origin.server_defaults.clone().map_or_else(|| database.read(packages::usual_defaults), Ok)?;
        Ok(Self {
            database,
            bundle,
            origin,
            defaults,
            stored: HashMap::new(),
            fresh: Vec::new(),
            shared: HashMap::new(),
        })
    }

    /// Stores a map with what it needs, as a package that waits for a moderator.
    pub fn take(&mut self, map: &MapName) -> Result<Taken> {
        let taken = self.gather(map).and_then(|draft| self.record(&draft));
        if taken.is_err() {
            self.end_batch(|_| Ok(()))?;
        }
        taken
    }

    /// The bundle's files that no map has taken, each with the reason.
    pub fn left_out(&self) -> Vec<LeftOut> {
        let others = self.bundle.files().filter(|(path, _)| FileKind::of(path) != Some(FileKind::Bsp));
        let placed = others.map(|(path, member)| (member, art::file(path).is_some()));
        let members = placed.chain(self.bundle.strays().map(|member| (member, false)));
        let unused =
            members.filter(|(member, _)| !self.stored.contains_key(&member.stamp())).map(|(member, is_art)| {
                let reason = if is_art { "comes with q2jump" } else { "is not used by any map here" };
                LeftOut { name: member.name().to_owned(), reason: reason.to_owned() }
            });
        self.bundle.left_out().iter().cloned().chain(unused).collect()
    }

    /// Puts one of the bundle's files in the store.
    pub(super) fn store(&mut self, member: &Member) -> Result<Stored> {
        let (stamp, store) = (member.stamp(), self.database.files());
        if let Some(&file) = self.stored.get(&stamp) {
            return Ok(file);
        }
        let recall =
            |tx: &mut Tx| tx.first("SELECT hash, size FROM hashed_files WHERE stamp = ?1", &[&stamp], packages::stored);
        let known = if self.origin.is_lasting { self.database.read(recall)?.flatten() } else { None };
        let file = match known.filter(|&file| store.has(file)) {
            Some(file) => file,
            None => {
                let file = store.put(|draft| self.bundle.unpack(member, draft))?;
                let file =
                    file.map_err(|error| Error::Invalid(format!("{} cannot be read: {error}", member.name())))?;
                self.fresh.push((stamp, file));
                file
            }
        };
        self.stored.insert(stamp, file);
        Ok(file)
    }

    /// Has `record` name the files that it wants of those just stored, and deletes the others.
    pub(super) fn end_batch<T>(&mut self, record: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let (fresh, store) = (std::mem::take(&mut self.fresh), self.database.files());
        let outcome = self.database.write(|tx| {
            let outcome = record(tx)?;
            packages::discard_unused(tx, store, fresh.iter().map(|&(_, file)| file))?;
            for (stamp, file) in fresh.iter().filter(|_| self.origin.is_lasting) {
                let sql = "INSERT INTO hashed_files VALUES (?1, ?2, ?3) ON CONFLICT (stamp) DO UPDATE SET hash = ?2";
                tx.execute(sql, &[stamp, &file.hash, &file.size])?;
            }
            Ok(outcome)
        });
        for (stamp, _) in fresh.iter().filter(|&&(_, file)| !store.has(file)) {
            self.stored.remove(stamp);
        }
        outcome
    }

    fn gather(&mut self, map: &MapName) -> Result<Draft> {
        let mut files = FileList::new();
        if !self.origin.is_complete {
            files = self.database.read(|tx| match packages::current(tx, map)? {
                Some(current) => current.file_list(tx),
                None => Ok(FileList::new()),
            })?;
            files.retain(|path, _| FileKind::of(path) == Some(FileKind::Override));
        }
        for path in override_paths(map).into_iter().chain([bsp_path(map)]) {
            match self.bundle.find(&path) {
                // An empty file is how a mapper takes an override away.
                Some(member) if member.size() == 0 && !self.origin.is_complete => {
                    files.remove(&path);
                }
                Some(member) => _ = files.insert(path, Some(self.store(member)?)),
                None => {}
            }
        }
        if !files.contains_key(&bsp_path(map)) {
            return Err(packages::unreadable(map, &jump_mapfile::BspError::Damaged));
        }
        let needs = packages::map_files(self.database.files(), &files).needs(map, &Msets::with_changes(&self.defaults));
        let mut needs = Vec::from_iter(needs.map_err(|error| packages::unreadable(map, &error))?);
        let mut seen = HashSet::new();
        while let Some(path) = needs.pop() {
            if seen.len() + needs.len() >= MOST_NEEDS {
                return Err(Error::Invalid(format!("{map} names more than {MOST_NEEDS} textures, sounds and models")));
            }
            if art::file(&path).is_none() && seen.insert(path.clone()) {
                needs.extend(self.add_asset(&mut files, path)?);
            }
        }
        Ok(Draft { map: map.clone(), files, defaults: self.defaults.clone() })
    }

    /// Returns what the asset needs in its turn.
    fn add_asset(&mut self, files: &mut FileList, path: String) -> Result<Vec<String>> {
        let (mut is_met, mut skins) = (false, Vec::new());
        for form in stand_ins(&path).into_iter().chain([path.clone()]) {
            let Some(file) = self.asset(&form)? else { continue };
            if form.ends_with(".md2") || form.ends_with(".sp2") {
                skins = skins_of(&self.database.files().read(file.hash)?);
            }
            is_met = true;
            files.insert(form, Some(file));
        }
        if !is_met {
            files.entry(path).or_default();
        }
        Ok(skins)
    }

    /// The bundle's file for a game path, or else the library's.
    fn asset(&mut self, path: &str) -> Result<Option<Stored>> {
        if FileKind::of(path) != Some(FileKind::Asset) {
            return Ok(None);
        }
        if let Some(member) = self.bundle.find(path) {
            return self.store(member).map(Some);
        }
        if let Some(&file) = self.shared.get(path) {
            return Ok(file);
        }
        let file = self.database.read(|tx| assets::find(tx, path))?;
        self.shared.insert(path.to_owned(), file);
        Ok(file)
    }

    fn record(&mut self, draft: &Draft) -> Result<Taken> {
        let (database, origin) = (self.database, self.origin);
        let known = |tx: &mut Tx| find_same(tx, draft, origin.server_defaults.is_some());
        if let Some(package) = database.read(known)?.filter(|_| self.fresh.is_empty()) {
            return Ok(Taken { package, is_new: false });
        }
        let findings = draft.examine(database.files())?;
        self.end_batch(|tx| match known(tx)? {
            Some(package) => Ok(Taken { package, is_new: false }),
            None => {
                let package = draft.insert(tx, database.files(), &findings, &origin.sender, Status::Waiting)?;
                Ok(Taken { package, is_new: true })
            }
        })
    }
}

/// A package to which the draft would add nothing. The current one comes first.
fn find_same(tx: &mut Tx, draft: &Draft, compare_defaults: bool) -> Result<Option<Package>> {
    let core = draft.core();
    let mut alike = packages::of_map(tx, &draft.map)?;
    alike.retain(|package| package.core == core && (!compare_defaults || package.defaults == draft.defaults));
    alike.sort_by_key(|package| package.status != Status::Current);
    for package in alike {
        let files: HashMap<_, _> =
            package.files(tx)?.into_iter().map(|file| (file.path, [file.own, file.shared])).collect();
        let has = |(path, file): (&String, &Option<Stored>)| {
            file.is_none() || files.get(path).is_some_and(|had| had.contains(file))
        };
        if draft.files.iter().all(has) {
            return Ok(Some(package));
        }
    }
    Ok(None)
}
