//! `jumpctl merge`.

use std::fs;

use jump_sql::removals::{RemoveTimes, RestoreTimes, Scope, WhichRemoval};
use jump_sql::replays::Which;
use jump_testbed::{Course, Input, Server, Team};

use crate::folders::{PORT, Scratch};

#[test]
fn runs_replays_and_stores_come_over_once_and_the_source_is_unchanged() {
    let mut server = Server::on(Course::lane());
    let (ann, eve) = (server.join("Ann", Team::Hard), server.join("Eve", Team::Hard));
    server.run_to_finish(ann);
    server.run_to_finish(eve);
    server.sv("remtime Eve");
    server.command(ann, "team easy");
    server.hold(ann, Input::FORWARD, 500);
    server.command(ann, "store ledge");
    let scratch = Scratch::new();
    scratch.finish("Bob", 2500);
    scratch.finish("Ann", 4000);
    let source = server.sandbox().port_dir();
    let merge = format!("merge {} --into {PORT}", source.display());
    assert!(scratch.try_run(&merge).unwrap_err().contains("is in use by a running server"));

    // As after a crash, the runs are in the log beside the file.
    server.kill();
    let database = || ["", "-wal"].map(|suffix| fs::read(source.join(format!("local_db.sqlite3{suffix}"))).unwrap());
    let before = database();
    let report = scratch.run(&merge);
    assert!(report.contains(": 2. There already: 0.") && report.contains("earlier board: 1."), "{report}");
    assert!(scratch.run(&merge).contains(": 0. There already: 2."));
    assert!(database() == before && source.join("merged.txt").is_file());

    assert_eq!(scratch.board(PORT, "lane"), ["Bob 2500 x1", "Ann 2984 x2 replay"]);
    assert_eq!(scratch.run(&format!("check --dir {PORT}")), "ok: 4 runs, 2 replays\n");
    let mut merged = scratch.database(PORT);
    let (player, map) = ("Ann".parse().unwrap(), "lane".parse().unwrap());
    assert_eq!(merged.run(jump_sql::stores::GetStores { player, map }).unwrap()[0].0, "ledge");
    let outbox = scratch.run(&format!("outbox list --dir {PORT}"));
    assert_eq!(
        (outbox.matches("2.984").count(), outbox.matches("the removal of 2.984 by Eve").count()),
        (3, 1),
        "{outbox}"
    );
    merged.run(RestoreTimes { which: WhichRemoval::Latest("lane".parse().unwrap()), by: "boss".into() }).unwrap();
    assert_eq!(scratch.board(PORT, "lane")[2], "Eve 2984 x1 replay");
}

#[test]
fn a_port_without_a_database_gets_one_and_removed_runs_stay_removed() {
    let scratch = Scratch::new();
    scratch.finish("Ann", 3000);
    scratch.finish("Bob", 2000);
    let removal = RemoveTimes { map: "lane".parse().unwrap(), scope: Scope::Best(Which::Rank(1)), by: "root".into() };
    scratch.database(PORT).run(removal).unwrap();
    scratch.run(&format!("merge {PORT} --into jump/28742"));
    assert_eq!(scratch.board("jump/28742", "lane"), ["Ann 3000 x1"]);
}

#[test]
fn a_run_on_an_earlier_board_is_kept_off_this_board_but_not_off_the_global_one() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.sv("newboard");
    server.quit();
    let scratch = Scratch::new();
    let report = scratch.run(&format!("merge {} --into {PORT}", server.sandbox().port_dir().display()));
    assert!(report.contains("earlier board: 1.") && scratch.board(PORT, "lane").is_empty(), "{report}");
    let outbox = scratch.run(&format!("outbox list --dir {PORT}"));
    assert!(outbox.contains("2.984") && !outbox.contains("removed"), "{outbox}");
}

#[test]
fn what_is_no_other_q2jump_database_is_refused() {
    let scratch = Scratch::with_classic();
    scratch.finish("Ann", 3000);
    scratch.write("junk/local_db.sqlite3", "x".repeat(5000));
    scratch.write("empty/local_db.sqlite3", "");
    for (source, cause) in [
        ("old/27910", "has no local_db.sqlite3"),
        ("junk", "nothing was merged"),
        ("empty", "not a q2jump database"),
        (PORT, "is the source itself"),
    ] {
        let error = scratch.try_run(&format!("merge {source} --into {PORT}")).unwrap_err();
        assert!(error.contains(cause) && !scratch.path(source).join("merged.txt").exists(), "{source}: {error}");
    }
    assert_eq!(scratch.board(PORT, "lane"), ["Ann 3000 x1"]);
}
