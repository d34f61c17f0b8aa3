//! Removing times, renaming players and starting a fresh board.

use jump_testbed::{Course, Input, Server, Setup, Team};

use super::{heard, promote, with_times};

#[test]
fn a_removal_moves_the_next_best_and_its_replay_up_and_can_be_undone() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::BACK, 100);
    let slower = server.run_to_finish(ann).time;
    server.command(ann, "kill");
    server.wait(500);
    server.run_to_finish(ann);
    assert_eq!(server.sv("remtime 1"), ["Removed 2.984 by Ann on lane; \"restoretime 1\" undoes it."]);
    assert_eq!(server.maptimes(), [("Ann", slower.as_str())]);
    assert!(crate::spine::hud_texts(&server, ann).contains(&format!("Record {slower}")));
    assert!(server.command(ann, "replay 1")[0].contains(&slower));
    assert!(server.sv("listremoved")[2].starts_with("   1 lane               Ann                 2.984    1 20"));
    assert_eq!(server.sv("restoretime"), ["Restored 2.984 by Ann on lane."]);
    assert_eq!(server.sv("remalltimes"), ["Removed 2.984 by Ann and 1 more on lane; \"restoretime 2\" undoes it."]);
    assert_eq!(server.sv("maptimes"), ["Nobody has finished lane yet."]);
    assert_eq!(server.sv("remtime 1"), ["That did not work: lane has no time at rank 1."]);
}

#[test]
fn players_are_renamed_and_merged() {
    let mut server = with_times(Setup::new(Course::lane()), [("Ann", "lane", 5000), ("Bob", "lane", 4000)]).start();
    // The console has a note on imported records at the start.
    server.settle();
    assert_eq!(
        server.sv("changename Bob Ann"),
        ["That did not work: Ann has times already; merge the two players instead."]
    );
    assert_eq!(server.sv("changename Bob Rob"), ["Bob is now Rob."]);
    assert_eq!(server.maptimes(), [("Rob", "4.000"), ("Ann", "5.000")]);
    assert_eq!(server.sv("mergeplayers Rob Ann"), ["The runs of Rob (1) now belong to Ann."]);
    assert_eq!(server.maptimes(), [("Ann", "4.000")]);
}

#[test]
fn admins_hear_of_a_changed_map_and_may_start_a_fresh_board() {
    const NOTICE: &str =
        "lane has changed (map settings) since 1 of its times were set; \"newboard\" starts a fresh board.";
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.connect("Bob"));
    server.run_to_finish(ann);
    promote(&mut server, ann, 4);
    server.sandbox().write("ent/lane.cfg", "gravity \"400\"").unwrap();
    assert!(heard(&mut server, ann, |server| server.gamemap("lane")).contains(&NOTICE.into()));
    assert_eq!(server.inbox(bob).line_with("has changed"), None);
    assert_eq!(server.command(bob, "maptimes")[3], "   v set on another version of the map");

    assert_eq!(
        server.command(ann, "newboard"),
        ["lane has a fresh board; \"maptimes lane board 1\" shows the old one."]
    );
    assert_eq!(server.command(bob, "maptimes"), ["Nobody has finished lane yet."]);
    assert!(server.command(bob, "maptimes lane board 1")[2].contains("2.984"));
    assert_eq!(
        server.command(ann, "newboard undo")[0],
        "lane has its earlier board back, with the runs set since (0)."
    );
    assert_eq!(server.maptimes(), [("Ann", "2.984")]);
}

#[test]
fn a_removed_run_is_no_longer_watched_raced_or_compared_with() {
    let mut server = Server::on(Course::lane());
    let [ann, bob, cy] = ["Ann", "Bob", "Cy"].map(|name| server.join(name, Team::Hard));
    server.hold(bob, Input::BACK, 100);
    let slower = server.run_to_finish(bob).time;
    server.run_to_finish(ann);
    server.wait(1200);
    assert_eq!(server.command(bob, "race now"), ["Racing Ann, 2.984 seconds."]);
    assert_eq!(server.command(cy, "replay now").pop().unwrap(), "Replaying Ann, 2.984 seconds.");

    server.sv("remtime Ann");
    server.settle();
    for (player, line) in
        [(bob, "you raced has been removed"), (bob, "Racing Bob"), (cy, "you watched has been removed")]
    {
        assert!(server.inbox(player).line_with(line).is_some(), "{line}");
    }
    assert_eq!(server.command(cy, "replay now").pop().unwrap(), format!("Replaying Bob, {slower} seconds."));
    assert_eq!(
        server.sv("remplayer bob"),
        [format!("Removed {slower} by Bob on all maps; \"restoretime 2\" undoes it.")]
    );
    for command in ["replay now", "race now", "gap now"] {
        assert_eq!(server.command(ann, command), ["Nobody has set a time since this map was loaded."]);
    }
    server.sv("restoretime 1");
    assert_eq!(server.command(ann, "race now"), ["Racing Ann, 2.984 seconds."]);
}

#[test]
fn two_ports_of_a_jump_folder_share_admins_and_bans_as_they_run() {
    let mut north = Server::on(Course::lane());
    let mut south = Setup::new(Course::lane()).cvar("jump_dir", north.sandbox().jump_dir().display()).start();
    let (ann, pest) = (south.connect("Ann"), south.connect("Pest"));
    north.sv("addadmin boss hunter2 5");
    north.sv("addban name Pest forever rude");
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
    while south.is_connected(pest) || !south.sv("listadmin").concat().contains("boss") {
        assert!(std::time::Instant::now() < deadline, "{:?}", south.status());
        std::thread::sleep(std::time::Duration::from_millis(20));
        south.frame();
    }
    assert!(south.command(ann, "admin boss hunter2").concat().contains("level 5"));
}
