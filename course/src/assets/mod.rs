//! The files that a server offers its clients, all drawn by code.

pub mod font;
mod mesh;
mod models;
mod sky;
mod textures;

use std::path::{Path, PathBuf};
use std::{fs, io, process};

use jump_hud::pictures::{Hue, Picture, TRANSPARENT, key_pictures};
pub use mesh::Mesh;
pub use sky::NAME as SKY;

use crate::Course;

/// A file, by its path within a game folder.
#[derive(Clone, Debug)]
pub struct Asset {
    pub path: String,
    pub bytes: Vec<u8>,
}

/// A file that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}; check the folder's permissions and free space", path.display())]
pub struct InstallError {
    path: PathBuf,
    source: io::Error,
}

/// Everything that belongs in a jump folder: the [`art`] and the built-in courses.
pub fn all() -> Vec<Asset> {
    let map = |course: Course| Asset::new(format!("maps/{}.bsp", course.name()), course.to_bsp());
    art().into_iter().chain([Course::first_leap(), Course::first_steps()].map(map)).collect()
}

/// Key pictures, textures, the sky and models.
pub fn art() -> Vec<Asset> {
    let keys = key_pictures().map(|(name, picture)| Asset::new(format!("pics/{name}.pcx"), picture.to_pcx()));
    [keys.to_vec(), vec![grapple_icon()], textures::all(), sky::all(), models::all()].concat()
}

/// Retail data has this picture only in the `ctf` folder, where a client does not look.
fn grapple_icon() -> Asset {
    let is_hook = |x: i32, y: i32| (x.abs() <= 1 && y.abs() <= 9) || (y > 0 && (49..=90).contains(&(x * x + y * y)));
    let colour = |x, y| if is_hook(x - 12, y - 11) { Hue::Grey.shade(0.9) } else { TRANSPARENT };
    Asset::new("pics/w_grapple.pcx", Picture::drawn(24, 24, colour).to_pcx())
}

/// Writes those of the assets that a game folder lacks, and returns how many that was.
pub fn install(assets: &[Asset], folder: &Path) -> Result<usize, InstallError> {
    let mut written = 0;
    for asset in assets {
        let path = folder.join(&asset.path);
        if path.symlink_metadata().is_err() {
            write_whole(&path, &asset.bytes).map_err(|source| InstallError { path, source })?;
            written += 1;
        }
    }
    Ok(written)
}

/// A half-written file would pass for the operator's own and never be repaired.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    let partial = path.with_extension(format!("{}.partial", process::id()));
    fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)).inspect_err(|_| {
        fs::remove_file(&partial).ok();
    })
}

impl Asset {
    /// A file with these contents.
    pub fn new(path: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { path: path.into(), bytes }
    }
}

/// A repeatable pseudo-random value from -1 to 1 for each pair of numbers.
fn grain(x: i32, y: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_add(7).wrapping_mul(0x85EB_CA6B);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D);
    (mixed >> 16) as f32 / 32768.0 - 1.0
}

/// A wave that runs straight from 0 up to 1 and back within each period.
fn zigzag(position: i32, period: i32) -> f32 {
    1.0 - (2 * position.rem_euclid(period) - period).abs() as f32 / period as f32
}
