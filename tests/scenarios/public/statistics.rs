//! The console's lists and the scoreboard.

use jump_testbed::{Course, Server, Setup, Team};

use super::{crowd, with_maps, with_times};

fn server() -> Server {
    let times = [("Bob", "lane", 3500), ("Cy", "lane", 4250), ("Cy", "cliff", 61_000), ("Bob", "moat", 9000)];
    let setup =
        with_maps(&["cliff", "moat", "attic"]).port_file("maplist.ini", "[maplist]\nlane\nmoat\ncliff\nattic\n###");
    with_times(setup, times).start()
}

#[test]
fn lists_are_current_the_moment_that_a_run_is_saved() {
    let mut server = server();
    let ann = server.join("Ann", Team::Hard);
    let time = server.run_to_finish(ann).time;
    let board = server.command(ann, "maptimes");
    assert_eq!(board[..2], ["Best times on lane", " No. Name            Date              Gap       Time  Runs"]);
    assert!(board[2].starts_with("   1 Ann             20") && board[2].ends_with("      2.984     1"));
    assert_eq!(
        board[3..],
        [
            "   2 Bob             2020-01-02     +0.516      3.500     1 i",
            "   3 Cy              2020-01-02     +1.266      4.250     1 i",
            "   i imported: timed by an earlier mod's wall clock",
            "You are number 1 with 2.984.",
            "Page 1 of 1 (3 players).",
        ]
    );
    assert_eq!(server.command(ann, "maptimes lane exact").last().unwrap(), "Page 1 of 1 (1 player).");
    assert_eq!(
        server.command(ann, "playertimes")[1..],
        [
            " No. Name            Points  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15",
            "   1 Bob                 45  1  1  0  0  0  0  0  0  0  0  0  0  0  0  0",
            "   2 Cy                  41  1  0  1  0  0  0  0  0  0  0  0  0  0  0  0",
            "   3 Ann                 25  1  0  0  0  0  0  0  0  0  0  0  0  0  0  0",
            "Page 1 of 1 (3 players).",
        ]
    );
    assert_eq!(server.command(ann, "playermaps")[4], "   3 Ann                  1  25.0%");
    assert_eq!(
        server.command(ann, "playerscores"),
        ["Nobody has a score yet: it takes over 10 firsts, 50 places or 100 maps."]
    );
    assert_eq!(
        server.command(ann, "1st")[2],
        format!("lane                            Ann                  {time} today")
    );
    assert_eq!(
        server.command(ann, "!stats")[..4],
        ["Ann", "Points 25, rank 3", "Score  none yet", "Maps   1 of 4 (25.0%), rank 3"]
    );
    server.command(ann, "score");
    assert!(super::screen::words(server.inbox(ann).layout()).contains("Ann 2.984 1 1 1 25 3 Hard"));
}

#[test]
fn maps_are_listed_by_name_age_and_progress() {
    let mut server = server();
    let [bob] = crowd(&mut server, ["Bob"]);
    assert_eq!(
        server.command(bob, "maplist"),
        [
            "Maps",
            " No. Map                             Record by            Time Plays  Tier",
            "   4 attic                           -                       -     0     -",
            "   3 cliff                           Cy                 61.000     0     1",
            "   1 lane                            Bob                 3.500     1     1",
            "   2 moat                            Bob                 9.000     0     1",
            "Page 1 of 1 (4 maps).",
        ]
    );
    for (line, expected) in [
        ("maplist m", "moat"),
        ("maplistnew", "attic cliff moat lane"),
        ("votelist", "lane attic cliff moat"),
        ("mapsdone", "lane moat"),
        ("mapsleft", "attic cliff"),
        ("mapsleft cy 1", "attic moat"),
        ("compare Cy", "lane"),
        ("compare no yes", "cliff"),
        ("compare Cy Bob no no", "attic"),
    ] {
        let lines = server.command(bob, line);
        let maps: Vec<&str> = lines[2..lines.len() - 1].iter().map(|row| row[5..36].trim()).collect();
        assert_eq!(maps.join(" "), expected, "{line}");
    }
    assert_eq!(
        server.command(bob, "compare Cy")[2],
        "   1 lane                                      3.500           4.250    -0.750"
    );
    assert_eq!(server.command(bob, "!stats cy 1")[2], "cliff                               1     61.000 2020-01-02");
    assert_eq!(server.command(bob, "maptimes 3")[0], "Best times on cliff");
    assert_eq!(server.command(bob, "maptimeswp moat"), ["Record on moat, board 1: 9.000 by Bob on 2020-01-02."]);
    assert_eq!(server.command(bob, "!seen bo")[2], "Bob             here now");
    assert_eq!(server.command(bob, "maptimes clif"), ["\"clif\" is not in the map list; try cliff."]);
    assert_eq!(server.command(bob, "mapsdone Zed"), ["Nobody called Zed has played here; \"!seen Zed\" searches."]);
    assert_eq!(server.command(bob, "playertimes x"), ["Usage: playertimes [page]"]);
}

#[test]
fn long_lists_are_paged_within_eighty_columns() {
    let names: Vec<String> = (0..41).map(|number| format!("longest_name_{number:02}")).collect();
    let times = names.iter().zip(0..).map(|(name, place)| (name.as_str(), "lane", 3_600_000 + place));
    let mut server = with_times(Setup::new(Course::lane()), times).start();
    let [ann] = crowd(&mut server, ["Ann"]);
    for (line, rows, footer) in [
        ("maptimes", 15, "Page 1 of 3 (41 players). Next: maptimes lane 2"),
        ("maptimes lane 99", 11, "Page 3 of 3 (41 players)."),
        ("playermaps 2", 20, "Page 2 of 3 (41 players). Next: playermaps 3"),
    ] {
        let lines = server.command(ann, line);
        assert_eq!(lines.iter().filter(|line| line.contains("longest")).count(), rows);
        assert_eq!(lines.last().unwrap(), footer);
        assert!(lines.iter().all(|line| line.len() <= 78));
    }
}

#[test]
fn a_full_server_of_long_names_is_paged_and_an_open_board_refreshes() {
    let mut server = Setup::new(Course::lane()).cvar("maxclients", 32).start();
    let [viewer] = crowd(&mut server, ["Ann"]);
    server.command(viewer, "score");
    let names: Vec<String> = (0..31).map(|number| format!("longest_name_{number:02}")).collect();
    for name in &names {
        let player = super::try_arrive(&mut server, name, "10.1.0.1").unwrap();
        server.begin(player);
    }
    server.until("the refresh", |server| server.inbox(viewer).layout().contains("longest"));
    let mut pages = String::new();
    while server.inbox(viewer).layout().contains("longest") {
        pages += server.inbox(viewer).layout();
        server.command(viewer, "score");
    }
    assert!(names.iter().all(|name| pages.matches(name).count() == 1));
}
