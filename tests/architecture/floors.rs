//! Imports point down the manual's table of floors.

use std::collections::BTreeMap;

use crate::imports::{Source, in_a_cycle, sources};

const CORE: u32 = 1;
/// Above every floor: the list of features, and the test that writes the manual's tables from it.
const ROOF: [&str; 2] = ["features", "manual"];
/// All that any floor may take from the crate's root.
const FROM_THE_ROOT: [&str; 4] = ["FEATURES", "PURPOSES", "each_feature", "VERSION"];

/// Rows such as ``| 2 The rules | `weapon`, `world` | ... |``.
pub fn floors() -> BTreeMap<String, u32> {
    let manual = crate::read("docs/architecture.md");
    let rows = manual.lines().skip_while(|line| !line.starts_with("| Floor ")).skip(2);
    let mut floors = BTreeMap::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        let floor = cells[1].split(' ').next().unwrap().parse().unwrap();
        floors.extend(cells[2].split(", ").map(|folder| (folder.trim_matches('`').to_owned(), floor)));
    }
    floors
}

fn game_sources() -> Vec<Source> {
    sources("src").into_iter().filter(|source| !ROOF.contains(&source.module.as_str())).collect()
}

#[test]
fn every_folder_has_a_floor_in_the_manual() {
    let folders: std::collections::BTreeSet<String> = game_sources().into_iter().map(|source| source.module).collect();
    assert_eq!(folders, floors().into_keys().collect());
}

#[test]
fn imports_point_down() {
    let (floors, mut upward) = (floors(), Vec::new());
    for source in game_sources() {
        for name in source.imports().into_iter().filter(|name| !FROM_THE_ROOT.contains(&name.as_str())) {
            if floors.get(&name).is_none_or(|floor| *floor > floors[&source.module]) {
                upward.push(format!("src/{} uses crate::{name}", source.file.display()));
            }
        }
    }
    assert!(upward.is_empty(), "reach a higher floor through a hook or an event: {upward:#?}");
}

#[test]
fn features_form_no_cycle() {
    let (floors, sources) = (floors(), game_sources());
    assert_eq!(in_a_cycle(sources.iter().filter(|source| floors[&source.module] > CORE)), [""; 0]);
}

/// The core could call such a method without importing anything.
#[test]
fn no_feature_adds_a_public_method_to_the_cores_types() {
    let floors = floors();
    for source in game_sources().iter().filter(|source| floors[&source.module] > CORE) {
        for name in ["Game", "Level", "Player", "Players"] {
            for block in source.text.split(&format!("\nimpl {name} {{")).skip(1) {
                let block = block.split("\n}").next().unwrap();
                assert!(!block.contains("pub fn") && !block.contains("pub(crate) fn"), "{}", source.file.display());
            }
        }
    }
}
#[test]
fn the_services_modules_form_no_cycle() {
    assert_eq!(in_a_cycle(&sources("global/src")), [""; 0]);
}
