//! Finishes, checkpoints, laps, start lines and flags.

use jump_testbed::{Course, Input, Setup, Team};

use super::{Ann, gate, lane, post, spot};

fn counts(ann: &Ann) -> Vec<String> {
    ann.told("Checkpoint ").iter().map(|line| line.split(' ').nth(1).unwrap().to_owned()).collect()
}

/// The lane with another finish in place of its railgun.
fn finishing_at(finish: jump_testbed::course::Entity, msets: &str) -> Course {
    lane(msets, []).without("weapon_railgun").entity(finish)
}

#[test]
fn every_kind_of_finish_ends_a_run() {
    let mut setup = Setup::new(Course::lane());
    let finishes = [
        post("weapon_bfg", 900, ""),
        post("weapon_finish", 900, ""),
        post("item_invulnerability", 900, ""),
        post("item_power_shield", 900, ""),
        gate("trigger_finish", 886..900, ""),
        gate("weapon_finish", 886..900, ""),
    ];
    for (index, finish) in finishes.iter().enumerate() {
        setup = setup.course(finishing_at(finish.clone(), "").named(&format!("finish{index}")));
    }
    let mut ann = Ann::joining(setup, Team::Hard);
    for index in 0..finishes.len() {
        ann.server.gamemap(&format!("finish{index}"));
        ann.server.command(ann.id, "team hard");
        assert_eq!(ann.hold(Input::IDLE, 600).time(), "2.984", "finish {index}");
    }
}

#[test]
fn a_weapon_that_an_mset_enables_is_no_finish() {
    let weapons = ["rocketlauncher", "grenadelauncher", "hyperblaster", "bfg", "railgun"];
    let posts = || (1..).zip(weapons).map(|(place, weapon)| post(&format!("weapon_{weapon}"), place * 100, ""));
    let others = [gate("trigger_finish", 600..610, "message=weapon_bfg"), gate("trigger_weapon", 700..710, "weapon=9")];
    let course =
        lane("rocket 1 hyperblaster 1 bfg 1 railgun 1", posts().chain(others)).point("weapon_shotgun", [900, 0, 24]);
    assert_eq!(Ann::on(course).time(), "2.984");

    let course =
        lane("grenadelauncher 1", [post("weapon_grenadelauncher", 200, ""), post("weapon_rocketlauncher", 450, "")]);
    assert_eq!(Ann::on(course).time(), "1.464");
}

#[test]
fn a_power_up_does_not_finish_on_easy() {
    assert!(!Ann::joining(Setup::new(finishing_at(post("item_enviro", 900, ""), "")), Team::Easy).run().has_finished());
}

#[test]
fn checkpoints_print_their_splits_and_open_the_finish() {
    let boxes = [post("cpbox_small", 300, "count=0"), post("cpbox_medium", 400, "count=0"), post("key_pass", 600, "")];
    let mut ann = Ann::on(lane("checkpoint_total 2", boxes));
    assert_eq!(ann.time(), "2.984");
    assert_eq!(
        ann.told("Checkpoint "),
        ["Checkpoint 1/2 at 0.960 seconds (split 0.960)", "Checkpoint 2/2 at 1.968 seconds (split 1.008)"]
    );
    assert!(ann.hud_shows("Chkpts: 2/2"));
    assert!(ann.restart().hud_shows("Chkpts: 0/2"));
}

#[test]
fn every_class_of_checkpoint_counts_once_and_too_few_do_not_finish() {
    let keys = [
        "data_cd",
        "power_cube",
        "pyramid",
        "data_spinner",
        "pass",
        "blue_key",
        "red_key",
        "airstrike_target",
        "commander_head",
    ];
    let classes =
        keys.map(|key| format!("key_{key}")).into_iter().chain((1..=5).map(|number| format!("cp_resize_{number}")));
    let items = (2..).zip(classes).map(|(place, class)| post(&class, place * 40, ""));
    let boxes = [
        post("cpbox_large", 700, "count=63"),
        post("jump_clip", 750, "message=checkpoint count=5 mins=_-8_-8_-8 maxs=_8_8_8"),
        post("cpbox_small", 800, "count=64"),
        post("key_pass", 820, ""),
    ];
    let mut ann = Ann::on(lane("checkpoints 16", items.chain(boxes)));
    assert!(!ann.run().has_finished());
    assert_eq!(counts(&ann).len(), 15);
    assert_eq!(ann.told("You need"), ["You need 16 checkpoint(s) to finish, and have 15."]);
}

#[test]
fn ordered_checkpoints_wait_for_their_turn() {
    let mut ann = Ann::on(lane(
        "checkpoints 2",
        [post("cpbox_small", 200, "count=2 target=ordered"), post("cpbox_small", 400, "count=1 target=ordered")],
    ));
    assert_eq!(counts(ann.go_to(450.0)), ["1/2"]);
    assert_eq!(ann.told("in order"), ["These checkpoints count in order: number 1 is next."]);
    assert!(ann.go_to(200.0).run().has_finished());
}

#[test]
fn checkpoints_can_be_cleared_taken_away_or_silent() {
    let mut ann = Ann::on(lane(
        "checkpoints 1",
        [
            post("cpbox_small", 100, "count=1"),
            post("cp_clear", 200, ""),
            post("cpbox_small", 300, "count=1"),
            post("cpbox_small", 400, "target=cp_clear"),
            post("cpbox_small", 500, "count=1"),
            post("cpbox_small", 600, "count=1 spawnflags=1"),
            post("cpbox_small", 700, "count=2 target=nodisplay"),
        ],
    ));
    assert!(ann.run().has_finished());
    assert_eq!((counts(&ann).len(), ann.told("1 checkpoint(s) cleared.").len()), (3, 3));
}

#[test]
fn a_store_keeps_checkpoints_and_joining_hard_drops_them() {
    let mut ann = Ann::joining(Setup::new(lane("checkpoints 1", [post("key_pass", -90, "")])), Team::Easy);
    ann.go_to(-80.0).go_to(100.0);
    ann.server.command(ann.id, "store");
    assert!(ann.restart().run().has_finished());
    ann.server.command(ann.id, "team hard");
    assert!(!ann.restart().run().has_finished());
}

#[test]
fn a_start_line_times_from_its_last_touch_and_clears_what_came_before() {
    for line in [post("start_line", 600, ""), post("cpbox_small", 599, "target=start_line")] {
        let mut ann =
            Ann::on(lane("", [post("key_pass", 100, ""), line.clone(), gate("jump_cpwall", 950..960, "count=1")]));
        assert_eq!(ann.time(), "0.800");
        assert!(ann.run().origin().x < 940.0);
    }
}

#[test]
fn laps_need_their_own_checkpoints_and_open_the_finish() {
    let marks = [gate("trigger_lapcp", 400..410, "count=3"), gate("trigger_lapcounter", 150..160, "count=1")];
    let mut ann = Ann::on(lane("lap_total 2", marks));
    assert!(!ann.run().has_finished());
    assert_eq!(ann.told("You need"), ["You need 2 laps to finish, and have done 0."]);
    ann.go_to(100.0).go_to(200.0).go_to(100.0);
    assert!(ann.hud_shows("Laps: 1/2"));
    assert!(ann.go_to(420.0).go_to(100.0).run().has_finished());
    assert_eq!(ann.told("Lap ").iter().map(|line| &line[..7]).collect::<Vec<_>>(), ["Lap 1/2", "Lap 2/2"]);
}

#[test]
fn a_flag_map_is_timed_from_flag_to_flag_for_both_sides() {
    let mut ann = Ann::on(lane(
        "",
        [
            post("item_flag_team1", 200, ""),
            post("weapon_shotgun", 400, ""),
            post("item_flag_team2", 700, ""),
            spot("info_player_team2", [850, 0, 25], "angle=180"),
        ],
    ));
    assert_eq!(ann.time(), "1.688");
    ann.server.command(ann.id, "team red");
    assert_eq!(ann.restart().origin().x, 850.0);
    assert_eq!(ann.server.run_to_finish(ann.id).line.split(" (").next(), Some("Ann finished in 1.600 seconds"));
}

#[test]
fn a_team_spawn_point_serves_once_and_singlespawn_keeps_the_first() {
    let pads = || [300, 500, 700].map(|x| spot("info_player_deathmatch", [x, 0, 30], ""));
    let starts =
        |ann: &mut Ann| (0..20).map(|_| ann.restart().origin().x as i32).collect::<std::collections::BTreeSet<_>>();
    let mut ann = Ann::on(lane("", pads()).point("info_player_team1", [100, 0, 25]));
    assert_eq!(ann.origin().x, 100.0);
    assert_eq!(starts(&mut ann), [300, 500, 700].into());
    assert_eq!(ann.origin().z, 38.125, "she stands on the pad");
    assert_eq!(starts(&mut Ann::on(lane("singlespawn 1", pads()))), [300].into());
}

#[test]
fn items_fall_unless_the_map_says_otherwise() {
    let high = |msets| finishing_at(spot("weapon_railgun", [900, 0, 400], ""), msets);
    let mut ann = Ann::on(high(""));
    assert!(ann.run().has_finished());
    assert!(!Ann::on(high("droptofloor 0")).run().has_finished());
    assert!(
        !Ann::on(finishing_at(spot("weapon_railgun", [900, 0, 5], ""), "")).run().has_finished(),
        "it is inside the floor"
    );
}

#[test]
fn override_files_change_the_course() {
    let setup = Setup::new(Course::lane())
        .file("mapsent/lane.ent", "{ classname worldspawn } { classname info_player_start origin 0 0 25 } { classname weapon_bfg origin 100 0 24 }")
        .file("ent/lane.rem", "JumpMod059\r\nweapon_bfg")
        .file("ent/lane.add", "{\r\nclassname weapon_railgun\r\norigin 900 0 24\r\n}\r\n{ classname key_pass origin 300 0 24 }")
        .file("ent/lane.cfg", "\u{feff}CHECKPOINTS\t1\r\ngravty 5");
    let mut ann = Ann::joining(setup, Team::Hard);
    assert_eq!((ann.time(), counts(&ann)), ("2.984".to_owned(), vec!["1/1".to_owned()]));
    let warning = "ent/lane.cfg line 2: \"gravty\" is not a map setting (did you mean \"gravity\"?)";
    assert!(ann.server.console_lines().iter().any(|line| line == warning));
}
