//! The map library: filling it, publishing from it and downloading from it.

mod adding;
mod downloads;
mod publishing;
mod uploads;

use std::fs;
use std::path::Path;

use jump_course::{Brush, Course, archive};
use jump_runs::api::{MapPackage, url_escaped};
use tempfile::TempDir;

use crate::fixture::World;
use crate::program;

/// The lane under another name, with a block that has this texture.
pub fn textured(name: &str, texture: &str) -> Course {
    Course::lane().named(name).brush(Brush::cuboid([400, 96, 0], [464, 128, 32]).texture(texture))
}

/// A zip of a map and these other files.
pub fn zipped(course: &Course, others: &[(&str, &str)]) -> Vec<u8> {
    let name = format!("maps/{}.bsp", course.name());
    let others = others.iter().map(|&(path, text)| (path, text.as_bytes().to_vec()));
    archive::zip(&others.chain([(name.as_str(), course.to_bsp())]).collect::<Vec<_>>())
}

pub fn folder_of(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

impl World {
    /// Runs `jump-global maps`.
    pub fn maps(&self, arguments: &[&str]) -> Result<String, String> {
        program::output(&self.location, &[&["maps"], arguments].concat())
    }

    pub fn add_path(&self, path: &Path, options: &[&str]) -> Result<String, String> {
        self.maps(&[&["add", path.to_str().unwrap()], options].concat())
    }

    /// Adds a zip, and returns what is said of its map.
    pub fn add(&self, zip: Vec<u8>, options: &[&str]) -> String {
        let said = self.add_path(&folder_of(&[("map.zip", zip)]).path().join("map.zip"), options).unwrap();
        said.lines().next().unwrap().to_owned()
    }

    pub fn package(&self, map: &str) -> MapPackage {
        self.public.get(&format!("/library/maps/{}", url_escaped(map))).unwrap()
    }
}
