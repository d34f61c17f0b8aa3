//! Runs on Hard that are made of segments, on a map with `ezmode`.

use jump_runs::replay::{EventKind, Playback, Replay};
use jump_runs::{Clock, RECALLS, Verdict};
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};

use crate::verify::{all_verified, verifier_for};
use crate::world::{entity, gate, lane, spot};

fn on(course: Course) -> (Server, PlayerId) {
    let mut server = Setup::new(course).file("ent/lane.cfg", "ezmode 1\nrocket 1\n").start();
    let ann = server.join("Ann", Team::Hard);
    server.command(ann, "velstore on");
    (server, ann)
}

/// Stores twice on the way, goes back to the older store and then on from the newer, and finishes.
fn run_with_two_recalls() -> (Server, Replay) {
    let (mut server, ann) = on(Course::lane());
    for _ in 0..2 {
        server.hold(ann, Input::FORWARD, 800);
        server.send(ann, "store");
    }
    for recall in ["recall 2", "recall"] {
        server.hold(ann, Input::BACK, 600);
        server.send(ann, recall);
    }
    assert_eq!(server.run_to_finish(ann).line, "Ann finished in 2.984 seconds (rank 1/1 | in segments, 2 recalls)");
    assert!(server.inbox(ann).line_with("Recalls in this run: 2.").is_some());
    server.wait(1500);
    server.kill_and_restart();
    let replay = all_verified(server.sandbox()).remove(0);
    (server, replay)
}

#[test]
fn a_recall_puts_the_clock_back_to_its_store_and_marks_the_run() {
    let (mut server, replay) = run_with_two_recalls();
    let run = &replay.header.run;
    assert_eq!((run.time.ms(), run.wall_time.ms(), run.clock), (2984, 2984, Clock::Command));
    assert_eq!((replay.command_time(), replay.header.extras.get(RECALLS)), (Some(run.time), Some(2)));
    assert_eq!(jump_runs::review::flags(&replay), []);
    let bob = server.connect("Bob");
    let board = server.command(bob, "maptimes");
    assert!(board.iter().any(|line| line.contains("Ann") && line.ends_with(" s")), "{board:?}");
}

#[test]
fn viewers_see_only_what_was_timed() {
    let (_, replay) = run_with_two_recalls();
    for shown in [Playback::new(replay.without_inputs()), Playback::new(replay)] {
        assert_eq!(shown.finish_moment(), 2984.0);
        let places: Vec<_> = (0..30).map(|tenth| shown.pose_at(f64::from(tenth) * 100.0).origin[0]).collect();
        assert!(places.windows(2).all(|pair| (0.0..31.0).contains(&(pair[1] - pair[0]))), "{places:?}");
    }
}

#[test]
fn the_mark_and_the_recalls_cannot_be_forged() {
    let (server, honest) = run_with_two_recalls();
    let mut unmarked = honest.clone();
    unmarked.header.extras = Default::default();
    let mut further_back = honest.clone();
    let earlier = |kind| {
        if let EventKind::Recall { command } = kind { EventKind::Recall { command: command - 50 } } else { kind }
    };
    further_back.events =
        honest.events.iter().map(|&event| jump_runs::replay::Event { kind: earlier(event.kind), ..event }).collect();
    let time = further_back.command_time().unwrap();
    (further_back.header.run.time, further_back.header.run.command_time) = (time, Some(time));
    assert_eq!(time.ms(), 2584);

    let mut verifier = verifier_for(server.sandbox());
    for forged in [unmarked, further_back] {
        assert!(matches!(verifier.verify(&forged).unwrap(), Verdict::Mismatch { .. }));
    }
}

#[test]
fn lag_in_a_part_that_was_recalled_is_not_charged() {
    let (mut server, ann) = on(lane("", [spot("weapon_rocketlauncher", [0, 0, 24], "")]));
    server.wait(1000);
    server.hold(ann, Input::FORWARD, 800);
    server.send(ann, "store");
    server.hold(ann, Input::ATTACK.looking(-80.0, 0.0), 200);
    server.withhold(ann);
    server.wait(1000);
    server.release(ann);
    server.send(ann, "recall");
    assert_eq!(server.run_to_finish(ann).time, "2.984");
    server.quit();
    all_verified(server.sandbox());
}

#[test]
fn a_ride_without_commands_is_charged_though_a_store_at_its_end_is_recalled() {
    let lift = entity("func_plat", "height=200 speed=500").volume([200, -128, 192], [330, 128, 208]);
    let course = lane("", [lift]).without("weapon_railgun").block([330, -128, 0], [1028, 128, 208]);
    let (mut server, ann) = on(course.point("weapon_railgun", [900, 0, 232]));
    server.hold(ann, Input::FORWARD, 900);
    server.wait(300);
    server.silence(ann);
    for _ in 0..40 {
        // One command in each frame keeps her on the lift.
        server.think(ann, jump_ffi::UserCmd { msec: 8, ..Default::default() });
        server.frame();
    }
    server.wait(2000);
    server.send(ann, "store");
    server.release(ann);
    server.step(ann, Input::IDLE);
    server.send(ann, "recall");
    assert!(server.run_to_finish(ann).ms > 1200 + 5700 + 1500);
    server.quit();

    let mut forged = all_verified(server.sandbox()).remove(0);
    let run = &mut forged.header.run;
    (run.time, run.clock) = (jump_runs::RunTime::from_ms(run.time.ms() - 1500), Clock::Charged);
    assert!(matches!(verifier_for(server.sandbox()).verify(&forged).unwrap(), Verdict::Mismatch { .. }));
}

#[test]
fn many_quick_recalls_on_a_bad_link_are_neither_charged_nor_doubted() {
    let (mut server, ann) = on(lane("", [spot("weapon_rocketlauncher", [0, 0, 24], "")]));
    server.wait(1000);
    server.set_profile(ann, jump_testbed::Profile::q2pro(144, 120).over_a_bad_path(20, 0.0, 1));
    server.hold(ann, Input::ATTACK.looking(-80.0, 90.0), 200);
    for back_ms in (0..12).map(|round| 50 + 30 * round) {
        server.hold(ann, Input::FORWARD.looking(0.0, 0.0), 170);
        server.send(ann, "store");
        server.hold(ann, Input::BACK, back_ms);
        server.send(ann, "recall");
    }
    server.run_to_finish(ann);
    server.quit();
    assert_eq!(all_verified(server.sandbox())[0].header.run.clock, Clock::Command);
}

#[test]
fn a_store_in_a_closed_door_is_not_recalled_beside_it() {
    let (mut server, ann) = on(lane("", [gate("func_door", 280..340, "angle=-1 speed=2000 wait=1")]));
    server.press(ann, Input::FORWARD);
    server.until("the doorway", |server| server.origin(ann).x > 290.0);
    server.send(ann, "store");
    server.until("the way beyond", |server| server.origin(ann).x > 600.0);
    server.press(ann, Input::IDLE);
    server.wait(4000);
    assert_eq!(server.command(ann, "recall"), ["There is no room there now: something solid is in the way."]);
    assert!(!server.run_to_finish(ann).line.contains("segments"));
    server.quit();
    all_verified(server.sandbox());
}

#[test]
fn as_in_classic_a_run_there_starts_on_the_floor() {
    let (mut server, ann) = on(Course::lane().without("info_player_start").point("info_player_start", [0, 0, 200]));
    server.send(ann, "kill");
    assert_eq!(server.run_to_finish(ann).time, "2.984");
    server.quit();
    all_verified(server.sandbox());
}
