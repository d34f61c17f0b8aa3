//! Reading the map that a run was set on.

use jump_mapfile::{Contents, MapFiles, Msets, bsp_path, tidy_path};
use jump_runs::{Digest, Fingerprint, MapName};

use super::art;
use super::packages::{self, FileList, Package};
use crate::db::{FileStore, Tx};
use crate::error::Result;

/// A map's files, ready to be read.
pub struct OpenMap {
    /// Differs when any of its files does.
    pub id: Digest,
    pub map: MapName,
    /// The server's default settings that go with it.
    pub defaults: Msets,
    pub(super) files: FileList,
    store: FileStore,
}

/// The version of a map with this fingerprint, or else one with the same geometry. Without a fingerprint, as for an
/// imported run, it is the current one. The built-in course is always there.
pub fn open(tx: &mut Tx, store: &FileStore, map: &MapName, version: Option<&Fingerprint>) -> Result<Option<OpenMap>> {
    let package = match version.filter(|version| version.is_resolved()) {
        None => packages::current(tx, map)?,
        Some(version) => packages::of_version(tx, map, version)?.or({
            let mut public = packages::of_map(tx, map)?.into_iter().filter(|package| package.status.is_public());
            public.rfind(|package| package.fingerprint.bsp == version.bsp)
        }),
    };
    if let Some(package) = package {
        return OpenMap::of(tx, store, &package).map(Some);
    }
    Ok(built_in(store, map)?.map(|files| OpenMap::new(store, map, files, Msets::default())))
}

/// The files of the built-in course, if that is the map.
pub(super) fn built_in(store: &FileStore, map: &MapName) -> Result<Option<FileList>> {
    let bsp = art::course(map).map(|bsp| store.put_bytes(bsp)).transpose()?;
    Ok(bsp.map(|bsp| FileList::from([(bsp_path(map), Some(bsp))])))
}

impl OpenMap {
    pub(super) fn of(tx: &mut Tx, store: &FileStore, package: &Package) -> Result<Self> {
        Ok(Self::new(store, &package.map, package.file_list(tx)?, Msets::with_changes(&package.defaults)))
    }

    /// The bytes of its BSP.
    pub fn bsp(&self) -> Result<Vec<u8>> {
        self.file(&bsp_path(&self.map)).ok_or_else(|| self.store.failure(format!("{}.bsp is not in it", self.map)))
    }

    /// Its BSP and overrides, as the game reads them.
    pub fn map_files(&self) -> MapFiles {
        packages::map_files(&self.store, &self.files)
    }

    /// Its entities and settings, with the overrides applied.
    pub fn contents(&self) -> Result<Contents> {
        let files = self.map_files();
        let text = files.entity_text(&self.map).map_err(|error| self.store.failure(error))?;
        Ok(files.contents(&self.map, &text, &self.defaults))
    }

    /// One of its files or of the mod's own, such as `textures/city/wall.wal`, in any letter case.
    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        let path = tidy_path(path);
        match self.files.get(&path).copied().flatten() {
            Some(file) => self.store.read(file.hash).inspect_err(|error| log::error!("{error}")).ok(),
            None => art::file(&path).map(Vec::from),
        }
    }

    fn new(store: &FileStore, map: &MapName, files: FileList, defaults: Msets) -> Self {
        let named = format!("{} {:?}", packages::digest(map, files.iter()), defaults.changes_to_play());
        Self { id: Digest::of(named.as_bytes()), map: map.clone(), defaults, files, store: store.clone() }
    }
}
