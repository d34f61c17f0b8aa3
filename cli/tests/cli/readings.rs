//! Maps with imported records keep playing as they did.

use std::fs;

use jump_course::Course;

use crate::folders::{PORT, Scratch};

const CAUSE: &str = "ent/lane.cfg line 1: gravity is 800 in classic, which needs a name, a space and a value in quotes; \
                     read generously, it is 200";

/// `lane` has records and a line that classic ignored, `#go!_12` has only records, and `pit` only such a line.
fn classic_server() -> Scratch {
    let scratch = Scratch::with_classic();
    for map in ["lane", "#go!_12", "pit"] {
        scratch.write(&format!("old/maps/{map}.bsp"), Course::lane().to_bsp());
    }
    scratch.write("old/ent/lane.cfg", "gravity 200\n");
    scratch.write("old/ent/pit.cfg", "gravity 200\n");
    scratch
}

fn readings(scratch: &Scratch) -> Vec<String> {
    let files = scratch.contents("new/ent").into_iter().filter(|(path, _)| path.extension().unwrap() == "reading");
    files
        .map(|(path, word)| format!("{} {}", path.file_stem().unwrap().display(), word.trim_ascii().escape_ascii()))
        .collect()
}

#[test]
fn an_import_marks_and_names_the_affected_maps_alone() {
    let scratch = classic_server();
    let named = format!("Read as in classic, where their records were set:\n  lane: {CAUSE}\n\n");
    assert!(scratch.run(&format!("import old --into {PORT} --dry-run")).contains(&named));
    assert!(!scratch.path("new").exists());
    assert!(scratch.import().contains(&named));
    assert_eq!(readings(&scratch), ["lane classic"]);
}

#[test]
fn a_map_that_cannot_be_examined_is_marked_all_the_same() {
    let scratch = classic_server();
    fs::remove_file(scratch.path("old/maps/#go!_12.bsp")).unwrap();
    assert!(scratch.import().contains("the maps whose .bsp is not here to be examined (1)"));
    assert_eq!(readings(&scratch), ["#go!_12 classic", "lane classic"]);
}

#[test]
fn the_settings_file_tells_which_classic_mod_it_was() {
    let scratch = classic_server();
    scratch.write("old/jump_mod.cfg", "gannouncements \"0\"\n");
    scratch.write("old/ent/#go!_12.cfg", "railgun \"1\"\n");
    scratch.import();
    assert_eq!(readings(&scratch), ["lane 1.35ger"]);
}

#[test]
fn one_command_catches_up_and_leaves_a_mappers_choice_alone() {
    let scratch = classic_server();
    scratch.import();
    fs::rename(scratch.path("old/maps"), scratch.path("new/maps")).unwrap();
    fs::remove_file(scratch.path("new/ent/lane.reading")).unwrap();
    let gravity_is_200 = || scratch.run("maps show new lane").contains("// mset gravity \"200\"");
    assert!(gravity_is_200() && scratch.run("maps check new lane").contains(&format!("read: generous  {CAUSE}")));

    let report = scratch.run(&format!("maps match-records {PORT}"));
    assert!(report.contains(CAUSE) && report.contains("Given another reading: 1."), "{report}");
    assert!(!gravity_is_200() && scratch.run("maps check new lane").contains(&format!("read: classic  {CAUSE}")));

    scratch.write("new/ent/lane.reading", "Generous\r\n");
    assert!(scratch.run(&format!("maps match-records {PORT}")).contains("ent/lane.reading says generous"));
    scratch.import();
    assert!(gravity_is_200());
}
