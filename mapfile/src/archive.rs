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
    /// The map's own file, or its archive.
    pub(crate) fn file(&self) -> &Path {
        let (Self::Loose(path) | Self::Pak(path, _) | Self::Zip(path, _)) = self;
        path
    }

    pub(crate) fn archive(&self) -> Option<&Path> {
        Some(self.file()).filter(|_| !matches!(self, Self::Loose(_)))
    }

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

/// A game folder's archives by their lower-case names. Engines load `pak0`, `pak1` and so on, then the others by name.
/// Later ones win.
pub(crate) fn in_load_order(folder: &Path) -> Vec<(String, PathBuf)> {
    let mut archives = crate::files::list(folder);
    archives.retain(|(name, _)| is_archive(name));
    archives.sort_by_key(|(name, _)| {
        let number = name.strip_prefix("pak").and_then(|rest| rest.split('.').next()?.parse().ok());
        (number.unwrap_or(u64::MAX), name.clone())
    });
    archives
}

/// The names of the maps in an archive, and where each is.
pub(crate) fn maps_in(path: &Path) -> io::Result<Vec<(String, Location)>> {
    let mut magic = [0; 4];
    File::open(path)?.read_exact(&mut magic)?;
    if &magic != b"PACK" {
        let archive = open_zip(path)?;
        let locate = |entry: &str| Some((map_name(entry)?, Location::Zip(path.to_owned(), entry.to_owned())));
        return Ok(archive.file_names().filter_map(locate).collect());
    }
    let locate = |(name, extent): (String, _)| Some((map_name(&name)?, Location::Pak(path.to_owned(), extent)));
    Ok(PakDirectory::open(path)?.entries()?.into_iter().filter_map(locate).collect())
}

/// The list of a pak's files, not yet read.
pub(crate) struct PakDirectory(io::Take<File>);

impl PakDirectory {
    const ENTRY_SIZE: usize = 64;

    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let (mut file, mut header) = (File::open(path)?, [0; 12]);
        file.read_exact(&mut header)?;
        file.seek(SeekFrom::Start(little_endian(&header[4..8])))?;
        Ok(Self(file.take(little_endian(&header[8..]))))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.limit() as usize / Self::ENTRY_SIZE
    }

    /// Each file's name, and its bytes in the pak.
    pub(crate) fn entries(mut self) -> io::Result<Vec<(String, Range<u64>)>> {
        let mut directory = Vec::new();
        self.0.read_to_end(&mut directory)?;
        if self.0.limit() > 0 {
            return Err(io::Error::other("its directory is cut short"));
        }
        let read = |entry: &[u8]| {
            let name = entry[..56].split(|&byte| byte == 0).next().unwrap_or_default();
            let start = little_endian(&entry[56..60]);
            (String::from_utf8_lossy(name).into_owned(), start..start + little_endian(&entry[60..]))
        };
        Ok(directory.chunks_exact(Self::ENTRY_SIZE).map(read).collect())
    }
}

pub(crate) fn open_zip(path: &Path) -> io::Result<ZipArchive<BufReader<File>>> {
    Ok(ZipArchive::new(BufReader::new(File::open(path)?))?)
}

fn map_name(entry: &str) -> Option<String> {
    let entry = entry.to_ascii_lowercase().replace('\\', "/");
    Some(entry.strip_prefix("maps/")?.strip_suffix(".bsp")?.to_owned())
}
