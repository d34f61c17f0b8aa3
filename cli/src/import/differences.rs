//! Finds the maps that play differently here whichever way their files are read.

use std::collections::BTreeSet;

use jump_mapfile::{Class, Contents, MapFiles, Msets};
use jump_runs::MapName;
use rayon::prelude::*;

use super::source::Source;

/// One line for each difference, by map. It covers the source's installed maps, and those with a settings file.
pub fn list(source: &Source) -> Vec<String> {
    let files = MapFiles::scan(source.jump.path(), &[]);
    let Ok(ent) = source.jump.subfolder("ent") else { return Vec::new() };
    let configured: Vec<_> = ent.files().filter_map(|file| Some(file.stem("cfg")?.to_ascii_lowercase())).collect();
    let names: BTreeSet<&str> = files.names().chain(configured.iter().map(String::as_str)).collect();
    let is_refresh = source.refresh.is_some();
    let of_map = |map: MapName| {
        let loaded = files.contents(&map, &files.entity_text(&map).unwrap_or_default(), &Msets::default());
        let mut found = if is_refresh { from_refresh(&loaded) } else { Vec::new() };
        let is_about_settings = |file: &str| file.ends_with(".cfg");
        found
            .extend(loaded.warnings.iter().filter(|warning| is_about_settings(&warning.file)).map(ToString::to_string));
        found.into_iter().map(|difference| format!("{map}: {difference}")).collect::<Vec<_>>()
    };
    names.into_par_iter().filter_map(|name| name.parse().ok()).flat_map_iter(of_map).collect()
}

fn from_refresh(map: &Contents) -> Vec<String> {
    const FASTEST_PAD: f32 = 320.0;
    let of_class = |class| map.entities.iter().filter(move |entity| entity.class() == Some(class));
    let has_fast_pad = of_class(Class::Push).any(|pad| pad.float_or("speed", 1000.0) > FASTEST_PAD);
    let has_teleporter = of_class(Class::Teleporter).chain(of_class(Class::TriggerTeleport)).next().is_some();
    let found = [
        (has_fast_pad, "pads push at 3200 at most, as in the classic mod"),
        (
            has_teleporter && map.msets.fasttele,
            "with fasttele a teleporter still stops the player, as in the classic mod",
        ),
    ];
    found.into_iter().filter(|&(applies, _)| applies).map(|(_, difference)| difference.to_owned()).collect()
}
