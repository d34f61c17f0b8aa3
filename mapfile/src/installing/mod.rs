//! Putting the map library's packages into a jump folder that several servers may be using.
//!
//! Files gather in `library/incoming/<map>/`, and move into place only when all are there. The BSP leaves first and
//! comes last, so at any moment a map is whole or absent. What a killed process leaves there, the next one finishes.

mod holding;
mod moving;
mod unpacking;

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub use holding::Hold;
use jump_runs::api::{LibraryFile, MapPackage};
use jump_runs::{Digest, MapName};
use moving::hash_of;

use crate::files::find_ignoring_case;
use crate::{FileKind, MapFiles, bsp_path, is_retail, override_paths, write_atomically};

const PLAN: &str = "package.json";
const OWN: &str = "own";

/// A jump folder, as a place for the library's maps.
#[derive(Clone, Debug)]
pub struct Installer {
    jump_dir: PathBuf,
}

/// What was last done about a map, from `library/installed/<map>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// The library's stamp at that time.
    pub stamp: Digest,
    /// Whether it was left alone, since the operator has another BSP of that name.
    pub is_own: bool,
}

/// The right to install one map, which one process has at a time.
pub struct Installation<'a> {
    installer: &'a Installer,
    map: MapName,
    /// Locked.
    receipt: File,
}

/// Where an installation stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstallStep {
    /// These must be fetched, each to its place. Then ask again.
    Needs(Vec<(LibraryFile, PathBuf)>),
    /// All is fetched, but a server is playing the map.
    InPlay,
    Done {
        has_changed: bool,
    },
    /// The operator has another BSP of that name.
    LeftAlone,
}

impl Installer {
    pub fn new(jump_dir: &Path) -> Self {
        Self { jump_dir: jump_dir.to_owned() }
    }

    /// Where it keeps its own files.
    pub fn folder(&self) -> PathBuf {
        self.jump_dir.join("library")
    }

    /// `None` if the library has never had anything to do with the map here.
    pub fn receipt(&self, map: &MapName) -> Option<Receipt> {
        Receipt::parse(&fs::read_to_string(self.receipt_path(map)).ok()?)
    }

    /// `None` while another process is installing the map.
    pub fn begin(&self, map: &MapName) -> io::Result<Option<Installation<'_>>> {
        fs::create_dir_all(self.folder().join("installed"))?;
        let receipt =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(self.receipt_path(map))?;
        match receipt.try_lock() {
            Ok(()) => Ok(Some(Installation { installer: self, map: map.clone(), receipt })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Completes the installations that have all their files. This needs no service.
    pub fn finish_pending(&self, game_dirs: &[PathBuf]) -> Vec<(MapName, io::Result<InstallStep>)> {
        let folders = self.folder().join("incoming").read_dir().into_iter().flatten().flatten();
        let maps = folders.filter_map(|folder| folder.file_name().to_str()?.parse::<MapName>().ok());
        let finish = |map: MapName| {
            let mut installation = self.begin(&map).ok()??;
            let package = installation.pending()?;
            Some((map, installation.advance(&package, &MapFiles::scan(&self.jump_dir, game_dirs))))
        };
        maps.filter_map(finish).collect()
    }

    /// Where a file goes when another takes its place.
    fn kept(&self, path: &str, hash: Digest) -> PathBuf {
        self.folder().join("replaced").join(format!("{path}.{}", hash.short()))
    }

    fn receipt_path(&self, map: &MapName) -> PathBuf {
        self.folder().join("installed").join(map.key())
    }

    /// Servers find a map's own files in any letter case. Clients ask for assets in lower case.
    fn place_of(&self, path: &str) -> PathBuf {
        match path.split_once('/').filter(|_| FileKind::of(path) != Some(FileKind::Asset)) {
            Some((folder, name)) => find_ignoring_case(&find_ignoring_case(&self.jump_dir, folder), name),
            None => self.jump_dir.join(path),
        }
    }
}

impl Receipt {
    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        Some(Self { stamp: words.next()?.parse().ok()?, is_own: words.next() == Some(OWN) })
    }
}

impl Installation<'_> {
    /// The package that an earlier attempt was at.
    pub fn pending(&self) -> Option<MapPackage> {
        serde_json::from_slice(&fs::read(self.incoming().join(PLAN)).ok()?).ok()
    }

    /// Whether the map is here, and has been brought up to this stamp.
    pub fn is_at(&mut self, stamp: Digest, files: &MapFiles) -> bool {
        let mut text = String::new();
        _ = self.receipt.rewind().and_then(|()| self.receipt.read_to_string(&mut text));
        let is_here = self.bsp_place().exists() || files.open_bsp(&self.map).is_ok();
        is_here && Receipt::parse(&text).is_some_and(|receipt| receipt.stamp == stamp) && !self.incoming().exists()
    }

    /// Takes the installation as far as the files at hand allow. `files` are the server's maps.
    pub fn advance(&mut self, package: &MapPackage, files: &MapFiles) -> io::Result<InstallStep> {
        let bsp = self.checked_bsp(package)?;
        let loose = hash_of(&self.bsp_place())?;
        let played = files.hash(&self.map).ok().or(loose);
        // Only a loose file can be replaced, since an archive's would win over the new one.
        let can_replace = |played| played == bsp.hash || package.earlier.contains(&played) && loose == Some(played);
        if !played.is_none_or(can_replace) {
            return self.conclude(package, OWN).map(|()| InstallStep::LeftAlone);
        }
        let (assets, mut core) = (self.asset_changes(package)?, self.override_changes(package)?);
        core.extend((played != Some(bsp.hash)).then(|| (bsp.path.clone(), Some(bsp))));
        let new_files = || assets.iter().chain(&core).filter_map(|(_, file)| *file);
        let has_changed = !assets.is_empty() || !core.is_empty();
        if has_changed && self.pending().as_ref() != Some(package) {
            let plan = serde_json::to_vec(package)?;
            write_atomically(&self.incoming().join(PLAN), &plan).map_err(io::Error::other)?;
        }
        let mut needs: Vec<_> = new_files().map(|file| (file.clone(), self.staged(file.hash))).collect();
        needs.retain(|(_, place)| !place.exists());
        needs.sort_by_key(|(file, _)| file.hash);
        needs.dedup_by_key(|(file, _)| file.hash);
        if !needs.is_empty() {
            return Ok(InstallStep::Needs(needs));
        }
        let Some(_nobody_plays) = holding::exclude(files, &self.map, &self.bsp_place(), !core.is_empty())? else {
            return Ok(InstallStep::InPlay);
        };
        // One file changes in one step. For more, the map is taken away meanwhile.
        let is_set_aside = core.len() > 1 && loose.is_some() && loose == played;
        if is_set_aside && loose == Some(bsp.hash) {
            moving::duplicate(&self.bsp_place(), &self.staged(bsp.hash))?;
            core.push((bsp.path.clone(), Some(bsp)));
        }
        let set_aside = is_set_aside.then(|| (bsp.path.clone(), None));
        self.apply(&[assets, Vec::from_iter(set_aside), core].concat(), bsp)?;
        self.conclude(package, "").map(|()| InstallStep::Done { has_changed })
    }

    /// The service is not trusted with paths: a package holds assets and this map's own files, and nothing else.
    fn checked_bsp<'p>(&self, package: &'p MapPackage) -> io::Result<&'p LibraryFile> {
        let (bsp, overrides) = (bsp_path(&self.map), override_paths(&self.map));
        let is_allowed = |file: &LibraryFile| {
            let is_ours = |kind| kind == FileKind::Asset || file.path == bsp || overrides.contains(&file.path);
            FileKind::of(&file.path).is_some_and(|kind| is_ours(kind) && file.size <= kind.largest())
                && !is_retail(&file.path)
        };
        if let Some(file) = package.files.iter().find(|file| !is_allowed(file)) {
            return Err(io::Error::other(format!("its package has {:.80?}, which no map may bring", file.path)));
        }
        package.files.iter().find(|file| file.path == bsp).ok_or_else(|| io::Error::other("its package has no BSP"))
    }

    /// An operator's own texture or sound stays.
    fn asset_changes<'p>(&self, package: &'p MapPackage) -> io::Result<Vec<Change<'p>>> {
        let mut changes = Vec::new();
        for file in package.files.iter().filter(|file| FileKind::of(&file.path) == Some(FileKind::Asset)) {
            let old = hash_of(&self.installer.place_of(&file.path))?;
            if old.is_none_or(|old| old != file.hash && package.earlier.contains(&old)) {
                changes.push((file.path.clone(), Some(file)));
            }
        }
        Ok(changes)
    }

    fn override_changes<'p>(&self, package: &'p MapPackage) -> io::Result<Vec<Change<'p>>> {
        let mut changes = Vec::new();
        for path in override_paths(&self.map) {
            let new = package.files.iter().find(|file| file.path == path);
            if hash_of(&self.installer.place_of(&path))? != new.map(|file| file.hash) {
                changes.push((path, new));
            }
        }
        Ok(changes)
    }

    fn apply(&self, changes: &[Change], bsp: &LibraryFile) -> io::Result<()> {
        for (index, (path, new)) in changes.iter().enumerate() {
            let place = self.installer.place_of(path);
            if let Some(old) = hash_of(&place)?.filter(|&old| old != bsp.hash) {
                moving::duplicate(&place, &self.installer.kept(path, old))?;
            }
            let Some(new) = new else {
                fs::remove_file(&place)?;
                continue;
            };
            let mut source = self.staged(new.hash);
            if changes[index + 1..].iter().any(|(_, later)| later.is_some_and(|later| later.hash == new.hash)) {
                let twin = self.incoming().join("twin");
                write_atomically(&twin, &fs::read(&source)?).map_err(io::Error::other)?;
                source = twin;
            }
            moving::put(&source, &place)?;
        }
        Ok(())
    }

    fn conclude(&mut self, package: &MapPackage, remark: &str) -> io::Result<()> {
        self.receipt.set_len(0)?;
        self.receipt.rewind()?;
        writeln!(self.receipt, "{} {remark}", package.stamp.unwrap_or(package.id))?;
        match fs::remove_dir_all(self.incoming()) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    fn bsp_place(&self) -> PathBuf {
        self.installer.place_of(&bsp_path(&self.map))
    }

    fn incoming(&self) -> PathBuf {
        self.installer.folder().join("incoming").join(self.map.key())
    }

    fn staged(&self, hash: Digest) -> PathBuf {
        self.incoming().join(hash.to_string())
    }
}

/// A game path, and what is to be there.
type Change<'p> = (String, Option<&'p LibraryFile>);
