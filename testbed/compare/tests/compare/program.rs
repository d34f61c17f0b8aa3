//! `scripts/compare` as a user runs it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::process::Command;

use jump_compare::{Case, first_difference, generate, part_names, parts_of, play};
use jump_testbed::built_library;
use jump_testbed::host::Engine;

/// The exit status and all that was printed.
fn compare(library: impl AsRef<OsStr>, arguments: &[&str]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_jump-compare")).arg(library).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
fn our_game_agrees_with_itself() {
    let (status, report) = compare(built_library("q2jump"), &["--seeds", "0..6"]);
    assert!(status == 0 && report.contains(" 6 agree in every command"), "{report}");
}

#[test]
fn another_game_is_reported_with_a_seed_that_shows_the_same_difference() {
    let stock = Engine::stock_game().unwrap();
    let (status, report) = compare(&stock, &["--seeds", "7..8"]);
    assert!(status == 1 && report.contains(" 1 are unexplained") && report.contains("add --seed 7"), "{report}");
    let difference = report.split_once("UNEXPLAINED: ").unwrap().1.lines().take(3).collect::<Vec<_>>().join("\n");

    let (status, shown) = compare(&stock, &["--seed", "7"]);
    assert!(status == 1 && shown.contains(&difference) && shown.contains("\"worldspawn\""), "{shown}");
}

#[test]
fn a_file_that_is_no_game_is_refused_with_the_reason() {
    let (status, report) = compare("missing.so", &[]);
    assert!(status == 2 && report.contains("missing.so is not a file"), "{report}");
    let (status, report) = compare(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"), &[]);
    assert!(status == 2 && report.contains("Cargo.toml does not run"), "{report}");
}

#[test]
fn a_saved_case_reads_back_and_a_broken_one_names_its_row() {
    let folder = tempfile::tempdir().unwrap();
    let (status, shown) = compare(built_library("q2jump"), &["--seed", "2", "--save", folder.path().to_str().unwrap()]);
    assert!(status == 0 && shown.contains("They agree in every command."), "{shown}");
    let case = Case::read(folder.path()).unwrap();
    assert_eq!(case.scenario.rows, generate(2).rows);
    assert_eq!(first_difference(&play(None, &case.scenario), &case.expected), None);

    let input = folder.path().join("input.csv");
    let text = fs::read_to_string(&input).unwrap();
    fs::write(&input, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Case::read(folder.path()).unwrap().scenario, case.scenario);
    fs::write(&input, text.replacen("move,25", "move,fast", 1)).unwrap();
    assert!(Case::read(folder.path()).unwrap_err().to_string().ends_with("input.csv row 1"));
}

#[test]
fn a_seed_always_gives_the_same_scenario_and_every_part_turns_up() {
    assert!(generate(5) == generate(5) && generate(5).rows != generate(6).rows);
    let drawn: BTreeSet<_> = (0..1000).flat_map(parts_of).collect();
    assert_eq!(drawn.len(), part_names().count(), "a part is never drawn, or two share a name");
}
