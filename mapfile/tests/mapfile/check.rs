//! The verdicts of the map check.

use jump_course::{Course, Entity};
use jump_mapfile::{MapFiles, Msets, Verdict};

use crate::folder::Folder;

fn verdict(course: Course) -> Verdict {
    Folder::with(&course).files().check("lane", &Msets::default()).verdict
}

fn unfinished() -> Course {
    Course::room("lane")
}

#[test]
fn each_fault_has_its_verdict() {
    let walls = |count| {
        (0..count)
            .fold(Course::lane(), |course, x| course.entity(Entity::new("func_wall").volume([x, 0, 0], [x + 1, 1, 1])))
    };
    let rocket = || unfinished().point("weapon_rocketlauncher", [0, 0, 24]);
    let flag = || unfinished().point("item_flag_team1", [0, 0, 24]);
    let cases = [
        (Course::lane(), Verdict::Playable),
        (rocket(), Verdict::Playable),
        (flag().point("item_flag_team2", [99, 0, 24]), Verdict::Playable),
        (Course::lane().entity(Entity::new("cpbox_small").key("target", "ordered")), Verdict::Playable),
        (walls(240), Verdict::Playable),
        (walls(254), Verdict::TooManyModels),
        (Course::lane().without("info_player_start").without("info_player_deathmatch"), Verdict::NoSpawn),
        (unfinished(), Verdict::NoFinish),
        (flag(), Verdict::NoFinish),
        (rocket().world_key("mset", "rocket 1"), Verdict::NoFinish),
        (unfinished().point("trigger_finish", [0, 0, 0]), Verdict::NoFinish),
        (Course::lane().point("key_pass", [9, 0, 24]).world_key("mset", "checkpoints 2"), Verdict::NoFinish),
        (Course::lane().world_key("mset", "lap_total 2"), Verdict::NoFinish),
        (Course::lane().point("misc_teleporter", [9, 0, 24]), Verdict::BrokenTargets),
        (Course::lane().entity(Entity::new("trigger_relay").key("target", "gone")), Verdict::BrokenTargets),
        (Course::lane().point("func_model", [0, 0, 0]), Verdict::UnknownClasses),
    ];
    for (index, (course, expected)) in cases.into_iter().enumerate() {
        assert_eq!(verdict(course), expected, "case {index}");
    }
}

#[test]
fn overrides_count() {
    let folder =
        Folder::with(&unfinished()).file("ent/lane.add", "{ classname weapon_railgun } { classname jumpbox_smal }");
    let report = folder.files().check("lane", &Msets::default());
    let details: Vec<_> = report.problems.iter().map(|problem| problem.detail.as_str()).collect();
    assert_eq!(details, ["\"jumpbox_smal\" is not an entity class (did you mean \"jumpbox_small\"?)"]);
}

#[test]
fn a_file_that_is_no_whole_map_is_unreadable() {
    let bsp = Course::lane().to_bsp();
    for bytes in [&b""[..], b"<html>Not found</html>", &bsp[..bsp.len() / 2]] {
        let report = Folder::empty().file("maps/lane.bsp", bytes).files().check("lane", &Msets::default());
        assert_eq!(report.verdict, Verdict::Unreadable);
    }
}

#[test]
fn real_maps_read_without_a_fault() {
    let Some(folder) = jump_skip::test_data("JUMP_TEST_MAPS") else { return };
    let mut files = MapFiles::scan(Folder::empty().path(), &[]);
    files.add_maps_folder(folder.as_ref());
    assert!(files.names().count() > 0);
    for name in files.names() {
        let report = files.check(name, &Msets::default());
        assert!(report.verdict > Verdict::NoSpawn, "{report:#?}");
    }
}
