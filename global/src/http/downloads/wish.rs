//! What a download's address asks for, in all the spellings that clients try.

use jump_mapfile::{FileKind, bsp_path, is_retail, tidy_path};
use jump_runs::{Digest, MapName};
use percent_encoding::percent_decode_str;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wish {
    /// A BSP or an asset, by its game path.
    File(String),
    /// The BSP that one game server is playing, where the library's is another.
    ExactBsp(Digest),
    ByHash(Digest),
    /// The files that a client needs on any map.
    ModList,
    /// Those that it needs on one.
    MapList(MapName),
    /// A map with its files, for a person.
    Zip(MapName),
}

impl Wish {
    /// `None` for whatever is not public.
    pub fn of(address: &str) -> Option<Self> {
        let path = tidy_path(&percent_decode_str(address.strip_prefix("/download/")?).decode_utf8().ok()?);
        match path.splitn(4, '/').collect::<Vec<_>>()[..] {
            ["by-hash", hash] => hash.parse().ok().map(Self::ByHash),
            ["zips", name] => name.strip_suffix(".zip")?.parse().ok().map(Self::Zip),
            ["with", map, hash, rest] => match Self::of_client(rest)? {
                Self::File(path) if path == bsp_path(&map.parse().ok()?) => hash.parse().ok().map(Self::ExactBsp),
                wish => Some(wish),
            },
            _ => Self::of_client(&path),
        }
    }

    pub fn is_bsp(&self) -> bool {
        matches!(self, Self::ExactBsp(_))
            || matches!(self, Self::File(path) if FileKind::of(path) == Some(FileKind::Bsp))
    }

    /// The game's folder comes first, whatever it is called, or is left out.
    fn of_client(path: &str) -> Option<Self> {
        let Some((first, rest)) = path.split_once('/') else {
            return path.ends_with(".filelist").then_some(Self::ModList);
        };
        let path = if FileKind::folders().any(|folder| folder == first) { path } else { rest };
        if let Some(map) = path.strip_prefix("maps/").and_then(|name| name.strip_suffix(".filelist")) {
            return map.parse().ok().map(Self::MapList);
        }
        let is_public = matches!(FileKind::of(path), Some(FileKind::Bsp | FileKind::Asset)) && !is_retail(path);
        is_public.then(|| Self::File(path.to_owned()))
    }
}
