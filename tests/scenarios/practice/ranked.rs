//! Nothing from practice reaches a ranked run, whatever is sent and in whatever order.

use std::cell::RefCell;

use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::weapons::in_hand;

const COMMANDS: &[&str] = &[
    "team easy",
    "team hard",
    "team hard",
    "observer",
    "kill",
    "store",
    "store spot",
    "recall",
    "recall 2",
    "recall spot",
    "recall near",
    "velstore",
    "reset",
    "rewind 0.3",
    "undo",
    "noclip",
    "god",
    "goto Pacer",
    "hook",
    "unhook",
    "use jetpack",
    "replay",
    "takeover",
];

#[derive(Clone, Debug)]
enum Act {
    /// Several in a row are as if in one packet.
    Command(&'static str),
    /// A usercmd within that packet.
    Tap,
    /// Runs toward the finish for so many milliseconds.
    Run(u32),
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    let act = prop_oneof![8 => select(COMMANDS).prop_map(Act::Command), 1 => Just(Act::Tap), 1 => (8..250_u32).prop_map(Act::Run)];
    prop::collection::vec(act, 1..14)
}

/// A second's run, with a checkpoint on the way, and a launcher and a jetpack off to the side.
fn course() -> Course {
    Course::lane()
        .without("weapon_railgun")
        .point("key_blue_key", [150, 0, 24])
        .entity(Entity::new("trigger_finish").volume([320, -128, 0], [340, 128, 512]))
        .point("weapon_rocketlauncher", [190, 100, 24])
        .point("item_jet", [190, 100, 24])
}

/// Gives Ann a store with every advantage, a replay to take over and a player beside the finish to go to.
fn prepare(server: &mut Server) -> PlayerId {
    let (pacer, ann) = (server.join("Pacer", Team::Hard), server.join("Ann", Team::Easy));
    server.run_to_finish(pacer);
    server.hold(ann, Input::FORWARD, 600);
    server.hold(ann, Input::LEFT, 800);
    server.command(ann, "store near");
    assert_eq!(in_hand(server, ann), "v_rocket");
    assert!(server.origin(ann).x < 300.0, "the store is short of the finish");
    ann
}

/// Does the acts, then runs on. Returns each ranked time that Ann set, in milliseconds.
fn ranked_times(server: &mut Server, ann: PlayerId, acts: &[Act]) -> Vec<u32> {
    for line in ["team easy", "recall near"] {
        server.send(ann, line);
    }
    server.take_inbox(ann);
    for act in acts {
        match *act {
            Act::Command(line) => server.send(ann, line),
            Act::Tap => server.tap(ann, Input::FORWARD),
            Act::Run(ms) => server.hold(ann, Input::FORWARD, ms),
        }
    }
    server.hold(ann, Input::FORWARD, 1300);
    server.settle();
    let time = |line: &String| line.strip_prefix("Ann finished in ")?.split(' ').next()?.replace('.', "").parse().ok();
    server.inbox(ann).lines().iter().filter_map(time).collect()
}

fn check(ezmode: u8) {
    let mut server =
        Setup::new(course()).file("ent/lane.cfg", format!("rocket 1\ncheckpoint_total 1\nezmode {ezmode}")).start();
    let ann = prepare(&mut server);
    let honest = server.maptimes()[0].time.replace('.', "").parse::<u32>().expect("a time");
    let state = RefCell::new((server, 0));

    let config = Config { cases: 100, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&acts(), |acts| {
        let (server, ranked_runs) = &mut *state.borrow_mut();
        for time in ranked_times(server, ann, &acts) {
            *ranked_runs += 1;
            prop_assert!(time >= honest, "{time} ms beats the {honest} ms of an honest run");
        }
        if server.command(ann, "team") == ["You are on Hard."] {
            prop_assert_eq!(in_hand(server, ann), "v_blast");
            prop_assert!(server.origin(ann).y.abs() < 50.0, "Hard has no way to {}", server.origin(ann));
        }
        Ok(())
    });

    outcome.unwrap();
    assert!(state.borrow().1 >= 15, "only {} cases ended in a ranked run", state.borrow().1);
}

#[test]
fn no_sequence_of_commands_beats_an_honest_run() {
    check(0);
}

#[test]
fn nor_does_one_where_hard_can_recall() {
    check(1);
}
