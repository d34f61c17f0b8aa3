//! What a moderator should know of a package before publishing it.

use std::collections::BTreeMap;

use jump_mapfile::{Contents, bsp_path};
use jump_runs::api::MapState;

use super::assets::{self, Conflict};
use super::opening::OpenMap;
use super::packages::{self, Package, Status};
use super::{boards, credits};
use crate::db::{FileStore, Stored, Tx};
use crate::error::Result;
use crate::records::maps;

/// A package, and how it stands to what the library has.
#[derive(Debug, Clone)]
pub struct Review {
    pub package: Package,
    pub state: MapState,
    /// Each with its size in bytes.
    pub files: Vec<(String, u64)>,
    pub lacks: Vec<String>,
    pub conflicts: Vec<Conflict>,
    /// The package that it would replace.
    pub current: Option<Package>,
    /// How it differs from that one, in sentences.
    pub changes: Vec<String>,
    /// The parts in which it plays differently from the version that has times. If any, a moderator chooses its board.
    pub unlike_scoring: Vec<String>,
}

impl Review {
    pub fn of(tx: &mut Tx, store: &FileStore, package: Package) -> Result<Self> {
        let open = OpenMap::of(tx, store, &package)?;
        let can_be_published = matches!(package.status, Status::Waiting | Status::Former);
        let current = packages::current(tx, &package.map)?.filter(|_| can_be_published);
        let mut changes = Vec::new();
        if let Some(current) = &current {
            let old = OpenMap::of(tx, store, current)?;
            changes.extend(of_bsp(current, &old, &package, &open));
            let (before, after) = (old.contents()?, open.contents()?);
            changes.extend(of_settings(&before, &after));
            changes.extend(of_entities(&before, &after, current.fingerprint.entities != package.fingerprint.entities));
            changes.extend(of_files(&old, &open));
            let authors = credits::find(tx, &package.map)?.unwrap_or_default().authors;
            let new_authors = Some(&package.sender.credits.authors).filter(|new| !new.is_empty() && **new != authors);
            changes.extend(new_authors.map(|new| format!("Its authors go from \"{authors}\" to \"{new}\".")));
        }
        let scoring = boards::at_stake(tx, &package)?.filter(|_| can_be_published);
        let differences = scoring.map(|scoring| {
            jump_runs::Fingerprint { physics: package.fingerprint.physics, ..scoring }.differences(&package.fingerprint)
        });
        Ok(Self {
            state: maps::require(tx, &package.map)?.state,
            files: open.files.iter().filter_map(|(path, file)| Some((path.clone(), file.as_ref()?.size))).collect(),
            lacks: open.files.iter().filter(|(_, file)| file.is_none()).map(|(path, _)| path.clone()).collect(),
            conflicts: if can_be_published { assets::conflicts(tx, &package)? } else { Vec::new() },
            unlike_scoring: differences.iter().flatten().map(ToString::to_string).collect(),
            current,
            changes,
            package,
        })
    }
}

fn of_bsp(current: &Package, old: &OpenMap, package: &Package, new: &OpenMap) -> Option<String> {
    let path = bsp_path(&package.map);
    let geometry = if current.fingerprint.bsp == package.fingerprint.bsp { "the same" } else { "other" };
    (old.files.get(&path) != new.files.get(&path)).then(|| {
        format!(
            "It is another BSP, with {geometry} geometry. Players who have the old one must delete it, since clients \
             never download a name twice."
        )
    })
}

fn of_settings(before: &Contents, after: &Contents) -> Vec<String> {
    let describe = |mset: &jump_mapfile::Mset| {
        format!("The setting {} goes from {} to {}.", mset.name, mset.value(&before.msets), mset.value(&after.msets))
    };
    after.msets.differences(&before.msets).map(describe).collect()
}

fn of_entities(before: &Contents, after: &Contents, plays_differently: bool) -> Option<String> {
    let mut gains = BTreeMap::<&str, i32>::new();
    for (contents, step) in [(before, -1), (after, 1)] {
        contents.entities.iter().for_each(|entity| *gains.entry(entity.classname()).or_default() += step);
    }
    let counts = gains.iter().filter(|(_, gain)| **gain != 0).map(|(class, gain)| format!("{gain:+} {class:.40}"));
    listed("Entities", counts.collect())
        .or_else(|| plays_differently.then(|| "Entities that bear on play have moved or changed.".to_owned()))
}

fn of_files(old: &OpenMap, new: &OpenMap) -> Vec<String> {
    let of = |map: &OpenMap, path: &str| map.files.get(path).copied().flatten();
    let paths = |map: &OpenMap, test: &dyn Fn(Option<Stored>, Option<Stored>) -> bool| -> Vec<String> {
        let others = map.files.keys().filter(|path| **path != bsp_path(&map.map));
        others.filter(|path| test(of(old, path), of(new, path))).cloned().collect()
    };
    let lists = [
        listed("New files", paths(new, &|old, new| old.is_none() && new.is_some())),
        listed("Changed files", paths(new, &|old, new| old.zip(new).is_some_and(|(old, new)| old != new))),
        listed("Files that it no longer has", paths(old, &|old, new| old.is_some() && new.is_none())),
    ];
    lists.into_iter().flatten().collect()
}

/// A sentence with the first few of some things, if there are any.
pub fn listed(title: &str, things: Vec<String>) -> Option<String> {
    const SHOWN: usize = 8;
    let more = things.len().checked_sub(SHOWN + 1).map(|more| format!(" and {} more", more + 1)).unwrap_or_default();
    (!things.is_empty()).then(|| format!("{title}: {}{more}.", things[..things.len().min(SHOWN)].join(", ")))
}
