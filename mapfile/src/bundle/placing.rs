//! Deciding where in a jump folder each file of a bundle belongs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jump_runs::MapName;

use super::{Bundle, BundleError, Containers, LeftOut, Member};
use crate::{FileKind, Size, is_retail, tidy_path};

enum Place {
    At(String, FileKind),
    /// An asset, under its file name.
    Stray(String),
}

impl Bundle {
    /// A later layer's file takes the place of an earlier one's.
    pub(super) fn placed(
        containers: Containers,
        layers: Vec<Vec<Member>>,
        left_out: Vec<LeftOut>,
    ) -> Result<Self, BundleError> {
        let most_maps = containers.limits().maps;
        let mut bundle =
            Self { containers, maps: BTreeMap::new(), files: BTreeMap::new(), strays: BTreeMap::new(), left_out };
        for layer in layers {
            let mut files = bundle.place_layer(layer);
            bundle.files.append(&mut files);
        }
        let bsps = bundle.files.iter().filter(|(path, _)| FileKind::of(path) == Some(FileKind::Bsp));
        let maps = bsps.filter_map(|(_, member)| map_name(member.name()).ok());
        bundle.maps = maps.map(|map| (map.key(), map)).collect();
        if bundle.maps.len() > most_maps { Err(BundleError::TooManyMaps(most_maps)) } else { Ok(bundle) }
    }

    fn place_layer(&mut self, mut members: Vec<Member>) -> BTreeMap<String, Member> {
        members.retain(|member| !is_junk(member.name()));
        // Of two files for one place, the one in the right folder is taken, and then the one nearer the top.
        members.sort_by_cached_key(|member| {
            let path = tidy_path(member.name());
            (within_game_folder(&path).is_none(), path.matches('/').count(), Reverse(member.name().to_owned()))
        });
        let mut files = BTreeMap::<String, Member>::new();
        for member in members {
            let reason = match place(&member) {
                Ok(Place::Stray(name)) => {
                    self.strays.entry(name).or_default().push(member);
                    continue;
                }
                Ok(Place::At(path, _)) if is_retail(&path) => "comes with Quake 2".to_owned(),
                Ok(Place::At(_, kind)) if member.size() > kind.largest() => too_large(kind),
                Ok(Place::At(path, _)) if files.contains_key(&path) => format!("is a second {path}"),
                Ok(Place::At(path, _)) => {
                    files.insert(path, member);
                    continue;
                }
                Err(reason) => reason,
            };
            self.left_out.push(LeftOut { name: member.name().to_owned(), reason });
        }
        files
    }
}

/// What macOS and Windows leave in folders.
pub(super) fn is_junk(name: &str) -> bool {
    let is_litter = |part: &str| {
        part.starts_with("._") || matches!(part, "__macosx" | ".ds_store" | "thumbs.db" | "desktop.ini" | ".git")
    };
    tidy_path(name).split('/').any(is_litter)
}

/// Whether a server would read this file of its game folder. A map or an override anywhere else, such as in
/// `ent/old/`, is an old copy, and no override is read from an archive.
pub(super) fn is_in_force(member: &Member) -> bool {
    let path = tidy_path(member.name());
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    match name.rsplit_once('.').and_then(|(_, extension)| FileKind::flat_folder(extension)) {
        None => true,
        Some("maps") => folder == "maps",
        // Yamagi takes a map's entities from beside its BSP.
        Some(own) => member.loose_path().is_some() && (folder == own || (folder, own) == ("maps", "mapsent")),
    }
}

/// Of strays with one file name, the only one whose folders agree best with a game path.
pub(super) fn closest<'a>(strays: &'a [Member], path: &str) -> Option<&'a Member> {
    let agreement = |member: &Member| {
        tidy_path(member.name()).rsplit('/').zip(path.rsplit('/')).take_while(|(ours, wanted)| ours == wanted).count()
    };
    let best = strays.iter().map(agreement).max()?;
    let mut found = strays.iter().filter(|member| agreement(member) == best);
    found.next().filter(|_| found.next().is_none())
}

fn place(member: &Member) -> Result<Place, String> {
    let path = tidy_path(member.name());
    let name = path.rsplit('/').next().unwrap_or_default();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if !FileKind::knows(extension) {
        return Err("is not a kind of file that a map uses".into());
    }
    if extension == "bsp" {
        map_name(member.name()).map_err(|error| format!("must be renamed: {error}"))?;
    }
    let flat = FileKind::flat_folder(extension).map(|folder| format!("{folder}/{name}"));
    let Some(wanted) = flat.as_deref().or(within_game_folder(&path)) else {
        let fits = member.size() <= FileKind::Asset.largest();
        return if fits { Ok(Place::Stray(name.to_owned())) } else { Err(too_large(FileKind::Asset)) };
    };
    let kind = FileKind::of(wanted).ok_or("has a name that not every system can store")?;
    Ok(Place::At(wanted.to_owned(), kind))
}

/// The end of a path that is a game path, without the folders that it was packed in.
fn within_game_folder(path: &str) -> Option<&str> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    starts.map(|start| &path[start..]).find(|end| FileKind::of(end).is_some())
}

fn map_name(bsp: &str) -> Result<MapName, jump_runs::InvalidMapName> {
    let name = bsp.rsplit(['/', '\\']).find(|part| !matches!(*part, "" | ".")).unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).parse()
}

fn too_large(kind: FileKind) -> String {
    format!("is larger than {}, the limit for its kind", Size(kind.largest()))
}
