//! Finds the maps whose settings meant something else on the source's server.

use std::collections::BTreeSet;

use jump_mapfile::{Class, Contents, MapFiles, Mset, Msets};
use jump_runs::MapName;
use rayon::prelude::*;

use super::source::Source;

/// All the settings that Refresh knows.
const REFRESH_MSETS: [&str; 8] =
    ["checkpoints", "gravity", "damage", "fasttele", "rocket", "grenadelauncher", "hyperblaster", "bfg"];

/// One line for each difference, by map. It covers the source's installed maps, and those with a settings file.
pub fn list(source: &Source) -> Vec<String> {
    let files = MapFiles::scan(source.jump.path(), &[]);
    let Ok(ent) = source.jump.subfolder("ent") else { return Vec::new() };
    let configured: Vec<_> = ent.files().filter_map(|file| Some(file.stem("cfg")?.to_ascii_lowercase())).collect();
    let names: BTreeSet<&str> = files.names().chain(configured.iter().map(String::as_str)).collect();
    let compare = if source.refresh.is_some() { from_refresh } else { from_classic };
    let of_map = |map: MapName| {
        let config = ent.find(&format!("{map}.cfg")).and_then(|file| file.read().ok()).unwrap_or_default();
        let loaded = files.contents(&map, &files.entity_text(&map).unwrap_or_default(), &Msets::default());
        let config = String::from_utf8_lossy(&config);
        let mut found = compare(&loaded, &config);
        let is_about_settings = |file: &str| file.ends_with(".cfg");
        found
            .extend(loaded.warnings.iter().filter(|warning| is_about_settings(&warning.file)).map(ToString::to_string));
        found.into_iter().map(|difference| format!("{map}: {difference}")).collect::<Vec<_>>()
    };
    names.into_par_iter().filter_map(|name| name.parse().ok()).flat_map_iter(of_map).collect()
}

fn from_classic(map: &Contents, config: &str) -> Vec<String> {
    let unquoted = statements(config).filter(|(_, value)| !value.starts_with('"'));
    let mut found = newly_honoured(map, unquoted, "the classic mod ignored it for lack of quotes");
    if map.msets.ezmode {
        found.push("with ezmode, recall no longer winds the clock back, so old times may be out of reach".to_owned());
    }
    found
}

fn from_refresh(map: &Contents, config: &str) -> Vec<String> {
    let in_map = map.entities[0].get("mset").unwrap_or_default().split_whitespace().collect::<Vec<_>>();
    let settings = statements(config).chain(in_map.chunks_exact(2).map(|pair| (pair[0], pair[1])));
    let unknown = settings.filter(|(name, _)| !REFRESH_MSETS.contains(name));
    let mut found = newly_honoured(map, unknown, "Refresh ignored it");
    if map.msets.rocket && !map.msets.grenadelauncher && has(map, "weapon_grenadelauncher") {
        found.push("with rocket, the grenade launcher is a weapon here, and was a finish in Refresh".to_owned());
    }
    if has(map, "func_door") {
        found.push("doors move at the classic mod's speed, where Refresh moved them all at 1000".to_owned());
    }
    if has(map, "trigger_push") {
        found.push("pads push at 3200 at most, as in the classic mod".to_owned());
    }
    if map.entities.iter().filter(|entity| entity.class() == Some(Class::PlayerDeathmatch)).count() > 1 {
        found.push(
            "it has several spawn points, and Refresh used the first alone; singlespawn \"1\" does that".to_owned(),
        );
    }
    found
}

/// Those of the settings that the source ignored which change play here.
fn newly_honoured<'a>(map: &Contents, ignored: impl Iterator<Item = (&'a str, &'a str)>, why: &str) -> Vec<String> {
    let defaults = Msets::default();
    ignored
        .filter_map(|(name, _)| Mset::find(name).ok())
        .filter(|mset| mset.affects_play && mset.value(&map.msets) != mset.value(&defaults))
        .map(|mset| format!("{} is {} here; {why}", mset.name, mset.value(&map.msets)))
        .collect()
}

fn statements(config: &str) -> impl Iterator<Item = (&str, &str)> {
    config
        .lines()
        .filter_map(|line| line.trim().split_once(char::is_whitespace))
        .map(|(name, value)| (name, value.trim()))
}

fn has(map: &Contents, classname: &str) -> bool {
    map.entities.iter().any(|entity| entity.classname() == classname)
}
