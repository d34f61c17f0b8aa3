//! Maps as they are handed in: a BSP, an archive or a folder, laid out in any way that mappers do.

mod container;
mod placing;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use container::Containers;
pub use container::Member;
use jump_runs::MapName;

use crate::files::find_ignoring_case;
use crate::{FileKind, Size, archive};

/// The usable files of one BSP, archive or folder, each under the game path at which it belongs.
pub struct Bundle {
    containers: Containers,
    maps: BTreeMap<String, MapName>,
    files: BTreeMap<String, Member>,
    /// Assets outside any folder that says where they belong, by file name.
    strays: BTreeMap<String, Vec<Member>>,
    left_out: Vec<LeftOut>,
}

/// A file that is not taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// As its archive or folder names it.
    pub name: String,
    /// Follows the name in a sentence.
    pub reason: String,
}

/// How much a bundle may hold. It is judged by its directory, before anything is unpacked.
#[derive(Clone, Copy, Debug)]
pub struct BundleLimits {
    pub entries: usize,
    pub unpacked_bytes: u64,
    pub maps: usize,
}

impl BundleLimits {
    /// For what anybody can send.
    pub const UPLOAD: Self = Self { entries: 4096, unpacked_bytes: 512 << 20, maps: 16 };
    /// For an operator's own files.
    pub const OPERATOR: Self = Self { entries: 1_000_000, unpacked_bytes: u64::MAX, maps: usize::MAX };
}

/// Why a whole bundle is refused. Each follows the bundle's name in a sentence.
#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is cut short or damaged ({0}): pack it again")]
    Damaged(String),
    #[error("is a {0} archive: pack it as a zip")]
    OtherArchive(&'static str),
    #[error("is not a BSP, a zip or a pak")]
    UnknownFormat,
    #[error("has a password: pack it again without one")]
    Encrypted,
    #[error("is packed with a method that Quake 2 tools do not read: pack it again with Deflate, the usual one")]
    OtherCompression,
    #[error("holds more than {0} files")]
    TooManyFiles(usize),
    #[error("unpacks to more than {}", Size(*.0))]
    TooLarge(u64),
    #[error("holds more than {0} maps: send fewer at a time")]
    TooManyMaps(usize),
}

impl Bundle {
    /// Lists a BSP or an archive. `name` is what its sender called it.
    pub fn of_file(path: &Path, name: &str, limits: BundleLimits) -> Result<Self, BundleError> {
        let (mut containers, mut left_out) = (Containers::new(limits), Vec::new());
        let members = containers.list_file(path, name, &mut left_out)?;
        Self::placed(containers, vec![members], left_out)
    }

    /// Lists a game folder as an engine sees it, where archives win over loose files and later archives over earlier.
    pub fn of_game_folder(folder: &Path) -> Result<Self, BundleError> {
        let (mut containers, mut left_out) = (Containers::new(BundleLimits::OPERATOR), Vec::new());
        let mut loose = Vec::new();
        for inner in FileKind::folders().map(|name| find_ignoring_case(folder, name)).filter(|inner| inner.is_dir()) {
            loose.extend(containers.list_folder(folder, &inner, &mut left_out)?);
        }
        loose.retain(placing::is_in_force);
        let mut layers = vec![loose];
        for (name, path) in archive::in_load_order(folder) {
            match containers.list_file(&path, &name, &mut left_out) {
                Ok(members) => layers.push(members.into_iter().filter(placing::is_in_force).collect()),
                Err(error) => left_out.push(LeftOut { name, reason: error.to_string() }),
            }
        }
        Self::placed(containers, layers, left_out)
    }

    /// Lists the loose files of any other folder, and names the archives in it, which are bundles of their own.
    pub fn of_folder(folder: &Path) -> Result<(Self, Vec<PathBuf>), BundleError> {
        let (mut containers, mut left_out) = (Containers::new(BundleLimits::OPERATOR), Vec::new());
        let members = containers.list_folder(folder, folder, &mut left_out)?;
        let (archives, loose): (Vec<_>, _) = members.into_iter().partition(Member::is_archive);
        let archives = archives.iter().filter(|member| !placing::is_junk(member.name()));
        let archives = archives.filter_map(Member::loose_path).collect();
        Ok((Self::placed(containers, vec![loose], left_out)?, archives))
    }

    /// Its maps, spelled as their files are.
    pub fn maps(&self) -> impl ExactSizeIterator<Item = &MapName> {
        self.maps.values()
    }

    /// Every file that has a game path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Member)> {
        self.files.iter().map(|(path, member)| (path.as_str(), member))
    }

    /// The file that lies at a game path.
    pub fn file(&self, path: &str) -> Option<&Member> {
        self.files.get(path)
    }

    /// The file for a game path. An asset that was packed without its folders is found by its name, if that is clear.
    pub fn find(&self, path: &str) -> Option<&Member> {
        self.file(path).or_else(|| {
            let named = self.strays.get(path.rsplit('/').next()?)?;
            placing::closest(named, path).filter(|_| FileKind::of(path) == Some(FileKind::Asset))
        })
    }

    /// The assets that only [`Self::find`] can place.
    pub fn strays(&self) -> impl Iterator<Item = &Member> {
        self.strays.values().flatten()
    }

    /// What is not taken, apart from the litter that systems leave in folders.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// Unpacks one of its files. That writes no more than the member's size.
    pub fn unpack(&self, member: &Member, into: &mut dyn Write) -> io::Result<()> {
        self.containers.unpack(member, into)
    }
}
