//! Where the clock starts. Each time here is what classic 1.486 gives for the same input.

use jump_ffi::UserCmd;
use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, PlayerId, Server, Team};

use crate::verify::all_verified;
use crate::world::{entity, gate, lane, spot};

/// Ann's time for what she plays and a straight run after it. The run is verified too.
fn time_of(course: Course, play: impl FnOnce(&mut Server, PlayerId)) -> String {
    let mut server = Server::on(course);
    let ann = server.join("Ann", Team::Hard);
    play(&mut server, ann);
    let time = server.run_to_finish(ann).time;
    server.quit();
    assert_eq!(all_verified(server.sandbox()).len(), 1);
    time
}

fn lane_from(msets: &str, start: Entity) -> Course {
    lane(msets, []).without("info_player_start").entity(start)
}

fn falling_through_a_start_line() -> Course {
    let line = entity("start_line", "").volume([-64, -64, 150], [64, 64, 160]);
    lane_from("droptofloor 0", spot("info_player_start", [0, 0, 300], "")).entity(line)
}

#[test]
fn a_start_line_crossed_before_the_first_key_leaves_the_start_to_that_key() {
    assert_eq!(time_of(falling_through_a_start_line(), |server, _| server.wait(1000)), "2.984");
    let minimised = |server: &mut Server, ann| {
        server.minimise(ann, 5000);
        server.wait(200);
    };
    assert_eq!(time_of(falling_through_a_start_line(), minimised), "2.984");
}

#[test]
fn attack_alone_starts_the_clock_with_the_next_command() {
    assert_eq!(time_of(Course::lane(), |server, ann| server.hold(ann, Input::ATTACK, 400)), "3.376");
    let one_tap = |server: &mut Server, ann| {
        server.step(ann, Input::ATTACK);
        server.hold(ann, Input::IDLE, 392);
    };
    assert_eq!(time_of(Course::lane(), one_tap), "3.376");
    assert_eq!(time_of(Course::lane(), |server, ann| server.step(ann, Input::FORWARD.attacking())), "2.984");
}

#[test]
fn attack_held_through_kill_starts_it_at_once() {
    let after_kill = |before: Input, after: Input| {
        time_of(Course::lane(), |server, ann| {
            server.hold(ann, before, 80);
            server.send(ann, "kill");
            server.hold(ann, after, 400);
        })
    };
    assert_eq!(after_kill(Input::ATTACK, Input::ATTACK), "3.384");
    assert_eq!(after_kill(Input::IDLE, Input::ATTACK), "3.376");
}

#[test]
fn a_shot_waits_for_commands_that_are_held_back_after_it_and_costs_nothing() {
    let course = lane("rocket 1", [spot("weapon_rocketlauncher", [0, 0, 24], "")]);
    let time = time_of(course, |server, ann| {
        server.wait(1500);
        server.step(ann, Input::ATTACK);
        server.silence(ann);
        server.wait(1050);
        server.release(ann);
    });
    assert_eq!(time, "2.984");
}

#[test]
fn kill_with_jump_held_does_not_jump_on_landing() {
    let time = time_of(lane_from("", spot("info_player_start", [0, 0, 24], "")), |server, ann| {
        server.hold(ann, Input::FORWARD.jumping(), 904);
        server.send(ann, "kill");
        server.hold(ann, Input::FORWARD.jumping(), 304);
        assert!(server.origin(ann).z < 30.0, "{}", server.origin(ann));
    });
    assert_eq!(time, "3.104");
}

#[test]
fn a_first_command_of_50_ms_is_free() {
    let long_first =
        |server: &mut Server, ann| server.think(ann, Input::FORWARD.command(50, UserCmd::default(), [0; 3]));
    assert_eq!(time_of(Course::lane(), long_first), "2.920");
}

#[test]
fn so_is_a_ride_before_the_first_key() {
    let pad = entity("trigger_push", "angles=_-45_0_0 speed=60").volume([-32, -32, 0], [32, 32, 16]);
    let after = |ms| {
        time_of(lane("", [pad.clone()]), |server, ann| {
            server.send(ann, "kill");
            server.wait(ms)
        })
    };
    assert_eq!([after(800), after(1500)], ["1.664", "1.256"]);
}

#[test]
fn a_spawn_point_keeps_its_pitch_and_roll() {
    let start = spot("info_player_start", [0, 0, 24], "angles=_30_0_10");
    time_of(lane_from("", start), |server, ann| {
        assert_eq!(server.state(ann).movement.delta_angles, [5461, 0, 1820]);
    });
}

#[test]
fn a_finish_at_zero_is_not_a_run() {
    let at_the_spawn = lane("", [gate("trigger_finish", -32..32, "")]);
    let both = ["start_line", "weapon_finish"].map(|class| entity(class, "").volume([100, -64, 8], [116, 64, 64]));
    let under_a_start_line = lane("droptofloor 0", both);
    for course in [at_the_spawn, under_a_start_line] {
        let mut server = Server::on(course);
        let ann = server.join("Ann", Team::Hard);
        server.hold(ann, Input::FORWARD, 4000);
        server.settle();
        let lines = server.inbox(ann).lines();
        assert_eq!(
            lines.iter().filter(|line| line.starts_with("A finish at 0.000 is not a run")).count(),
            1,
            "{lines:?}"
        );
        assert!(server.maptimes().is_empty());
    }
}
