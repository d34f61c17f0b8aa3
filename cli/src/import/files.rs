//! The part of an import that is files: the map list and the settings.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use jump_mapfile::MapFiles;
use jump_runs::Digest;
use jump_runs::classic::{self, ListedMap, MapListFile};
use jump_sql::import::{Importer, Ledger, Notes, Outcome, Place, Subject};
use tempfile::TempPath;

use super::classic::each_row;
use super::folder::{File, Folder};
use super::source::Source;

pub const MAP_LIST: &str = "maplist.ini";
const SETTINGS: &str = "jump_mod.cfg";
/// Folders of per-map settings, and the kinds of file in each.
const OVERRIDES: [(&str, &[&str]); 2] = [("ent", &["cfg", "add", "rem"]), ("mapsent", &["ent"])];

/// Files written under temporary names, which vanish unless they are put in place.
pub struct Files {
    port_dir: PathBuf,
    dry_run: bool,
    staged: Vec<(TempPath, PathBuf)>,
    notes: Notes,
}

impl Files {
    pub fn new(port_dir: &Path, dry_run: bool) -> Self {
        Self { port_dir: port_dir.to_owned(), dry_run, staged: Vec::new(), notes: Notes::default() }
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// What it takes to undo the changes to files.
    pub fn notes(&self) -> Notes {
        self.notes.clone()
    }

    /// Adds the source's maps to the end of the list here.
    pub fn merge_map_list(&mut self, source: &Source, importer: &mut Importer) -> anyhow::Result<()> {
        let own = Folder::open(&self.port_dir, "")?.find(MAP_LIST);
        let installed = MapFiles::scan(source.jump.path(), &[]);
        let read = |file: &[u8]| MapListFile::read(file, |map| installed.contains(map));
        let own_list = read(&own.as_ref().map(File::require).transpose()?.unwrap_or_default());
        let mut maps = classic::readable(own_list.rows().collect());
        let mut listed = HashSet::new();
        maps.retain(|map| listed.insert(map.name.key()));
        let known = maps.len();
        let mut repeats: Vec<ListedMap> = Vec::new();
        let theirs = source.port.find(MAP_LIST);
        each_row(
            theirs.as_ref(),
            Subject::Maps,
            |file| read(file).rows_to_end(),
            importer,
            |importer, _, map| {
                let is_new = listed.insert(map.name.key());
                importer.ledger.count(Subject::Maps, Outcome::of(is_new));
                self.notes.listed.extend(is_new.then(|| map.name.clone()));
                if is_new { &mut maps } else { &mut repeats }.push(map);
                Ok(())
            },
        )?;
        if maps.len() > known {
            let names: Vec<_> = maps.iter().map(|map| map.name.clone()).collect();
            self.stage(own.map_or(self.port_dir.join(MAP_LIST), |file| file.path), &own_list.with_maps(&names))?;
        }
        if !maps.is_empty() {
            // Repeats take no second place in the list, but bring their play counts.
            importer.map_list(&[maps, repeats].concat())?;
        }
        Ok(())
    }

    /// Copies the server's and the maps' settings into the jump folder here, over nothing.
    pub fn copy_settings(&mut self, source: &Source, ledger: &mut Ledger) -> anyhow::Result<()> {
        let jump = Folder::open(self.port_dir.parent().unwrap_or(&self.port_dir), "")?;
        if let Some(file) = source.jump.find(SETTINGS) {
            self.copy(&file, &jump, SETTINGS, ledger)?;
        }
        for (name, extensions) in OVERRIDES {
            let into = jump.subfolder(name)?;
            for file in source.jump.subfolder(name)?.files() {
                if extensions.iter().any(|extension| file.stem(extension).is_some()) {
                    self.copy(&file, &into, &file.name, ledger)?;
                }
            }
        }
        Ok(())
    }

    pub fn put_in_place(self) -> anyhow::Result<()> {
        for (staged, path) in self.staged {
            let failure = || format!("the times are imported, but {} is not; run the import again", path.display());
            staged.persist(&path).with_context(failure)?;
        }
        Ok(())
    }

    fn copy(&mut self, file: &File, into: &Folder, name: &str, ledger: &mut Ledger) -> anyhow::Result<()> {
        let place = Place::File(&file.label);
        match (file.read(), into.find(name)) {
            (Err(reason), _) => ledger.skip(Subject::Settings, place, reason),
            (Ok(theirs), Some(own)) if own.require()? == theirs => ledger.count(Subject::Settings, Outcome::Merged),
            (Ok(_), Some(own)) => {
                ledger.skip(Subject::Settings, place, format!("{} differs, and is kept", own.path.display()));
            }
            (Ok(theirs), None) => {
                self.stage(into.path().join(name), &theirs)?;
                self.notes.files.push((into.label_of(name), Digest::of(&theirs)));
                ledger.count(Subject::Settings, Outcome::Imported);
            }
        }
        Ok(())
    }

    fn stage(&mut self, path: PathBuf, contents: &[u8]) -> anyhow::Result<()> {
        if self.dry_run {
            return Ok(());
        }
        let folder = path.parent().unwrap_or(&self.port_dir);
        // Created the ordinary way, since a temporary file's own permissions would shut the server out.
        let create = |path: &Path| fs::File::create_new(path)?.write_all(contents);
        let staged = fs::create_dir_all(folder).and_then(|()| tempfile::Builder::new().make_in(folder, create));
        let staged = staged.with_context(|| format!("cannot write {}", path.display()))?;
        self.staged.push((staged.into_temp_path(), path));
        Ok(())
    }
}
