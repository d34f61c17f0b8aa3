//! Ways in which a link, a server or another player once changed a time.

use std::time::Duration;

use jump_runs::{WorldKind, review};
use jump_testbed::{Course, Input, Link, PlayerId, Profile, Server, Setup, Team};

use super::{BOTH, alone, lane_with_door, lane_with_lift, run_past, start};
use crate::verify::{all_verified, bests};
use crate::world::{entity, gate, lane, spot};

fn time_with(course: &Course, is_own: bool, before: impl FnOnce(&mut Server, PlayerId)) -> u32 {
    let (mut server, ann) = alone(course, is_own);
    before(&mut server, ann);
    let time = server.run_to_finish(ann).ms;
    assert_eq!(all_verified(server.sandbox()).len(), 1);
    time
}

fn hiccup(server: &mut Server, player: PlayerId, ms: u32) {
    server.withhold(player);
    server.wait(ms);
    server.release(player);
}

#[test]
fn commands_that_last_longer_than_they_say_do_not_shorten_a_delay() {
    let course = lane_with_door("speed=400", "delay=10");
    for is_own in BOTH {
        let honest = time_with(&course, is_own, |_, _| {});
        let slow = time_with(&course, is_own, |server, ann| {
            server.set_link(ann, Link { speed: 8.0 / 8.93, ..Link::default() })
        });
        assert!(honest > 11_000 && slow.abs_diff(honest) < 100, "{slow} against {honest}, own: {is_own}");
    }
}

#[test]
fn a_burst_does_not_get_through_a_door_that_shuts_an_honest_player_out() {
    // It starts open, and has shut a quarter of a second before a player at full speed gets there.
    let course = lane_with_door("spawnflags=1 speed=500 wait=-1", "delay=0.8");
    for (is_own, held_ms) in [0, 500, 1000, 2000].into_iter().flat_map(|held_ms| [(true, held_ms), (false, held_ms)]) {
        let (mut server, ann) = alone(&course, is_own);
        server.press(ann, Input::FORWARD);
        hiccup(&mut server, ann, held_ms);
        server.wait(3000);
        assert!(server.origin(ann).x < 500.0, "{}, own: {is_own}, held: {held_ms}", server.origin(ann));
    }
    assert_eq!(time_with(&lane_with_door("spawnflags=1 speed=500 wait=-1", "delay=1.6"), false, |_, _| {}), 2984);
}

#[test]
fn a_burst_does_not_cross_a_bridge_that_goes_before_an_honest_player_is_over() {
    let bridge = entity("func_wall", "targetname=bridge spawnflags=6").volume([400, -128, 184], [700, 128, 200]);
    let course =
        lane("", [bridge, entity("trigger_once", "target=bridge delay=0.8").volume([100, -128, 200], [110, 128, 300])])
            .without("info_player_start")
            .spawn([0, 0, 225], 0)
            .block([-128, -128, 0], [400, 128, 200])
            .block([700, -128, 0], [1028, 128, 200]);
    for held_ms in [0, 2800] {
        let (mut server, ann) = alone(&course, false);
        server.press(ann, Input::FORWARD);
        hiccup(&mut server, ann, held_ms);
        server.wait(4000);
        assert!(server.origin(ann).z < 100.0, "{} after holding {held_ms} ms", server.origin(ann));
    }
}

#[test]
fn an_early_stall_leaves_no_unseen_wall_at_a_later_mover() {
    let course =
        lane("", [gate("func_door", 500..516, "angle=-1 speed=30"), gate("func_door", 700..716, "angle=90 speed=100")]);
    let steady = time_with(&course, false, |_, _| {});
    let stalled = time_with(&course, false, |server, ann| {
        server.press(ann, Input::FORWARD);
        server.wait(100);
        hiccup(server, ann, 400);
    });
    assert_eq!(stalled, steady);
}

#[test]
fn a_stall_just_before_the_finish_costs_nothing() {
    let time = time_with(&Course::lane(), true, |server, ann| {
        server.press(ann, Input::FORWARD);
        server.wait(2950);
        hiccup(server, ann, 500);
    });
    assert_eq!(time, 2984);
}

#[test]
fn a_shot_and_long_packets_cost_nothing() {
    let course = lane("rocket 1", [spot("weapon_rocketlauncher", [0, 0, 24], ""), gate("func_door", 1000..1010, "")]);
    for is_own in BOTH {
        let time = time_with(&course, is_own, |server, ann| {
            server.wait(1000);
            server.hold(ann, Input::FORWARD.attacking(), 50);
            server.press(ann, Input::FORWARD);
            (0..20).for_each(|_| hiccup(server, ann, 120));
        });
        assert_eq!(time, 2984);
    }
}

#[test]
fn hiccups_past_a_door_that_never_blocks_cost_nothing() {
    let course = lane("", [gate("func_door", 100..116, "angle=-1 speed=2000")]);
    for is_own in BOTH {
        let (mut server, ann) = alone(&course, is_own);
        run_past(&mut server, ann, 130.0);
        for _ in 0..4 {
            server.wait(2850);
            hiccup(&mut server, ann, 150);
        }
        server.run_to_finish(ann);
        let run = bests(server.sandbox()).remove(0).header.run;
        assert_eq!(Some(run.time), run.command_time, "own: {is_own}");
    }
}

#[test]
fn late_frames_do_not_lengthen_a_delay() {
    let course = lane_with_door("speed=400", "delay=6");
    for is_own in BOTH {
        let usual = time_with(&course, is_own, |_, _| {});
        let crowded = time_with(&course, is_own, |server, _| server.set_frame_interval(Duration::from_millis(120)));
        assert!(crowded.abs_diff(usual) <= if is_own { 100 } else { 150 }, "{crowded} against {usual}, own: {is_own}");
    }
}

#[test]
fn another_player_opens_no_door_and_takes_no_lift() {
    for course in [lane_with_door("speed=10 wait=-1", ""), lane_with_lift()] {
        let by_herself = time_with(&course, true, |server, _| server.wait(3000));
        let behind_bob = time_with(&course, true, |server, _| {
            let until = server.now() + Duration::from_secs(3);
            let bob = server.join("Bob", Team::Easy);
            server.press(bob, Input::FORWARD);
            server.wait((until - server.now()).as_millis() as u32);
        });
        assert!(by_herself > 4000 && behind_bob == by_herself, "{behind_bob} against {by_herself}");
    }
}

#[test]
fn a_stall_on_a_lift_costs_nothing_in_a_world_of_ones_own() {
    let steady = time_with(&lane_with_lift(), true, |_, _| {});
    let stalled = time_with(&lane_with_lift(), true, |server, ann| {
        run_past(server, ann, 250.0);
        server.press(ann, Input::FORWARD);
        hiccup(server, ann, 900);
    });
    assert_eq!(stalled, steady);
}

#[test]
fn a_burst_skips_no_damage() {
    let course = lane("regen 0", [gate("trigger_hurt", 100..400, "dmg=10")]);
    let health_after = |held_ms| {
        let (mut server, ann) = alone(&course, false);
        server.press(ann, Input::FORWARD);
        hiccup(&mut server, ann, held_ms);
        server.wait(2000 - held_ms);
        server.state(ann).stats[1]
    };
    assert!(health_after(0) < 320);
    assert_eq!(health_after(1600), health_after(0));
}

#[test]
fn an_outage_costs_a_client_with_a_slow_clock_no_more_than_it_lasted() {
    let (mut server, ann) = alone(&Course::lane(), false);
    server.set_profile(ann, Profile::yamagi(120, 120));
    server.hold(ann, Input::FORWARD, 500);
    server.wait(5000);
    server.silence(ann);
    server.wait(350);
    server.release(ann);
    server.wait(5000);
    server.run_to_finish(ann);
    let run = bests(server.sandbox()).remove(0).header.run;
    assert!((200..=360).contains(&(run.time - run.command_time.unwrap()).ms()), "{run:?}");
}

#[test]
fn a_freeze_of_the_server_and_its_late_frames_are_held_against_nobody() {
    let mut server = start(&Course::lane(), false);
    let players = ["Ann", "Bob", "Cy"].map(|name| server.join(name, Team::Hard));
    server.set_frame_interval(Duration::from_millis(135));
    players.iter().for_each(|&player| server.hold(player, Input::LEFT, 8));
    server.wait(8000);
    players.iter().for_each(|&player| server.press(player, Input::FORWARD));
    server.wait(1000);
    server.freeze(500);
    server.wait(3000);
    server.settle();
    let replays = all_verified(server.sandbox());
    assert_eq!(replays.len(), 3);
    for replay in replays {
        assert_eq!((Some(replay.header.run.time), review::flags(&replay)), (replay.command_time(), Vec::new()));
    }
}

#[test]
fn a_run_says_which_world_it_had() {
    let door = || lane_with_door("speed=400", "");
    let kinds = [
        (Setup::new(door()).filtering_entities(), WorldKind::Own),
        (Setup::new(door()), WorldKind::Shared),
        (Setup::new(door().world_key("mset", "shared_world 1")).filtering_entities(), WorldKind::Shared),
        (Setup::new(door()).filtering_entities().cvar("jump_shared_world", 1), WorldKind::Shared),
        (Setup::new(Course::lane()).filtering_entities(), WorldKind::Still),
    ];
    for (setup, kind) in kinds {
        let mut server = setup.start();
        let ann = server.join("Ann", Team::Hard);
        server.run_to_finish(ann);
        assert_eq!(WorldKind::of(&all_verified(server.sandbox())[0].header.extras), kind);
    }
}

#[test]
fn a_run_in_a_world_of_its_own_gets_nothing_from_other_players_or_frames() {
    let course = lane_with_door("speed=10 wait=-1", "");
    let (mut server, ann) = alone(&course, false);
    server.step(ann, Input::CROUCH);
    let bob = server.join("Bob", Team::Easy);
    run_past(&mut server, bob, 120.0);
    server.run_to_finish(ann);
    let mut helped = all_verified(server.sandbox()).remove(0);
    let mut verifier = crate::verify::verifier_for(server.sandbox());
    helped.header.extras.set(jump_runs::WORLD, WorldKind::Own);
    assert!(matches!(verifier.verify(&helped).unwrap(), jump_runs::Verdict::Mismatch { .. }));

    let (mut server, ann) = alone(&course, true);
    server.run_to_finish(ann);
    let mut own = bests(server.sandbox()).remove(0);
    own.inputs.as_mut().unwrap().frames.clear();
    assert_eq!(verifier.verify(&own).unwrap(), jump_runs::Verdict::Verified);
}
