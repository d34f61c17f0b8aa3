//! Listing and unpacking the folders, paks and zips that a bundle's files lie in.

use std::fs::{File, Metadata};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use jump_runs::Digest;
use tempfile::TempPath;
use walkdir::WalkDir;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::{BundleError, BundleLimits, LeftOut, placing};
use crate::archive;
use crate::warning::printable;

type Zip = ZipArchive<BufReader<File>>;

/// One file of a bundle.
#[derive(Clone, Debug)]
pub struct Member {
    name: String,
    size: u64,
    stamp: Digest,
    holder: Arc<Path>,
    holder_state: (u64, Option<SystemTime>),
    position: Position,
}

#[derive(Clone, Copy, Debug)]
enum Position {
    Whole,
    PakOffset(u64),
    ZipIndex(usize),
}

impl Member {
    /// As its archive or folder names it, in printable characters.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its bytes, unpacked.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Stays the same until the file on disk is changed or moved.
    pub fn stamp(&self) -> Digest {
        self.stamp
    }

    /// Whether the file or archive on disk is still as it was when it was listed.
    pub fn is_unchanged(&self) -> bool {
        self.holder.metadata().is_ok_and(|metadata| self.holder_state == (metadata.len(), metadata.modified().ok()))
    }

    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    pub(super) fn is_archive(&self) -> bool {
        self.has_extension("zip") || archive::is_archive(&self.name.to_ascii_lowercase())
    }

    /// Where it is, unless it is in an archive.
    pub fn loose_path(&self) -> Option<PathBuf> {
        matches!(self.position, Position::Whole).then(|| self.holder.to_path_buf())
    }

    fn loose(path: &Path, name: &str, metadata: &Metadata) -> Self {
        let holder_state = (metadata.len(), metadata.modified().ok());
        let stamp = Digest::of(format!("{path:?} {holder_state:?}").as_bytes());
        Self {
            name: shown(name),
            size: metadata.len(),
            stamp,
            holder: path.into(),
            holder_state,
            position: Position::Whole,
        }
    }

    fn inner(&self, name: &str, size: u64, position: Position) -> Self {
        let stamp = Digest::of(format!("{} {position:?} {size}", self.stamp).as_bytes());
        Self { name: shown(name), size, stamp, holder: Arc::clone(&self.holder), position, ..*self }
    }
}

/// Counts what is listed against the limits, and keeps what unpacking needs.
pub(super) struct Containers {
    limits: BundleLimits,
    entries: usize,
    bytes: u64,
    inner_archives: Vec<TempPath>,
    /// A folder can hold more zips than a process may have open.
    open_zip: Mutex<Option<(Arc<Path>, Zip)>>,
}

impl Containers {
    pub fn new(limits: BundleLimits) -> Self {
        Self { limits, entries: 0, bytes: 0, inner_archives: Vec::new(), open_zip: Mutex::new(None) }
    }

    pub fn limits(&self) -> BundleLimits {
        self.limits
    }

    /// The files under `folder`, named from `top`.
    pub fn list_folder(
        &mut self,
        top: &Path,
        folder: &Path,
        left_out: &mut Vec<LeftOut>,
    ) -> Result<Vec<Member>, BundleError> {
        let name = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let mut members = Vec::new();
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
                Ok((metadata, entry)) if metadata.is_file() => {
                    self.count(1, 0)?;
                    members.push(Member::loose(entry.path(), &name(entry.path()), &metadata));
                }
                Ok(_) => {}
                Err(error) => {
                    let cause =
                        error.io_error().map_or("it is a link to a folder above it".into(), io::Error::to_string);
                    let name = shown(&name(error.path().unwrap_or(folder)));
                    left_out.push(LeftOut { name, reason: format!("cannot be read: {cause}") });
                }
            }
        }
        Ok(members)
    }

    /// A BSP, or the files of an archive. Mappers often zip a pak, so archives one level down are opened too.
    pub fn list_file(
        &mut self,
        path: &Path,
        name: &str,
        left_out: &mut Vec<LeftOut>,
    ) -> Result<Vec<Member>, BundleError> {
        let file = Member::loose(path, name, &path.metadata()?);
        let mut members = Vec::new();
        for member in self.list_archive(file)? {
            if !member.is_archive() || placing::is_junk(member.name()) {
                members.push(member);
                continue;
            }
            let mut copy = tempfile::NamedTempFile::new()?;
            self.unpack(&member, &mut copy).map_err(|error| BundleError::Damaged(error.to_string()))?;
            let inner = Member::loose(copy.path(), &member.name, &copy.as_file().metadata()?);
            match self.list_archive(Member { stamp: member.stamp, ..inner }) {
                Ok(inner) => members.extend(inner),
                Err(error @ (BundleError::TooManyFiles(_) | BundleError::TooLarge(_))) => return Err(error),
                // Such as a map's sources, under a password.
                Err(error) => left_out.push(LeftOut { name: member.name, reason: error.to_string() }),
            }
            self.inner_archives.push(copy.into_temp_path());
        }
        Ok(members)
    }

    pub fn unpack(&self, member: &Member, into: &mut dyn Write) -> io::Result<()> {
        let mut copy = |source: &mut dyn Read, is_alone: bool| {
            let copied = io::copy(&mut BufReader::with_capacity(256 << 10, source.take(member.size)), into)?;
            // Reading on to the end is also what checks a zip's checksum.
            if copied != member.size || is_alone && source.read(&mut [0])? != 0 {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "its size is not the one listed"));
            }
            Ok(())
        };
        match member.position {
            Position::Whole => copy(&mut File::open(&member.holder)?, true),
            Position::PakOffset(offset) => {
                let mut file = File::open(&member.holder)?;
                file.seek(SeekFrom::Start(offset))?;
                copy(&mut file, false)
            }
            Position::ZipIndex(index) => {
                let mut open = self.open_zip.lock().unwrap_or_else(PoisonError::into_inner);
                let (_, zip) = match open.take().filter(|(path, _)| *path == member.holder) {
                    Some(kept) => open.insert(kept),
                    None => open.insert((Arc::clone(&member.holder), archive::open_zip(&member.holder)?)),
                };
                copy(&mut zip.by_index(index)?, true)
            }
        }
    }

    /// The format is told by the first bytes, since names lie.
    fn list_archive(&mut self, file: Member) -> Result<Vec<Member>, BundleError> {
        let mut start = Vec::new();
        File::open(&file.holder)?.take(4).read_to_end(&mut start)?;
        match start[..] {
            [b'P', b'A', b'C', b'K'] => self.list_pak(&file),
            [b'P', b'K', ..] => self.list_zip(&file),
            [b'R', b'a', b'r', b'!'] => Err(BundleError::OtherArchive("RAR")),
            [b'7', b'z', ..] => Err(BundleError::OtherArchive("7-Zip")),
            [0x1f, 0x8b, ..] => Err(BundleError::OtherArchive("gzip")),
            _ if file.has_extension("bsp") => Ok(vec![file]),
            _ => Err(BundleError::UnknownFormat),
        }
    }

    fn list_pak(&mut self, pak: &Member) -> Result<Vec<Member>, BundleError> {
        let damaged = |error: io::Error| BundleError::Damaged(error.to_string());
        let directory = archive::PakDirectory::open(&pak.holder).map_err(damaged)?;
        self.count(directory.len(), 0)?;
        let mut members = Vec::new();
        for (name, extent) in directory.entries().map_err(damaged)? {
            if extent.end > pak.size {
                return Err(BundleError::Damaged(format!("{} lies beyond its end", shown(&name))));
            }
            self.count(0, extent.end - extent.start)?;
            members.push(pak.inner(&name, extent.end - extent.start, Position::PakOffset(extent.start)));
        }
        Ok(members)
    }

    fn list_zip(&mut self, file: &Member) -> Result<Vec<Member>, BundleError> {
        let damaged = |error: ZipError| BundleError::Damaged(error.to_string());
        let mut zip = Zip::new(BufReader::new(File::open(&file.holder)?)).map_err(damaged)?;
        self.count(zip.len(), 0)?;
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            if entry.encrypted() {
                return Err(BundleError::Encrypted);
            }
            if entry.is_dir() || entry.is_symlink() {
                continue;
            }
            if !matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated) {
                return Err(BundleError::OtherCompression);
            }
            self.count(0, entry.size())?;
            members.push(file.inner(entry.name(), entry.size(), Position::ZipIndex(index)));
        }
        Ok(members)
    }

    fn count(&mut self, entries: usize, bytes: u64) -> Result<(), BundleError> {
        (self.entries, self.bytes) = (self.entries.saturating_add(entries), self.bytes.saturating_add(bytes));
        match self.limits {
            BundleLimits { entries: most, .. } if self.entries > most => Err(BundleError::TooManyFiles(most)),
            BundleLimits { unpacked_bytes: most, .. } if self.bytes > most => Err(BundleError::TooLarge(most)),
            _ => Ok(()),
        }
    }
}

/// Only the end of a very long name can be a game path.
fn shown(name: &str) -> String {
    const LONGEST: usize = 255;
    name.chars().skip(name.chars().count().saturating_sub(LONGEST)).map(printable).collect()
}
