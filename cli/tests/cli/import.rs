//! `jumpctl import`.

use std::fs;

use jump_course::{Course, Entity};
use jump_sql::admins::{LogIn, Password};
use jump_sql::bans::ListBans;
use jump_sql::map_lists::{ListMaps, MapOrder};
use jump_sql::outbox::GetDue;
use jump_sql::{FolderLock, Page};

use crate::folders::{PORT, Scratch, demo, tally};

const LANE: [&str; 3] = ["Ann 2984 x2 replay", "Bob 3529 x5", "1337 4100 x1 replay"];

#[test]
fn everything_comes_over_and_the_source_stays_as_it_was() {
    let scratch = Scratch::with_classic();
    let source = scratch.contents("old");
    let report = scratch.import();
    assert_eq!(
        report.lines().skip(2).take(9).collect::<Vec<_>>(),
        [
            "                Rows  Imported  Merged  Skipped",
            "players            3         3       0        0",
            "last visits        2         2       0        0",
            "times              5         5       0        0",
            "replays            3         3       0        0",
            "map list           2         2       0        0",
            "settings files     2         2       0        0",
            "admins             1         1       0        0",
            "bans               2         2       0        0",
        ]
    );
    assert_eq!(scratch.board(PORT, "lane"), LANE);
    assert_eq!(scratch.board(PORT, "#go!_12"), ["Bob 7000 x1 replay", "Ann 8000 x3"]);
    assert_eq!(scratch.points(PORT), ["Ann 45", "Bob 45", "1337 16"]);
    assert!(
        scratch.run(&format!("times --dir {PORT} lane")).contains("2.984  +0.000  2019-11-05         2  wall clock")
    );
    assert_eq!(fs::read(scratch.path("new/27910/maplist.ini")).unwrap(), b"[maplist]\nlane\n#go!_12\n###\n");
    assert!(scratch.path("new/ent/lane.cfg").exists() && scratch.path("new/jump_mod.cfg").exists());
    assert!(scratch.contents("old") == source);
    assert!(!scratch.contents("new").values().any(|file| file.windows(7).any(|bytes| bytes == b"hunter2")));

    let mut db = scratch.database(PORT);
    assert_eq!(db.run(LogIn { name: "root".into(), password: Password("hunter2".into()) }).unwrap().unwrap().level, 5);
    assert_eq!(db.run(ListBans).unwrap()[0].1.target.to_string(), "192.0.2.0/24");
    assert_eq!(db.run(ListMaps::new(MapOrder::Number, Page::ALL)).unwrap().rows[0].plays, 7);
    assert_eq!(scratch.run(&format!("check --dir {PORT}")), "ok: 5 runs, 3 replays\n");
}

#[test]
fn a_second_import_and_a_dry_run_change_nothing() {
    let scratch = Scratch::with_classic();
    let rehearsal = scratch.run(&format!("import old --into {PORT} --dry-run"));
    assert!(!scratch.path("new").exists());
    assert_eq!(tally(&rehearsal, "replays"), tally(&scratch.import(), "replays"));

    let imported = scratch.contents("new");
    assert_eq!(tally(&scratch.import(), "times"), [5, 0, 5, 0]);
    assert!(scratch.contents("new") == imported);

    scratch.write("old/27910/pit.t", "05/11/19 1.000000 0 2\n");
    assert_eq!(tally(&scratch.run(&format!("import old --into {PORT} --dry-run")), "times"), [6, 1, 5, 0]);
    assert!(scratch.contents("new") == imported);
}

#[test]
fn times_merge_with_those_here_and_the_better_stays() {
    let scratch = Scratch::with_classic();
    scratch.finish("ann", 2990);
    scratch.finish("BOB", 3000);
    assert_eq!(tally(&scratch.import(), "times"), [5, 4, 1, 0]);
    assert_eq!(scratch.board(PORT, "lane")[..2], ["ann 2984 x3 replay", "BOB 3000 x6"]);
    assert_eq!(scratch.board(PORT, "lane --command-clock"), ["ann 2990 x1", "BOB 3000 x1"]);
    assert!(scratch.run(&format!("times --dir {PORT} lane")).ends_with("Best command-clock time: 2.990 by ann\n"));

    // The old server has run on, and its completions are a running total.
    scratch.write("old/27910/lane.t", "05/11/19 2.984000 0 4\n08/11/19 2.900000 1 7\n");
    scratch.import();
    assert_eq!(scratch.board(PORT, "lane")[..2], ["BOB 2900 x8 replay", "ann 2984 x5 replay"]);
}

#[test]
fn imported_times_go_to_the_service_behind_new_ones() {
    let scratch = Scratch::with_classic();
    scratch.import();
    scratch.finish("Cy", 5000);
    let items = scratch.database(PORT).run(GetDue { max_rows: 99, max_replay_bytes: 1 << 20 }).unwrap().items;
    assert_eq!((items.len(), items[0].stored.run.player.to_text()), (6, "Cy".into()));
    assert_eq!(items.iter().filter(|item| item.replay.is_some()).count(), 3);
}

#[test]
fn twins_stay_apart_and_nobody_moves_up_for_a_doubled_or_lost_name() {
    let scratch = Scratch::new();
    let user = |uid: u8, name: &[u8]| [format!(" {uid} 1 0 0 0 0 0 0 9 ").as_bytes(), name].concat();
    scratch.write("old/27910/users.t", [user(0, b"ann"), user(1, b"ANN"), user(2, b"\xe1nn"), user(3, b"42")].concat());
    scratch.write(
        "old/27910/lane.t",
        "01/01/05 1.1 1 1 01/01/05 1.2 0 1 01/01/05 1.3 9 1 01/01/05 1.4 3 1 01/01/05 1.4 2 1\n",
    );
    scratch.write("old/27910/pit.t", "01/01/05 1.1 1 1\n");
    let report = scratch.import();
    assert_eq!(scratch.points(PORT), ["ann 50", "ann~0 20", "user~9 16", "42 13", "\u{e1}nn 11"]);
    assert!(report.contains("note: 27910/users.t line 1: ANN is the same player as ann"));
    assert!(report.contains("ann has a better time here under another uid, so this one goes to ann~0"));
    assert!(report.contains("note: 27910/lane.t line 1: no user has the number 9, so the time goes to user~9"));
}

#[test]
fn a_player_with_a_space_finds_the_times_that_classic_kept_under_an_underscore() {
    let scratch = Scratch::with_classic();
    scratch.write("old/27910/users.t", "0 2 45 Big_Al\n1 2 45 Bob\n12 1 16 1337\n");
    scratch.import();
    scratch.finish("big al", 2900);
    assert_eq!(scratch.board(PORT, "lane")[..2], ["Big_Al 2900 x3", "Bob 3529 x5"]);
}

#[test]
fn a_map_off_the_list_keeps_its_times_but_earns_nothing() {
    let scratch = Scratch::with_classic();
    scratch.write("old/27910/retired.ini", "Jump015 9.5 Railgun ann 01/02/03");
    scratch.import();
    assert_eq!(scratch.board(PORT, "retired"), ["Ann 9500 x1"]);
    assert_eq!(scratch.points(PORT)[0], "Ann 45");
}

#[test]
fn damage_costs_only_itself_and_is_named() {
    let scratch = Scratch::with_classic();
    scratch.write("old/27910/pit.t", "05/11/19 1.000000 0 2\n06/11/19 2.0");
    scratch.write("old/27910/a b.t", "05/11/19 1.000000 0 2\n");
    scratch.write("old/jumpdemo/gone_3.dj3", demo(5));
    scratch.write("old/jumpdemo/lane_0.dj3", "short");
    let report = scratch.import();
    assert_eq!(
        report.lines().filter_map(|line| line.strip_prefix("skipped: ")).collect::<Vec<_>>(),
        [
            "27910/a b.t line 1: a map's name cannot hold ' '",
            "jumpdemo/lane_0.dj3: the demo holds no whole frame",
            "27910/pit.t line 2: the file ends in the middle of \"06/11/19 2.0\"",
            "jumpdemo/gone_3.dj3: no time on this port belongs to it",
        ]
    );
    assert_eq!((tally(&report, "times"), tally(&report, "replays")), ([8, 6, 0, 2], [5, 3, 0, 2]));
    assert_eq!(scratch.board(PORT, "lane"), LANE);
}

#[test]
fn a_folder_that_has_been_through_windows_gives_the_same() {
    let scratch = Scratch::with_classic();
    for (path, bytes) in scratch.contents("old") {
        let name = path.strip_prefix(scratch.path("old")).unwrap().to_str().unwrap().to_uppercase();
        let windows =
            |bytes| format!("\u{feff}{}", String::from_utf8(bytes).unwrap().replace('\n', "\r\n")).into_bytes();
        scratch.write(&format!("Q2/JUMP/{name}"), if name.contains(".DJ") { bytes } else { windows(bytes) });
    }
    assert!(!scratch.run(&format!("import Q2 --into {PORT}")).contains("skipped:"));
    assert_eq!(scratch.board(PORT, "lane"), LANE);
    assert_eq!(scratch.points(PORT), ["Ann 45", "Bob 45", "1337 16"]);
}

#[test]
fn a_failure_late_in_the_import_leaves_nothing() {
    let scratch = Scratch::with_classic();
    scratch.finish("Cy", 5000);
    scratch.write("new/ent", "a file where the settings' folder must go");
    assert!(scratch.try_run(&format!("import old --into {PORT}")).unwrap_err().contains("nothing was imported"));
    assert_eq!(scratch.board(PORT, "lane"), ["Cy 5000 x1"]);
    let names: Vec<_> = scratch.contents("new").into_keys().map(|path| path.file_name().unwrap().to_owned()).collect();
    assert_eq!(names, ["local_db.sqlite3", "server.lock", "ent"]);
}

#[test]
fn a_port_is_asked_for_only_among_several_and_keeps_to_its_own_demos() {
    let scratch = Scratch::with_classic();
    scratch.write("old/27911/users.t", "12 1 25 Zed\n");
    scratch.write("old/27911/lane.t", "05/11/19 9.000000 12 1\n");
    let refusal = |arguments: &str| scratch.try_run(&format!("import {arguments} --into {PORT}")).unwrap_err();
    assert!(refusal("old").ends_with("holds several ports (27910, 27911); choose one with --port\n"));
    assert!(refusal("old --port 5").contains("has nothing to import for port 5; it has 27910, 27911"));
    assert!(refusal("old/ent").contains("is not a classic or a Refresh jump folder"));
    assert!(refusal("nowhere").contains("cannot open nowhere"));
    assert!(!scratch.path("new").exists());

    assert!(scratch.run(&format!("import old/27911 --into {PORT}")).contains("so it is another port's"));
    assert_eq!(scratch.board(PORT, "lane"), ["Zed 9000 x1"]);
}

#[test]
fn importing_in_place_adds_a_database_and_alters_no_file() {
    let scratch = Scratch::with_classic();
    let before = scratch.contents("old");
    let running = FolderLock::acquire(&scratch.path("old/27910")).unwrap();
    assert!(scratch.try_run("import old --into old/27910").unwrap_err().contains("in use by a running server"));
    drop(running);
    scratch.run("import old --into old/27910");
    assert_eq!(tally(&scratch.run("import old --into old/27910"), "times"), [5, 0, 5, 0]);
    assert_eq!(scratch.board("old/27910", "lane"), LANE);
    let after = scratch.contents("old");
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
}

#[test]
fn the_report_lists_settings_that_mean_nothing_here() {
    let scratch = Scratch::with_classic();
    scratch.write("old/ent/pit.cfg", "gravity \"400\"\nplaytag \"1\"\n");
    let report = scratch.import();
    let listed: Vec<_> = report.split("Played differently here:\n").nth(1).unwrap().lines().take(2).collect();
    assert!(listed[0].starts_with("  pit: ent/pit.cfg line 2: \"playtag\"") && listed[1].is_empty(), "{report}");
}

#[test]
fn refreshs_database_comes_over() {
    let scratch = Scratch::new();
    scratch.write("old/27910/maplist.ini", "# ours\nlane\n");
    scratch.write("old/ent/lane.cfg", "checkpoint_total 2\n");
    let door = Entity::new("func_door").volume([0, 0, 0], [8, 8, 8]);
    scratch.write("old/maps/lane.bsp", Course::lane().entity(door).to_bsp());
    let refresh = rusqlite::Connection::open(scratch.path("old/27910/local_db.sqlite3")).unwrap();
    refresh.execute_batch(include_str!("../../../sql/tests/storage/refresh.sql")).unwrap();
    drop(refresh);
    let source = scratch.contents("old");

    let report = scratch.import();
    assert_eq!(scratch.board(PORT, "lane"), ["Ann 2984 x2 replay", "\u{c2}ob 3328 x1"]);
    assert_eq!((tally(&report, "times"), tally(&report, "last visits")), ([3, 2, 0, 1], [1, 1, 0, 0]));
    assert!(report.contains("skipped: local_db.sqlite3 table MapTimes row 3: its map is not in the table Maps"));
    for cause in ["line 1: checkpoint_total is 0 in Refresh", "\"func_door\" moves at 1000 units a second in Refresh"] {
        assert!(report.contains(cause), "{report}");
    }
    assert_eq!(fs::read_to_string(scratch.path("new/ent/lane.reading")).unwrap(), "refresh\n");
    assert!(scratch.try_run("import old --into old/27910").unwrap_err().contains("just start the server"));
    assert!(scratch.contents("old") == source);
}
