//! Finds maps in `.pak` and `.pkz` archives.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::bsp::{Bsp, BspError, little_endian};

/// Where a map's bytes are.
#[derive(Clone, Debug)]
pub(crate) enum Location {
    Loose(PathBuf),
    Pak(PathBuf, Range<u64>),
    Zip(PathBuf, String),
}

impl Location {
    pub(crate) fn open(&self) -> Result<Bsp, BspError> {
        match self {
            Self::Loose(path) => {
                let file = File::open(path)?;
                let len = file.metadata()?.len();
                Bsp::open(Box::new(file), 0..len)
            }
            Self::Pak(path, extent) => {
                let file = File::open(path)?;
                let end = extent.end.min(file.metadata()?.len());
                Bsp::open(Box::new(file), extent.start..end)
            }
            Self::Zip(..) => {
                let bytes = self.read()?;
                let len = bytes.len() as u64;
                Bsp::open(Box::new(Cursor::new(bytes)), 0..len)
            }
        }
    }

    pub(crate) fn read(&self) -> io::Result<Vec<u8>> {
        // No engine loads a map this large, and a small archive can claim any size.
        const LARGEST: u64 = 256 << 20;
        let mut bytes = Vec::new();
        match self {
            Self::Loose(path) => File::open(path)?.read_to_end(&mut bytes)?,
            Self::Pak(path, extent) => {
                let mut file = File::open(path)?;
                file.seek(SeekFrom::Start(extent.start))?;
                file.take(extent.end - extent.start).read_to_end(&mut bytes)?
            }
            Self::Zip(path, entry) => open_zip(path)?.by_name(entry)?.take(LARGEST).read_to_end(&mut bytes)?,
        };
        Ok(bytes)
    }
}

/// Whether an engine would look inside a file of this lower-case name.
pub(crate) fn is_archive(name: &str) -> bool {
    [".pak", ".pkz", ".pk3", ".pk2"].iter().any(|extension| name.ends_with(extension))
}

/// Engines load `pak0`, `pak1` and so on, then the others by name. Later ones win.
pub(crate) fn load_order(name: &str) -> (u64, String) {
    let number = name.strip_prefix("pak").and_then(|rest| rest.split('.').next()?.parse().ok());
    (number.unwrap_or(u64::MAX), name.to_owned())
}

/// The names of the maps in an archive, and where each is.
pub(crate) fn maps_in(path: &Path) -> io::Result<Vec<(String, Location)>> {
    let mut file = File::open(path)?;
    let mut header = [0; 12];
    file.read_exact(&mut header)?;
    if !header.starts_with(b"PACK") {
        let archive = open_zip(path)?;
        let locate = |entry: &str| Some((map_name(entry)?, Location::Zip(path.to_owned(), entry.to_owned())));
        return Ok(archive.file_names().filter_map(locate).collect());
    }
    let mut directory = Vec::new();
    file.seek(SeekFrom::Start(little_endian(&header[4..8])))?;
    let len = little_endian(&header[8..]);
    if file.take(len).read_to_end(&mut directory)? as u64 != len {
        return Err(io::Error::other("its directory is cut short"));
    }
    let locate = |entry: &[u8]| {
        let name = entry[..56].split(|&byte| byte == 0).next()?;
        let start = little_endian(&entry[56..60]);
        let extent = start..start + little_endian(&entry[60..]);
        Some((map_name(str::from_utf8(name).ok()?)?, Location::Pak(path.to_owned(), extent)))
    };
    Ok(directory.chunks_exact(64).filter_map(locate).collect())
}

fn open_zip(path: &Path) -> io::Result<ZipArchive<BufReader<File>>> {
    Ok(ZipArchive::new(BufReader::new(File::open(path)?))?)
}

fn map_name(entry: &str) -> Option<String> {
    let entry = entry.to_ascii_lowercase().replace('\\', "/");
    Some(entry.strip_prefix("maps/")?.strip_suffix(".bsp")?.to_owned())
}
