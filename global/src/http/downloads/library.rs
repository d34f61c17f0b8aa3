//! Downloads from the map library.

use std::fs::File;
use std::io::{self, BufWriter, Seek};

use jump_mapfile::FileKind;
use jump_runs::{Digest, MapName};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Download, Shelf, Wish, mod_list};
use crate::db::{Database, FileStore};
use crate::error::Result;
use crate::http::App;
use crate::library::packages::{self, FileList, Package};
use crate::library::{art, catalog};

impl Shelf for App {
    fn find(&self, wish: &Wish) -> Result<Option<Download>> {
        let (database, store) = (self.database(), self.database().files());
        let current = |map: &MapName| database.read(|tx| packages::current(tx, map));
        match wish {
            Wish::File(path) => match database.read(|tx| catalog::served(tx, path))? {
                Some(file) => stored(store, file.hash).map(Some),
                None => Ok(own_file(path).map(Download::of_bytes)),
            },
            &Wish::ByHash(hash) | &Wish::ExactBsp(hash) => {
                let is_public = database.read(|tx| catalog::is_public(tx, hash))?;
                is_public.then(|| stored(store, hash).map(Download::lasting)).transpose()
            }
            Wish::ModList => Ok(Some(mod_list())),
            Wish::MapList(map) => {
                let files = current(map)?.map(|package| database.read(|tx| package.file_list(tx))).transpose()?;
                let files = files.or_else(|| art::course(map).map(|_| FileList::new()));
                let is_asset = |path: &&String| FileKind::of(path) == Some(FileKind::Asset);
                Ok(files.map(|files| Download::list(present(&files).map(|(path, _)| path).filter(is_asset))))
            }
            Wish::Zip(map) => current(map)?.map(|package| zip_of(database, &package)).transpose(),
        }
    }
}

/// A package as an archive to unpack into a jump folder.
pub fn zip_of(database: &Database, package: &Package) -> Result<Download> {
    let (files, store) = (database.read(|tx| package.file_list(tx))?, database.files());
    let pack = || -> io::Result<File> {
        let mut zip = ZipWriter::new(BufWriter::new(tempfile::tempfile()?));
        // Not compressing makes it cheap enough to pack for each request, with the same bytes each time.
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (path, hash) in present(&files) {
            zip.start_file(path, options)?;
            io::copy(&mut File::open(store.path(hash))?, &mut zip)?;
        }
        let mut file = zip.finish()?.into_inner()?;
        file.rewind().map(|()| file)
    };
    let tag = Digest::of(format!("{files:?}").as_bytes());
    let download = pack().and_then(|file| Download::of_file(file, tag)).map_err(|error| store.failure(error))?;
    Ok(download.of_kind("application/zip"))
}

fn present(files: &FileList) -> impl Iterator<Item = (&String, Digest)> {
    files.iter().filter_map(|(path, file)| Some((path, file.as_ref()?.hash)))
}

fn stored(store: &FileStore, hash: Digest) -> Result<Download> {
    let file = File::open(store.path(hash)).and_then(|file| Download::of_file(file, hash));
    file.map_err(|error| store.failure(format!("{hash}: {error}")))
}

fn own_file(path: &str) -> Option<&'static [u8]> {
    let map = || path.strip_prefix("maps/")?.strip_suffix(".bsp")?.parse().ok();
    art::file(path).or_else(|| art::course(&map()?))
}
