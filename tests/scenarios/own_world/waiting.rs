//! Long waits and laps before a start leave a short replay that verifies.

use std::ops::Range;

use jump_runs::Verdict;
use jump_runs::replay::Replay;
use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, Link, PlayerId, Server, Setup, Team, test_data};

use super::{BOTH, alone, lane_with_door};
use crate::verify::{all_verified, verifier_for};
use crate::world::{gate, lane, spot};

/// It is an item, and one that touches the floor is left out.
fn start_line(x: Range<i32>) -> Entity {
    Entity::new("start_line").volume([x.start, -120, 4], [x.end, 120, 128])
}

/// The only run of a server, which must verify and hold little besides itself.
fn short_replay(server: &mut Server, ann: PlayerId) -> Replay {
    server.run_to_finish(ann);
    let replay = all_verified(server.sandbox()).remove(0);
    assert!(replay.moment_of(0) > -15_000.0 && replay.encode().len() < 4000, "{}", replay.moment_of(0));
    replay
}

#[test]
fn seven_minutes_on_a_spawn_over_a_start_line_a_teleporter_or_a_pad() {
    let spawns = [
        vec![start_line(-32..32)],
        vec![
            gate("trigger_teleport", -32..32, "target=far"),
            spot("info_teleport_destination", [300, 0, 60], "targetname=far"),
        ],
        vec![gate("trigger_push", -32..32, "angles=-45_0_0 speed=50")],
    ];
    for entities in spawns {
        let (mut server, ann) = alone(&lane("", entities), false);
        server.set_link(ann, Link { msec: 50, ..Link::default() });
        server.await_workers(false);
        server.wait(7 * 60_000);
        server.await_workers(true);
        assert!(short_replay(&mut server, ann).inputs.unwrap().beginning.skipped_ms > 400_000);
    }
}

/// A replay begins at the latest snapshot that leaves it a margin.
#[test]
fn a_wait_at_the_spawn_takes_a_snapshot_of_the_world_every_two_seconds() {
    let begins_at = [6000, 6500, 7000, 7500, 8000].map(|wait| {
        let (mut server, ann) = alone(&lane_with_door("wait=-1", ""), true);
        server.wait(wait);
        short_replay(&mut server, ann).inputs.unwrap().beginning.skipped_ms
    });
    let steps: Vec<u32> = begins_at.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0).collect();
    assert!(matches!(steps[..], [2000..=2100]), "{begins_at:?}");
}

fn lapped(is_own: bool) -> (Server, Replay) {
    let course: Course = lane(
        "rocket 1",
        [
            start_line(100..110),
            spot("weapon_rocketlauncher", [200, 0, 24], ""),
            gate("func_door", 300..316, "angle=-1"),
        ],
    );
    let (mut server, ann) = alone(&course, is_own);
    for _ in 0..15 {
        server.hold(ann, Input::FORWARD, 1500);
        server.hold(ann, Input::BACK.attacking(), 2000);
    }
    server.wait(1500);
    let replay = short_replay(&mut server, ann);
    (server, replay)
}

#[test]
fn laps_over_a_start_line_without_kill() {
    for is_own in BOTH {
        let (server, mut replay) = lapped(is_own);
        let beginning = &mut replay.inputs.as_mut().unwrap().beginning;
        assert!(beginning.skipped_ms > 35_000, "{beginning:?}");

        beginning.velocity[0] = 8 * 900;
        let verdict = verifier_for(server.sandbox()).verify(&replay).unwrap();
        assert!(matches!(&verdict, Verdict::Mismatch { reason, .. } if reason.contains("at a walk")), "{verdict}");
    }
}

/// Each map gets a finish on its spawn points, which appears after half a minute.
#[test]
fn items_are_where_each_real_map_leaves_them() {
    let Some(folder) = test_data("JUMP_TEST_MAPS") else { return };
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "bsp")) {
        let map = path.file_stem().unwrap().to_str().unwrap();
        let setup =
            Setup::from_bsp(&path).file(format!("ent/{map}.cfg"), "singlespawn 1\ncheckpoint_total 0\nlap_total 0");
        let mut server = setup.filtering_entities().start();
        let ann = server.join("Ann", Team::Hard);
        let [x, y, z] = server.origin(ann).to_array();
        let finish = format!(
            r#"{{ "classname" "trigger_always" "delay" "30" "target" "finisher" }}
            {{ "classname" "target_spawner" "targetname" "finisher" "target" "weapon_railgun" "origin" "{x} {y} {z}" }}"#
        );
        server.sandbox().write(format!("ent/{map}.add"), finish).unwrap();
        server.gamemap(map);
        server.skip(28);
        server.command(ann, "team hard");
        server.finish_with(ann, Input::CROUCH);
        assert_eq!(all_verified(server.sandbox()).len(), 1, "{map}");
    }
}
