//! Idleness, `netstatus`, and the small per-player options.

use jump_testbed::{Course, Input, Link, Server, Setup, Team};

use super::{NOTHING, crowd, heard, try_arrive};

#[test]
fn an_idle_player_is_unseen_until_they_move() {
    let mut server = Setup::new(Course::lane()).cvar("jump_idle_time", 5).start();
    let ann = server.join("Ann", Team::Easy);
    server.wait(7000);
    assert!(server.body(ann).is_none());
    assert_eq!(server.sv("playerlist")[2], "  1 Ann                0 Easy      idle");
    assert_eq!(heard(&mut server, ann, |server| server.step(ann, Input::FORWARD)), ["You are no longer idle."]);
    assert!(server.body(ann).is_some());
}

#[test]
fn a_full_server_drops_only_its_longest_idler() {
    let mut server = Setup::new(Course::lane()).cvar("maxclients", 13).file("jump_mod.cfg", "idle_kick 70").start();
    let [ann] = crowd(&mut server, ["Ann"]);
    server.skip(5);
    for number in 0..12 {
        let player = try_arrive(&mut server, &format!("P{number}"), "10.1.0.1").unwrap();
        server.begin(player);
    }
    server.settle();
    server.skip(62);
    server.wait(5000);
    assert!(server.inbox(ann).line_with("You were dropped: you were idle, and the server is full.").is_some());
    server.skip(10);
    assert_eq!(server.players().len(), 12);
}

#[test]
fn netstatus_says_whether_a_run_will_rank() {
    let mut server = Server::on(Course::room("hall"));
    let ann = server.join("Ann", Team::Hard);
    server.set_ping(ann, 40);
    server.hold(ann, Input::FORWARD, 5500);
    let lines = server.command(ann, "netstatus");
    assert_eq!(lines[1..3], ["Ping         40 ms", "Frame rate   125 measured, - declared"]);
    assert_eq!(lines[4], "This run     ranks, with no time added");

    server.set_link(ann, Link { speed: 0.8, ..Link::default() });
    server.wait(10_000);
    let lines = server.command(ann, "netstatus");
    assert_eq!(
        lines[3..],
        ["Clock drift  -20.0% over 5 s", "This run     ranks by the server's clock, since the commands run slow"]
    );

    server.set_link(ann, Link { msec: 4, ..Link::default() });
    let lines = heard(&mut server, ann, |server| server.wait(3000));
    assert!(lines.len() == 1 && lines[0].starts_with("This run will not rank: "), "{lines:?}");
    assert!(server.sv("netstatus ann")[4].starts_with("This run     does not rank: "));
}

#[test]
fn showtimes_hides_only_others_slower_finishes() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.connect("Bob"));
    assert_eq!(server.command(bob, "showtimes"), ["Others' slower finishes are hidden."]);
    assert!(heard(&mut server, bob, |server| drop(server.run_to_finish(ann)))[0].starts_with("Ann finished in"));
    server.command(ann, "kill");
    server.wait(500);
    assert_eq!(heard(&mut server, bob, |server| drop(server.run_to_finish(ann))), NOTHING);
}

#[test]
fn autorecord_keeps_only_demos_that_finish() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann;quit", Team::Hard);
    server.take_inbox(ann);
    server.command(ann, "autorecord");
    server.command(ann, "kill");
    server.run_to_finish(ann);
    server.command(ann, "kill");
    let orders = &server.inbox(ann).stufftexts;
    assert!(orders[0].starts_with("record \"lane_20") && orders[1] == "stop\n" && orders[2] == orders[0], "{orders:?}");
    assert!(orders.len() == 5 && orders[4] != orders[0] && !orders.concat().contains("quit"), "{orders:?}");
}

#[test]
fn aiming_names_a_player_and_places_the_flashlight() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Easy), server.join("Bob", Team::Easy));
    server.hold(bob, Input::FORWARD, 1000);
    server.command(ann, "flashlight");
    server.wait(600);
    assert!(crate::spine::hud_texts(&server, ann).contains(&"Bob".into()));
    let lights = |server: &Server| server.entities_with_model("sprites/s_bubble.sp2");
    assert_eq!(lights(&server)[0].origin.x.round(), 1020.0);
    assert_eq!(server.command(ann, "coord"), ["You are at 0 0 24, facing 0."]);
    server.disconnect(ann);
    server.frame();
    assert!(lights(&server).is_empty());
}
