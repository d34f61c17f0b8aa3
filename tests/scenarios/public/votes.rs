//! Calling, counting and overruling votes.

use jump_testbed::{Course, Server, Setup};

use super::{arrive, crowd, heard, promote, try_arrive, with_maps, with_times};
use crate::spine::hud_texts;

/// Votes open at once.
fn open(setup: Setup) -> Server {
    setup.file("jump_mod.cfg", "nomapvotetime \"0\"\nnotimevotetime \"0\"\nintermission \"1\"\n").start()
}

#[test]
fn a_lone_voter_changes_the_map_at_once() {
    let mut server = with_maps(&["Moat"]).start();
    let [ann] = crowd(&mut server, ["Ann"]);
    assert_eq!(
        server.command(ann, "mapvote moat"),
        ["Ann calls a vote: change to Moat.", "The vote passed: change to Moat.", "The next map is Moat."]
    );
    server.until("the change", |server| server.map() == "Moat");
    server.settle();
    assert_eq!(server.command(ann, "lastmaps"), [" 1 lane"]);
}

#[test]
fn a_vote_shows_on_the_hud_and_coming_back_gives_no_second_voice() {
    let mut server = open(with_maps(&["moat"]));
    let [ann, bob, cy, di, _] = crowd(&mut server, ["Ann", "Bob", "Cy", "Di", "Ed"]);
    assert_eq!(server.command(ann, "votetime 5"), ["Ann calls a vote: add 5 minutes.", "Type \"yes\" or \"no\"."]);
    assert_eq!(server.command(cy, "mapvote moat"), ["A vote is in progress: add 5 minutes."]);
    assert_eq!(server.command(bob, "yes"), ["You voted yes."]);
    server.disconnect(bob);
    let bob = arrive(&mut server, "Bob", "10.0.0.2");
    assert_eq!(server.command(bob, "yes"), ["This vote began before you came."]);
    let hud = hud_texts(&server, cy);
    assert!(
        hud.contains(&"Vote: add 5 minutes".into()) && hud.iter().any(|text| text.starts_with("Yes 2/4  No 0  2")),
        "{hud:?}"
    );
    server.command(cy, "yes");
    assert_eq!(server.command(di, "yes"), ["You voted yes.", "The vote passed: add 5 minutes."]);
    assert!(server.command(di, "time")[0].contains("lane has 24 min 5"));
    assert_eq!(server.command(di, "yes"), ["There is no vote now."]);
}

#[test]
fn idle_players_do_not_count() {
    let mut server = open(with_maps(&[]));
    let [ann, bob, cy] = crowd(&mut server, ["Ann", "Bob", "Cy"]);
    assert_eq!(server.command(cy, "idle"), ["You are idle: votes do not count you."]);
    assert_eq!(server.command(cy, "votetime 1"), ["You are idle; type \"idle\" to come back first."]);
    assert_eq!(heard(&mut server, bob, |server| server.skip(62)), ["You are idle: votes do not count you."]);
    assert_eq!(
        server.command(ann, "votetime -1"),
        ["You are no longer idle.", "Ann calls a vote: take off 1 minute.", "The vote passed: take off 1 minute."]
    );
}

#[test]
fn three_failures_end_a_players_votes_even_across_a_rejoin() {
    let mut server = open(with_maps(&[]));
    let [ann, bob] = crowd(&mut server, ["Ann", "Bob"]);
    server.command(ann, "votetime 1");
    assert_eq!(heard(&mut server, ann, |server| server.skip(30)), ["The vote failed with 1 of 2 yeses: add 1 minute."]);
    for _ in 0..2 {
        server.command(ann, "rand");
        server.command(bob, "no");
    }
    server.disconnect(ann);
    let ann = arrive(&mut server, "Disguise", "10.0.0.1");
    assert_eq!(server.command(ann, "rand"), ["3 of your votes have failed, so you can call no more on this map."]);
}

#[test]
fn votes_keep_their_opening_hours_and_their_limits() {
    let mut server = with_maps(&["moat"]).file("jump_mod.cfg", "notimevotetime 0").start();
    let [ann, bob, cy] = crowd(&mut server, ["Ann", "Bob", "Cy"]);
    server.skip(5);
    assert!(server.command(ann, "mapvote moat")[0].starts_with("Such votes open in 29"));
    assert_eq!(server.command(ann, "votetime 61"), ["At most 60 more minutes can be added."]);
    server.command(ann, "votetime 16");
    assert_eq!(server.command(bob, "yes"), ["You voted yes."]);
    assert_eq!(server.command(cy, "no")[1], "The vote failed with 2 of 3 yeses: add 16 minutes.");
    server.sv("addtime -19");
    server.skip(21);
    server.settle();
    assert_eq!(server.command(ann, "boot Bob"), ["Such votes are closed in a map's last two minutes."]);
}

#[test]
fn a_map_in_an_archive_that_came_after_the_start_is_added_and_played() {
    use jump_testbed::course::{Brush, archive};
    let mut server = with_maps(&[]).start();
    let [ann] = crowd(&mut server, ["Ann"]);
    let late = Course::lane().brush(Brush::cuboid([400, 96, 0], [464, 128, 32]).texture("ann/wall"));
    let files = [("maps/Late.bsp", late.to_bsp()), ("textures/ann/wall.wal", b"wall".into())];
    let (name, bytes) = match server.sandbox().engine().kind() {
        jump_testbed::host::EngineKind::Q2pro => ("late.pkz", archive::zip(&files)),
        jump_testbed::host::EngineKind::Yamagi => ("pak5.pak", archive::pak(&files)),
    };
    server.sandbox().write(name, bytes).unwrap();
    // This loads the library again, but the engine still has not opened the archive.
    server.reload("lane");
    assert_eq!(server.sv("addmap late"), ["late is number 2 in the map list."]);
    server.command(ann, "mapvote late");
    server.until("the change", |server| server.map() == "late");
    assert!(server.sandbox().jump_dir().join("textures/ann/wall.wal").is_file());
}

#[test]
fn maps_that_cannot_load_are_refused_and_text_stays_out_of_the_console() {
    let setup = with_maps(&["moat"]).file("maps/torn.bsp", "IBSP").port_file("maplist.ini", "lane\nmoat\ntorn\ngone");
    let mut server = open(setup);
    let [ann] = crowd(&mut server, ["Ann"]);
    for (line, answer) in [
        ("mapvote gone", "gone cannot be loaded: it is not installed."),
        ("mapvote torn", "torn cannot be loaded: its file is cut short or damaged; copy it again."),
        ("mapvote lane", "lane is being played now."),
        ("mapvote \"moat;set marker 1\"", "\"moat;set marker 1\" is not in the map list; \"maplist\" shows it."),
    ] {
        assert_eq!(server.command(ann, line), [answer]);
    }
    server.command(ann, "mapvote moat \";set marker 1\"");
    server.until("the change", |server| server.map() == "moat");
    assert_eq!(server.cvar("marker"), None);
    server.settle();
    assert_eq!(server.command(ann, "mapvote lane"), ["lane was played a short while ago; \"lastmaps\" lists those."]);
}

#[test]
fn keywords_pick_fitting_maps() {
    let setup = with_maps(&["a", "b", "c", "d"]).port_file("maplist.ini", "a\nlane\nb\nc\nd");
    let mut server = open(with_times(setup, [("Ann", "a", 900), ("Ann", "d", 900), ("Bob", "c", 900)]));
    let [ann] = crowd(&mut server, ["Ann"]);
    for (wish, maps) in [
        ("next", "b"),
        ("prev", "a"),
        ("new", "d"),
        ("notime", "b"),
        ("newtodo", "c"),
        ("todo", "bc"),
        ("4", "c"),
        ("random", "abcd"),
        ("skill 5", "abcd"),
    ] {
        let lines = server.command(ann, &format!("nominate {wish}"));
        assert!(maps.chars().any(|map| lines[2].starts_with(&format!("Next maps: {map}, "))), "{wish}: {lines:?}");
    }
    assert_eq!(server.command(ann, "mapvote skill 1"), ["No map fits that."]);
}

#[test]
fn boot_and_silence_follow_a_player_who_leaves_and_end_with_the_map() {
    let mut server = open(with_maps(&[]));
    let [ann, bob, cy] = crowd(&mut server, ["Ann", "Bob", "Cy"]);
    server.skip(21);
    server.command(ann, "silence 3");
    server.disconnect(cy);
    let cy = arrive(&mut server, "Cyril", "10.0.0.3");
    assert_eq!(server.command(bob, "yes")[1], "The vote passed: silence Cy.");
    assert_eq!(server.command(cy, "say hello"), ["You are silenced until the next map."]);

    server.command(ann, "votekick cyr");
    server.command(bob, "yes");
    server.until("the kick", |server| !server.is_connected(cy));
    assert_eq!(server.inbox(cy).lines().last().unwrap(), "You were dropped: the players voted you off.");
    assert!(server.is_connected(ann) && server.is_connected(bob));
    assert_eq!(try_arrive(&mut server, "Other", "10.0.0.3"), Err("You were booted, until the next map.".into()));
    server.gamemap("lane");
    let cy = arrive(&mut server, "Cy", "10.0.0.3");
    assert_eq!(server.command(cy, "say hello"), ["Cy: hello"]);
}

#[test]
fn admins_pass_cancel_forbid_and_ask() {
    let mut server = open(with_maps(&["moat"]));
    let [ann, bob] = crowd(&mut server, ["Ann", "Bob"]);
    promote(&mut server, ann, 2);
    server.command(bob, "votetime 2");
    assert_eq!(server.command(ann, "cvote"), ["Ann cancelled the vote: add 2 minutes."]);
    server.command(bob, "votetime 3");
    assert_eq!(server.sv("pvote"), ["The console passed the vote: add 3 minutes."]);
    assert_eq!(server.command(ann, "addtime 0"), ["Ann changed the time limit by -3 minutes."]);
    assert_eq!(server.command(ann, "dummyvote More rockets?")[0], "Ann asks: More rockets?");
    server.command(ann, "no");
    assert_eq!(server.command(bob, "yes")[1], "The answers: 1 yes, 1 no.");
    assert_eq!(server.command(ann, "silence Bob"), ["Ann silenced Bob."]);
    assert_eq!(server.command(ann, "unsilence Bob"), ["Ann let Bob talk again."]);
    server.command(ann, "dvotes");
    assert_eq!(server.command(bob, "mapvote moat"), ["An admin has forbidden votes on this map."]);
    assert_eq!(server.sv("mvote nowhere"), ["nowhere cannot be loaded: it is not installed."]);
    assert_eq!(server.sv("mvote next"), ["The next map is moat."]);
    server.until("the change", |server| server.map() == "moat");
}

#[test]
fn the_first_to_load_a_map_does_not_decide_alone() {
    let mut server = open(with_maps(&["moat"]));
    let [ann] = crowd(&mut server, ["Ann"]);
    let bob = try_arrive(&mut server, "Bob", "10.0.0.2").unwrap();
    assert_eq!(server.command(ann, "mapvote moat"), ["Ann calls a vote: change to moat.", "Type \"yes\" or \"no\"."]);
    server.begin(bob);
    server.frame();
    server.settle();
    assert_eq!(server.command(bob, "no"), ["You voted no.", "The vote failed with 1 of 2 yeses: change to moat."]);
}

#[test]
fn one_who_never_finishes_loading_holds_up_no_vote_after_the_first_minute() {
    let mut server = open(with_maps(&[]).cvar("jump_idle_time", 0));
    let [ann] = crowd(&mut server, ["Ann"]);
    try_arrive(&mut server, "Bob", "10.0.0.2").unwrap();
    server.skip(61);
    server.settle();
    assert_eq!(server.command(ann, "votetime 1")[1], "The vote passed: add 1 minute.");
}

#[test]
fn passing_a_vote_against_an_admin_takes_a_higher_level() {
    let mut server = open(with_maps(&[]));
    let [ann, bob, cy] = crowd(&mut server, ["Ann", "Bob", "Cy"]);
    promote(&mut server, ann, 2);
    promote(&mut server, bob, 3);
    server.skip(21);
    for vote in ["boot Bob", "silence Bob"] {
        server.command(cy, vote);
        assert_eq!(server.command(ann, "pvote"), ["Bob is an admin of your level or higher."]);
        assert_eq!(server.command(ann, "cvote"), [format!("Ann cancelled the vote: {vote}.")]);
    }
    server.command(cy, "silence Ann");
    assert_eq!(server.command(bob, "pvote"), ["Bob passed the vote: silence Ann."]);
}

#[test]
fn a_map_sets_its_own_limit_on_added_time() {
    let mut server = open(Setup::new(Course::lane().world_key("mset", "addedtimeoverride 3")));
    let [ann] = crowd(&mut server, ["Ann"]);
    assert_eq!(server.command(ann, "votetime 4"), ["At most 3 more minutes can be added."]);
    assert_eq!(server.command(ann, "votetime 3")[1], "The vote passed: add 3 minutes.");
    assert_eq!(server.command(ann, "votetime 1"), ["No more time can be added to this map."]);
    server.sv("mset addedtimeoverride 100");
    assert_eq!(server.command(ann, "votetime 98"), ["At most 97 more minutes can be added."]);
}
