//! `jumpctl maps`.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use jump_course::Course;
use tempfile::TempDir;

fn maps(action: &str, dir: &Path, rest: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_jumpctl")).args(["maps", action]).arg(dir).args(rest).output().unwrap()
}

fn jump_folder() -> TempDir {
    let dir = TempDir::new().unwrap();
    for folder in ["maps", "ent"] {
        fs::create_dir(dir.path().join(folder)).unwrap();
    }
    fs::write(dir.path().join("maps/lane.bsp"), Course::lane().to_bsp()).unwrap();
    fs::write(dir.path().join("maps/hall.bsp"), Course::room("hall").to_bsp()).unwrap();
    fs::write(dir.path().join("ent/lane.cfg"), "gravity \"400\"\ngravty 1").unwrap();
    dir
}

#[test]
fn the_table_has_every_verdict_and_warning() {
    let dir = jump_folder();
    let output = maps("check", dir.path(), &[]);
    assert!(output.status.success());
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "map   verdict    detail\n\
         hall  no finish  add a trigger_finish, or a weapon that no mset makes usable\n\
         lane  playable\n\
         lane  warning    ent/lane.cfg line 2: \"gravty\" is not a map setting (did you mean \"gravity\"?)\n\
         \n2 checked: 1 playable, 1 no finish\n"
    );
}

#[test]
fn the_maps_folder_gives_json_with_the_overrides_beside_it() {
    let dir = jump_folder();
    let output = maps("check", &dir.path().join("maps"), &["--json"]);
    let reports: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&reports[0]["verdict"], &reports[1]["warnings"][0]["line"]), (&"no_finish".into(), &2.into()));
}

#[test]
fn strict_fails_on_any_fault() {
    let dir = jump_folder();
    assert!(!maps("check", dir.path(), &["--strict"]).status.success());
    assert!(maps("check", dir.path(), &["--strict", "lane"]).status.success());
}

#[test]
fn a_folder_without_maps_is_an_error() {
    let output = maps("check", TempDir::new().unwrap().path(), &[]);
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("has no maps"));
}

#[test]
fn what_show_prints_replaces_the_entities_without_changing_the_version() {
    let dir = jump_folder();
    let shown = maps("show", dir.path(), &["lane"]).stdout;
    assert!(String::from_utf8_lossy(&shown).contains("// mset gravity \"400\""));
    fs::create_dir(dir.path().join("mapsent")).unwrap();
    fs::write(dir.path().join("mapsent/lane.ent"), &shown).unwrap();
    assert_eq!(maps("show", dir.path(), &["lane"]).stdout, shown);
}
