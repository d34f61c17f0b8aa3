//! An index of the maps and override files that a server has.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use jump_runs::MapName;
use md4::{Digest, Md4};

use crate::archive::{self, Location};
use crate::bsp::{Bsp, BspError};
use crate::warning::FileWarnings;
use crate::{Reading, Settings, Source, Warning, override_paths, text};

/// Where each map and override file is. Names match in any letter case, as they do on Windows.
#[derive(Debug)]
pub struct MapFiles {
    maps: BTreeMap<String, Location>,
    /// By lower-case path from the jump folder, such as `ent/lane.cfg`.
    overrides: BTreeMap<String, PathBuf>,
    warnings: Vec<Warning>,
}

impl MapFiles {
    /// Lists the overrides of `jump_dir`, and the maps of `search_dirs`, the first of which wins.
    ///
    /// The search folders are game folders in the engine's order, such as `jump` and then `baseq2`. `jump_dir` is
    /// searched last if it is not among them.
    pub fn scan(jump_dir: &Path, search_dirs: &[PathBuf]) -> Self {
        let mut files = Self { maps: BTreeMap::new(), overrides: BTreeMap::new(), warnings: Vec::new() };
        for folder in ["ent", "mapsent"] {
            let entries = list(&find_ignoring_case(jump_dir, folder));
            files.overrides.extend(entries.into_iter().map(|(name, path)| (format!("{folder}/{name}"), path)));
        }
        files.overrides.insert(Settings::FILE.to_owned(), find_ignoring_case(jump_dir, Settings::FILE));
        if !search_dirs.iter().any(|dir| dir == jump_dir) {
            files.add_game_folder(jump_dir, &|_| true);
        }
        for dir in search_dirs.iter().rev() {
            files.add_game_folder(dir, &|_| true);
        }
        files
    }

    /// The maps of these folders alone, less those in the archives that `is_open` refuses.
    pub(crate) fn scan_only(search_dirs: &[PathBuf], is_open: impl Fn(&Path) -> bool) -> Self {
        let mut files = Self::of_files([]);
        search_dirs.iter().rev().for_each(|dir| files.add_game_folder(dir, &is_open));
        files
    }

    /// One map whose files lie anywhere, each given with its game path.
    pub fn of_files(files: impl IntoIterator<Item = (String, PathBuf)>) -> Self {
        let (mut maps, mut overrides) = (BTreeMap::new(), BTreeMap::new());
        for (game_path, path) in files {
            match game_path.strip_prefix("maps/").and_then(|name| name.strip_suffix(".bsp")) {
                Some(map) => drop(maps.insert(map.to_owned(), Location::Loose(path))),
                None => drop(overrides.insert(game_path, path)),
            }
        }
        Self { maps, overrides, warnings: Vec::new() }
    }

    /// Adds the `.bsp` files that lie directly in `folder`, in place of any of the same names.
    pub fn add_maps_folder(&mut self, folder: &Path) {
        for (name, path) in list(folder) {
            if let Some(map) = name.strip_suffix(".bsp") {
                self.maps.insert(map.to_owned(), Location::Loose(path));
            }
        }
    }

    /// The name of every map found, in lower case and in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.maps.keys().map(String::as_str)
    }

    /// Whether the map was found.
    pub fn contains(&self, map: &MapName) -> bool {
        self.maps.contains_key(&map.key())
    }

    /// The archives that could not be read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The files that make up a map, by their paths in a jump folder in which it is called `name` and has `reading`.
    pub fn copy_as(&self, map: &MapName, name: &str, reading: Reading) -> Result<Vec<(String, Vec<u8>)>, BspError> {
        let location = self.maps.get(&map.key()).ok_or(BspError::NotFound)?;
        let mut files =
            vec![(format!("maps/{name}.bsp"), location.read()?), (Reading::file(name), reading.word().into())];
        for (folder, extension) in [("ent", "cfg"), ("ent", "add"), ("ent", "rem"), ("mapsent", "ent")] {
            if let Some(path) = self.overrides.get(&format!("{folder}/{}.{extension}", map.key())) {
                files.push((format!("{folder}/{name}.{extension}"), fs::read(path)?));
            }
        }
        // Yamagi itself takes a map's entities from `<map>.ent`, and 8.70 first from `<map>@<checksum>.ent`.
        if let Location::Loose(path) = location
            && let (Some(folder), Some(stem)) = (path.parent(), path.file_stem().and_then(|stem| stem.to_str()))
        {
            for entry in fs::read_dir(folder)?.flatten() {
                if let Some(ending) = entry.file_name().to_string_lossy().strip_prefix(stem)
                    && (ending == ".ent" || ending.starts_with('@') && ending.ends_with(".ent"))
                {
                    files.push((format!("maps/{name}{ending}"), fs::read(entry.path())?));
                }
            }
        }
        Ok(files)
    }

    /// Whether some engines would take the map's entities from a file beside its BSP.
    pub fn has_engine_override(&self, map: &MapName) -> bool {
        matches!(self.location(map), Some(Location::Loose(path)) if path.with_extension("ent").exists())
    }

    /// The checksum by which clients tell whether they have the same file, as the engine's `Com_BlockChecksum`.
    pub fn checksum(&self, map: &MapName) -> Result<i32, BspError> {
        let hash = Md4::digest(self.bytes(map)?);
        Ok(hash.as_chunks().0.iter().fold(0, |sum, &word| sum ^ i32::from_le_bytes(word)))
    }

    /// The hash by which the map library knows the BSP's file.
    pub fn hash(&self, map: &MapName) -> Result<jump_runs::Digest, BspError> {
        Ok(jump_runs::Digest::of(&self.bytes(map)?))
    }

    /// By game path, the overrides that make the BSP into the map that a server plays. If the engine gave the server
    /// other entities than the BSP's, those count as a replacement.
    pub fn overrides_as_played(
        &self,
        map: &MapName,
        engine_text: &[u8],
    ) -> Result<BTreeMap<String, Vec<u8>>, BspError> {
        let mut found = BTreeMap::new();
        if self.entity_text(map)?.trim_ascii() != engine_text.trim_ascii() {
            found.insert(Source::Replacement.file(map).to_ascii_lowercase(), engine_text.to_vec());
        }
        for path in override_paths(map) {
            if let Some(file) = self.overrides.get(&path) {
                found.insert(path, fs::read(file)?);
            }
        }
        Ok(found)
    }

    pub(crate) fn bytes(&self, map: &MapName) -> Result<Vec<u8>, BspError> {
        Ok(self.location(map).ok_or(BspError::NotFound)?.read()?)
    }

    pub(crate) fn location(&self, map: &MapName) -> Option<&Location> {
        self.maps.get(&map.key())
    }

    pub(crate) fn open_bsp(&self, map: &MapName) -> Result<Bsp, BspError> {
        self.location(map).ok_or(BspError::NotFound)?.open()
    }

    /// Reads an override file with `read`, if it is there.
    pub(crate) fn read_override<T>(
        &self,
        file: &str,
        warnings: &mut Vec<Warning>,
        read: impl FnOnce(&str, &mut FileWarnings) -> T,
    ) -> Option<T> {
        let path = self.overrides.get(&file.to_ascii_lowercase())?;
        let mut warnings = FileWarnings::new(file, warnings);
        match fs::read(path) {
            Ok(bytes) => Some(read(&text::from_saved_file(&bytes), &mut warnings)),
            Err(error) => {
                warnings.whole_file(format!("cannot be read, so the map plays without it: {error}"));
                None
            }
        }
    }

    /// An override file as a C program sees it, with its marks and line ends.
    pub(crate) fn raw_text(&self, file: &str) -> Option<String> {
        Some(jump_runs::text::from_bytes(&fs::read(self.overrides.get(&file.to_ascii_lowercase())?).ok()?))
    }

    /// Within a game folder, archives win over loose files.
    fn add_game_folder(&mut self, dir: &Path, is_open: &dyn Fn(&Path) -> bool) {
        self.add_maps_folder(&find_ignoring_case(dir, "maps"));
        for (name, path) in archive::in_load_order(dir).into_iter().filter(|(_, path)| is_open(path)) {
            match archive::maps_in(&path) {
                Ok(maps) => self.maps.extend(maps),
                Err(error) => FileWarnings::new(&name, &mut self.warnings)
                    .whole_file(format!("is not a readable archive, so its maps are not found: {error}")),
            }
        }
    }
}

/// The entry of `folder` that is `name` in any letter case, or else the path that it would have.
pub fn find_ignoring_case(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    list(folder).into_iter().rfind(|(entry, _)| entry.eq_ignore_ascii_case(name)).map_or(exact, |(_, path)| path)
}

/// Lower-case names with their paths. Of names that differ only in case, the lower-case one comes last.
pub(crate) fn list(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    names.into_iter().map(|name| (name.to_ascii_lowercase(), folder.join(name))).collect()
}
