//! The time limit, the end-of-map menu, the grace and the intermission.

use jump_testbed::{Course, Input, Server, Setup, Team};

use super::{crowd, heard, with_maps};

fn one_minute(setup: Setup, settings: &str) -> Server {
    setup.cvar("jump_idle_time", 0).file("jump_mod.cfg", format!("gtimelimit 1\nautotime 0\n{settings}")).start()
}

#[test]
fn the_menu_chooses_the_next_map_and_an_intermission_follows() {
    let mut server = one_minute(with_maps(&["moat", "cliff"]), "");
    let [ann, bob] = crowd(&mut server, ["Ann", "Bob"]);
    assert_eq!(server.sv("nextmaps moat cliff"), ["Next maps: moat, cliff."]);
    assert_eq!(server.command(ann, "pick 1"), ["The next map is chosen when time is up."]);
    let lines = heard(&mut server, ann, |server| server.skip(60));
    assert_eq!(lines, ["Time is up. Choose with \"pick\": 1 moat, 2 cliff, extend."]);
    server.command(ann, "invnext");
    assert_eq!(server.command(ann, "invuse"), ["You chose cliff."]);
    assert_eq!(server.command(bob, "pick cliff"), ["You chose cliff.", "The next map is cliff."]);
    assert_eq!(server.command(ann, "team hard"), ["The map is changing."]);
    assert!(server.inbox(ann).layout().contains("No times yet"));
    server.wait(4000);
    assert_eq!(server.map(), "lane");
    server.wait(1500);
    assert_eq!(server.map(), "cliff");
}

#[test]
fn the_last_minute_offers_more_time_and_so_does_the_menu() {
    let mut server = one_minute(with_maps(&[]), "gtimelimit 2\nautotime 1\n");
    let [ann] = crowd(&mut server, ["Ann"]);
    assert_eq!(
        heard(&mut server, ann, |server| server.skip(61)),
        ["One minute is left on this map.", "The server calls a vote: add 1 minute.", "Type \"yes\" or \"no\"."]
    );
    server.command(ann, "yes");
    assert_eq!(
        heard(&mut server, ann, |server| server.skip(120)),
        ["One minute is left on this map.", "Time is up. Choose with \"pick\": 1 lane, extend."]
    );
    assert_eq!(server.command(ann, "pick extend")[1], "The map goes on for 15 more minutes.");
    assert!(server.command(ann, "time")[0].contains("lane has 14 min 5"));
}

#[test]
fn a_run_in_progress_is_warned_and_may_finish() {
    let mut server = with_maps(&["moat"]).start();
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Easy));
    server.hold(ann, Input::FORWARD, 100);
    let lines = heard(&mut server, ann, |server| drop(server.sv("mvote moat")));
    assert_eq!(lines, ["The next map is moat.", "The map waits up to 60 seconds for you to finish this run."]);
    server.wait(8000);
    let time = server.run_to_finish(ann).time;
    server.wait(5500);
    assert_eq!(server.map(), "moat");
    assert!(server.command(bob, "maptimes lane")[2].contains(&time));
}

#[test]
fn the_grace_is_bounded_and_covers_no_later_attempt() {
    let mut server = with_maps(&["moat"]).file("jump_mod.cfg", "map_end_grace 5\nintermission 1").start();
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::FORWARD, 100);
    server.sv("mvote moat");
    server.wait(5600);
    assert_eq!(server.map(), "moat");
    assert!(server.inbox(ann).line_with("The map could not wait any longer for your run.").is_some());

    server.command(ann, "team hard");
    server.hold(ann, Input::FORWARD, 100);
    server.sv("mvote lane");
    server.send(ann, "kill");
    server.hold(ann, Input::FORWARD, 600);
    assert_eq!(server.map(), "lane");
}

#[test]
fn an_empty_server_holds_its_map_unless_told_to_rotate_past_broken_ones() {
    let mut server = one_minute(with_maps(&["moat"]).file("maps/torn.bsp", "IBSP"), "");
    server.skip(70);
    assert!(server.sv("time")[0].ends_with("lane has 1 min 0 s left."));
    server.sv("gset holdtime 0");
    server.sv("nextmaps torn");
    server.skip(55);
    server.until("the change", |server| server.map() == "moat");
    assert!(server.console_lines().contains(&"torn cannot be loaded.".into()));
}

#[test]
fn a_map_that_vanishes_after_the_vote_is_not_loaded() {
    let mut server = with_maps(&["moat"]).start();
    let [ann] = crowd(&mut server, ["Ann"]);
    server.command(ann, "mapvote moat");
    std::fs::remove_file(server.sandbox().jump_dir().join("maps/moat.bsp")).unwrap();
    let lines = heard(&mut server, ann, |server| server.wait(6000));
    assert_eq!(lines, ["moat cannot be loaded: it is not installed. lane stays."]);
    server.command(ann, "team hard");
    server.run_to_finish(ann);
}

#[test]
fn a_record_adds_five_minutes_and_plays_the_operators_sound() {
    let mut server = Setup::new(Course::lane()).file("sound/numberone.wav", "").start();
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    assert!(server.command(ann, "time")[0].contains("lane has 24 min 5"));
    assert!(server.inbox(ann).sound_names().contains(&"numberone.wav"));
}
