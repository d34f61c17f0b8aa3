//! What a run is timed by, and what is said at the finish.

mod links;
mod starts;

use std::time::Duration;

use jump_testbed::{Course, Input, Link, Server, Setup, Team};

fn run_over(link: Link) -> (String, Vec<String>) {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.set_link(ann, link);
    server.take_inbox(ann);
    let finish = server.run_to_finish(ann);
    (finish.time, server.inbox(ann).lines())
}

#[test]
fn the_lane_takes_the_same_time_whatever_the_jitter() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    for seed in 0..15 {
        server.set_link(ann, Link { jitter: Duration::from_millis(40), seed, ..Link::default() });
        assert_eq!(server.run_to_finish(ann).time, "2.984");
        server.command(ann, "kill");
        server.wait(500);
    }
}

#[test]
fn a_fast_clock_gains_nothing_and_a_slow_one_is_ranked_by_the_wall() {
    let (time, lines) = run_over(Link { speed: 1.5, ..Link::default() });
    assert_eq!(time, "2.984");
    assert!(lines.iter().any(|line| line.contains(" s in only ")), "{lines:?}");

    let (time, lines) = run_over(Link { speed: 0.6, ..Link::default() });
    assert_eq!(time, "4.973");
    let reason = "Your game ran for 2.984 s while 4.973 s passed, so the longer time counts.";
    assert!(lines.iter().any(|line| line == reason), "{lines:?}");
}

#[test]
fn too_high_a_frame_rate_keeps_a_run_off_the_board() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.set_link(ann, Link { msec: 4, ..Link::default() });
    server.hold(ann, Input::FORWARD, 4000);
    server.settle();
    assert!(server.inbox(ann).line_with("is not ranked: the frame rate stayed above 120 fps.").is_some());
    assert_eq!(server.inbox(ann).line_with("finished in"), None);
    assert!(server.maptimes().is_empty());
}

#[test]
fn everyone_reads_the_finish_with_its_gaps_and_a_tie_is_no_best() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    server.hold(ann, Input::CROUCH, 104);
    assert_eq!(server.run_to_finish(ann).line, "Ann finished in 3.088 seconds (rank 1/1)");
    assert_eq!(server.run_to_finish(bob).line, "Bob finished in 2.984 seconds (1st -0.104 | rank 1/2)");
    assert!(server.inbox(ann).line_with("Bob has set a new record on lane!").is_some());

    for expected in ["(PB -0.104 | 1st +0.000 | rank 2/2)", "(PB +0.000 | 1st +0.000)"] {
        server.command(ann, "kill");
        server.wait(500);
        assert_eq!(server.run_to_finish(ann).line, format!("Ann finished in 2.984 seconds {expected}"));
    }
    server.kill_and_restart();
    assert_eq!(server.maptimes(), [("Bob", "2.984"), ("Ann", "2.984")]);
}

#[test]
fn easy_is_told_its_time_in_private() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Easy), server.join("Bob", Team::Hard));
    server.hold(ann, Input::FORWARD, 3200);
    server.settle();
    assert!(server.inbox(ann).line_with("Practice time: 2.984 seconds.").is_some());
    assert_eq!(server.inbox(bob).line_with("2.984"), None);
    assert!(server.maptimes().is_empty());
}

#[test]
fn cheats_unrank() {
    let mut server = Setup::new(Course::lane()).cvar("cheats", 1).start();
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::FORWARD, 3200);
    server.settle();
    assert!(server.inbox(ann).line_with("not ranked: the server has cheats on.").is_some());
}
