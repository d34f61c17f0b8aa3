//! Whose doors and lifts a player sees and hears.

use jump_runs::replay::Replay;
use jump_sql::Database;
use jump_sql::finish::SaveRun;
use jump_testbed::{Input, PlayerId, Profile, Server, Setup, Team};

use super::{alone, height_for, lane_with_door, lane_with_lift, run_past, start};
use crate::verify::{all_verified, bests};
use crate::world::{gate, lane, spot};

const OPEN: f32 = 122.0;

#[test]
fn a_door_opens_for_one_player_and_their_chaser_and_outlasts_kill() {
    let (mut server, ann) = alone(&lane_with_door("wait=-1", ""), true);
    let (bob, chaser, idler) = (server.join("Bob", Team::Hard), server.connect("Cy"), server.connect("Di"));
    server.command(chaser, "chase Ann");
    run_past(&mut server, ann, 120.0);
    server.wait(1000);
    assert_eq!([ann, chaser, bob, idler].map(|player| height_for(&server, player)), [OPEN, OPEN, 0.0, 0.0]);

    server.command(ann, "kill");
    server.command(chaser, "chase Bob");
    assert_eq!([ann, chaser].map(|player| height_for(&server, player)), [OPEN, 0.0]);
    server.wait(500);
    assert_eq!(server.run_to_finish(ann).time, "2.984");
    all_verified(server.sandbox());

    server.disconnect(ann);
    let eve = server.join("Eve", Team::Hard);
    assert_eq!(height_for(&server, eve), 0.0, "she has Ann's slot, and not her world");
}

#[test]
fn a_wall_that_one_player_breaks_is_there_for_the_other() {
    let course =
        lane("", [gate("func_explosive", 500..516, "targetname=wall"), gate("trigger_once", -90..-80, "target=wall")]);
    let (mut server, ann) = alone(&course, true);
    let bob = server.join("Bob", Team::Hard);
    server.hold(ann, Input::BACK, 500);
    let brushes = |server: &Server, player| {
        server.entities_seen_by(player).iter().filter(|entity| entity.packed_solid() != 0).count()
    };
    assert_eq!([ann, bob].map(|player| brushes(&server, player)), [0, 1]);
    server.press(bob, Input::FORWARD);
    server.run_to_finish(ann);
    assert!((480.0..500.0).contains(&server.origin(bob).x));
}

#[test]
fn a_laser_shines_for_the_player_who_switched_it_on() {
    let course =
        lane("", [spot("target_laser", [500, 0, 200], "targetname=go"), gate("trigger_once", 100..110, "target=go")]);
    let (mut server, ann) = alone(&course, true);
    let bob = server.join("Bob", Team::Hard);
    run_past(&mut server, ann, 120.0);
    server.wait(1500);
    let beams = |player| server.entities_seen_by(player).iter().filter(|entity| entity.origin.x == 500.0).count();
    assert_eq!([ann, bob].map(beams), [1, 0]);
}

#[test]
fn only_its_rider_hears_a_lift_and_it_waits_while_their_commands_do() {
    let (mut server, ann) = alone(&lane_with_lift(), true);
    let bob = server.join("Bob", Team::Hard);
    run_past(&mut server, ann, 240.0);
    server.wait(1000);
    let hears = |player| server.inbox(player).sound_names().iter().any(|name| name.contains("pt1_strt"));
    assert_eq!([ann, bob].map(hears), [true, false]);

    server.silence(ann);
    server.wait(300);
    let waiting_at = height_for(&server, ann);
    server.wait(2000);
    assert!(waiting_at > -250.0 && waiting_at == height_for(&server, ann));
}

#[test]
fn a_ride_looks_smooth_on_a_bad_link_with_a_slow_clock() {
    for seed in 0..4 {
        let (mut server, ann) = alone(&lane_with_lift(), true);
        server.set_profile(ann, Profile::yamagi(120, 120).over_a_bad_path(40, 0.0, seed));
        run_past(&mut server, ann, 240.0);
        server.wait(500);
        let mut look = || {
            server.frame();
            (height_for(&server, ann), server.origin(ann).z)
        };
        let heights: Vec<(f32, f32)> = (0..20).map(|_| look()).collect();
        for pair in heights.windows(2) {
            assert!((8.5..=11.5).contains(&(pair[1].0 - pair[0].0)), "{heights:?}");
            assert!(((pair[1].1 - pair[1].0) - (pair[0].1 - pair[0].0)).abs() <= 0.25, "she stays on it: {heights:?}");
        }
    }
}

fn assert_the_lift_carries_the_replay(server: &mut Server, viewer: PlayerId) {
    server.command(viewer, "replay");
    server.until("half of the ride", |server| server.origin(viewer).z > 150.0);
    for _ in 0..8 {
        let feet_above_lift = server.origin(viewer).z - 24.0 - (308.0 + height_for(server, viewer));
        assert!(feet_above_lift.abs() <= 16.0, "{feet_above_lift}");
        server.frame();
    }
}

#[test]
fn a_viewer_sees_the_lift_of_the_replay_and_can_take_it_over() {
    let (mut server, ann) = alone(&lane_with_lift(), true);
    server.run_to_finish(ann);
    let (bob, idler) = (server.connect("Bob"), server.connect("Di"));
    assert_the_lift_carries_the_replay(&mut server, bob);
    assert_eq!(height_for(&server, idler), -300.0);
    assert_the_lift_carries_the_replay(&mut server, bob);

    let seen = height_for(&server, bob);
    server.command(bob, "takeover");
    server.wait(1000);
    assert!((height_for(&server, bob) - seen).abs() <= 10.0, "it waits for his first key");
    server.hold(bob, Input::FORWARD, 4000);
    assert!(server.inbox(bob).line_with("Practice time").is_some());
}

#[test]
fn replays_from_a_shared_world_and_without_inputs_show_their_lift_too() {
    let (mut recorder, ann) = alone(&lane_with_lift(), false);
    recorder.run_to_finish(ann);
    let shared: Replay = bests(recorder.sandbox()).remove(0);
    for replay in [shared.without_inputs(), shared] {
        let setup = Setup::new(lane_with_lift()).filtering_entities();
        let save = SaveRun { replay: Some(replay.encode().into()), ..replay.header.run.clone().into() };
        Database::create(&setup.sandbox().port_dir()).unwrap().run(save).unwrap();
        setup.sandbox().hand_over().unwrap();
        let mut server = setup.start();
        let bob = server.connect("Bob");
        assert_the_lift_carries_the_replay(&mut server, bob);
    }
}

#[test]
fn recall_and_rewind_bring_the_lift_back_even_after_a_restart() {
    let mut server = start(&lane_with_lift(), true);
    let ann = server.join("Ann", Team::Easy);
    run_past(&mut server, ann, 240.0);
    server.wait(1000);
    server.frame();
    let (stored, feet) = (height_for(&server, ann), server.origin(ann).z);
    server.send(ann, "store midway");
    server.frames(15);
    server.send(ann, "rewind 1.5");
    server.frame();
    assert_eq!((height_for(&server, ann), server.origin(ann).z), (stored, feet));

    server.hold(ann, Input::FORWARD, 3000);
    server.settle();
    server.restart();
    let ann = server.join("Ann", Team::Easy);
    server.send(ann, "recall midway");
    server.frame();
    assert_eq!((height_for(&server, ann), server.origin(ann).z), (stored + 10.0, feet + 10.0));
}

#[test]
fn entrants_of_a_heat_start_with_equal_worlds() {
    let (mut server, ann) = alone(&lane_with_door("speed=10 wait=-1", ""), true);
    let bob = server.join("Bob", Team::Hard);
    run_past(&mut server, ann, 120.0);
    server.wait(3000);
    server.command(ann, "heat");
    for player in [ann, bob] {
        server.command(player, "ready");
        server.press(player, Input::FORWARD);
    }
    server.until("a result", |server| server.inbox(ann).line_with("Result of heat").is_some());
    server.settle();
    let times: Vec<u32> = all_verified(server.sandbox()).iter().map(|replay| replay.header.run.time.ms()).collect();
    assert!(times[0] > 4000 && times[0].abs_diff(times[1]) <= 8, "{times:?}");
}

/// How many frames after the packet with the shot the blast shows in the player's velocity.
fn frames_to_knockback(server: &mut Server, ann: PlayerId, wait_ms: u32) -> u32 {
    server.wait(wait_ms);
    server.command(ann, "kill");
    server.hold(ann, Input::IDLE.looking(89.0, 0.0), 1500 + wait_ms);
    server.hold(ann, Input::ATTACK.looking(89.0, 0.0), 8);
    (1..)
        .find(|_| {
            server.frame();
            server.velocity(ann).z > 100.0
        })
        .unwrap()
}

#[test]
fn knockback_is_sent_in_the_frame_after_the_shot_wherever_in_a_frame_the_spawn_fell() {
    let (mut server, ann) = alone(&lane("rocket 1", [spot("weapon_rocketlauncher", [0, 0, 24], "")]), true);
    let frames: Vec<u32> = (0..100).step_by(9).map(|ms| frames_to_knockback(&mut server, ann, ms)).collect();
    assert_eq!(frames, [1; 12]);
}
