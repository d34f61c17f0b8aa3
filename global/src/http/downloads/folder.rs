//! Downloads from a jump folder.

use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jump_mapfile::{Bundle, BundleError, MapFiles, Msets};

use super::{Download, Shelf, Wish, mod_list};
use crate::db::lock;
use crate::error::{Error, Result};
use crate::library::art;

/// Listing a large folder takes a moment, so a list is used for this long.
const LIST_KEPT: Duration = Duration::from_secs(30);
/// And for this long even if it lacks what is asked for.
const LIST_TRUSTED: Duration = Duration::from_secs(1);

/// The maps, textures, sounds and models of a jump folder, loose or in its archives. Nothing else in it is served.
pub struct JumpFolder {
    path: PathBuf,
    listing: Mutex<Arc<Listing>>,
}

struct Listing {
    bundle: Bundle,
    maps: MapFiles,
    made: Instant,
}

impl JumpFolder {
    /// Lists it for the first time.
    pub fn open(path: &Path) -> std::result::Result<Self, BundleError> {
        path.read_dir()?;
        Ok(Self { path: path.to_owned(), listing: Mutex::new(Arc::new(Listing::of(path)?)) })
    }

    fn listing(&self, oldest: Duration) -> Result<Arc<Listing>> {
        let mut listing = lock(&self.listing);
        if listing.made.elapsed() >= oldest {
            *listing = Arc::new(Listing::of(&self.path).map_err(|error| self.failure(error))?);
        }
        Ok(Arc::clone(&listing))
    }

    fn failure(&self, error: impl std::fmt::Display) -> Error {
        Error::Storage(format!("{}: {error}", self.path.display()))
    }
}

impl Shelf for JumpFolder {
    fn find(&self, wish: &Wish) -> Result<Option<Download>> {
        let found = match self.listing(LIST_KEPT)?.find(wish) {
            Ok(Some(download)) => Some(download),
            Ok(None) => self.listing(LIST_TRUSTED)?.find(wish).map_err(|error| self.failure(error))?,
            // The file has changed or gone since it was listed.
            Err(_) => self.listing(Duration::ZERO)?.find(wish).map_err(|error| self.failure(error))?,
        };
        Ok(found.or_else(|| if let Wish::File(path) = wish { art::file(path).map(Download::of_bytes) } else { None }))
    }
}

impl Listing {
    fn of(path: &Path) -> std::result::Result<Self, BundleError> {
        Ok(Self { bundle: Bundle::of_game_folder(path)?, maps: MapFiles::scan(path, &[]), made: Instant::now() })
    }

    fn find(&self, wish: &Wish) -> io::Result<Option<Download>> {
        match wish {
            Wish::File(path) => {
                let Some(member) = self.bundle.file(path) else { return Ok(None) };
                if !member.is_unchanged() {
                    return Err(io::Error::other(format!("{path} keeps changing")));
                }
                let file = match member.loose_path() {
                    Some(path) => std::fs::File::open(path)?,
                    None => {
                        let mut copy = tempfile::tempfile()?;
                        self.bundle.unpack(member, &mut copy)?;
                        copy.rewind().map(|()| copy)?
                    }
                };
                Download::of_file(file, member.stamp()).map(Some)
            }
            Wish::ModList => Ok(Some(mod_list())),
            Wish::MapList(map) => {
                let needs = self.maps.needs(map, &Msets::default()).ok();
                Ok(needs.map(|needs| Download::list(needs.iter().filter(|path| self.bundle.file(path).is_some()))))
            }
            Wish::ExactBsp(_) | Wish::ByHash(_) | Wish::Zip(_) => Ok(None),
        }
    }
}
