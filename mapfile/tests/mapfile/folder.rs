//! A jump folder that holds one map, `lane`.

use std::fs;
use std::path::Path;

use jump_course::Course;
use jump_mapfile::{LoadedMap, MapFiles, Msets, Physics};
use jump_runs::MapName;
use tempfile::TempDir;

pub struct Folder(TempDir);

pub fn lane() -> MapName {
    MapName::new("lane").unwrap()
}

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(course: &Course) -> Self {
        Self::empty().file("maps/lane.bsp", course.to_bsp())
    }

    pub fn lane() -> Self {
        Self::with(&Course::lane())
    }

    pub fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn files(&self) -> MapFiles {
        MapFiles::scan(self.path(), &[])
    }

    pub fn load(&self) -> LoadedMap {
        self.load_text(&self.files().entity_text(&lane()).unwrap())
    }

    pub fn load_text(&self, text: &[u8]) -> LoadedMap {
        self.files().load(&lane(), text, &Msets::default(), &Physics::default())
    }
}

pub fn warnings(map: &LoadedMap) -> Vec<String> {
    map.warnings.iter().map(ToString::to_string).collect()
}

pub fn classes(map: &LoadedMap) -> Vec<&str> {
    map.entities.iter().map(|entity| entity.classname()).collect()
}
