//! The order of `src/features.rs`.

use crate::floors::floors;

/// Each phase's name, with its features in order.
fn phases() -> Vec<(String, Vec<String>)> {
    let text = crate::read("src/features.rs");
    let list = text.split("\nphases! {").nth(1).unwrap().split("\n}").next().unwrap();
    let mut phases: Vec<(String, Vec<String>)> = Vec::new();
    for line in list.lines().map(str::trim).filter(|line| !line.starts_with(['/', '#'])) {
        if let Some(name) = line.strip_suffix(" {") {
            phases.push((name.to_owned(), Vec::new()));
        } else if let Some(feature) = line.strip_suffix(',') {
            phases.last_mut().unwrap().1.push(feature.to_owned());
        }
    }
    phases
}

fn phase(name: &str) -> Vec<String> {
    phases().into_iter().find(|(known, _)| known == name).unwrap().1
}

#[test]
fn the_phases_keep_their_order() {
    let names: Vec<String> = phases().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["Hosting", "Rules", "Practice", "Recording", "Measuring", "Watching", "Screen", "Community"]);
}

/// Another order gives other paths, so it needs a new version of the rules.
#[test]
fn what_moves_and_records_a_run_keeps_its_order() {
    assert_eq!(
        phase("Rules"),
        ["world::Respawns", "weapon::Gear", "world::Entities", "weapon::Shots", "world::Aftermath"]
    );
    assert_eq!(phase("Recording"), ["replay::Witness", "replay::Recorder", "verify::Verifying"]);
}

#[test]
fn the_floor_of_the_rules_acts_in_its_own_phase_alone() {
    let floors = floors();
    for (phase, features) in phases() {
        for feature in features {
            assert_eq!(floors[feature.split("::").next().unwrap()] == 2, phase == "Rules", "{feature} in {phase}");
        }
    }
}

#[test]
fn only_the_phases_before_the_recorder_can_change_a_command() {
    let early = ["Rules", "Practice", "Recording"].map(phase).concat();
    for source in crate::imports::sources("src") {
        for block in source.text.split("\nimpl Feature for ").skip(1) {
            let feature = format!("{}::{}", source.module, block.split(' ').next().unwrap());
            let changes_commands = block.split("\n}").next().unwrap().contains("fn before_move(");
            assert!(!changes_commands || early.contains(&feature), "{feature} has before_move");
        }
    }
}

#[test]
fn a_chase_copies_a_view_that_is_complete() {
    let watching = phase("Watching");
    let place = |feature: &str| watching.iter().position(|known| known == feature).unwrap();
    assert!(
        place("replay::Viewer") < place("spectate::Chase") && place("spectate::Chase") < place("spectate::Jumpers")
    );
}
