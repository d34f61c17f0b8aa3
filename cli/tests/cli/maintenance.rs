//! `jumpctl backup`, `restore`, `check` and `outbox`.

use std::time::Duration;

use jump_sql::outbox::Park;
use jump_sql::players::Visit;
use jump_sql::{Settings, Storage};

use crate::folders::{PORT, Scratch};

#[test]
fn a_live_servers_backup_is_restored_once_it_has_stopped() {
    let scratch = Scratch::new();
    let server = Storage::start(&scratch.path(PORT), Settings::default()).unwrap();
    server.ask(Visit("Ann".parse().unwrap())).wait(Duration::from_secs(60)).unwrap();
    scratch.finish("Ann", 3000);
    let backup = scratch.run(&format!("backup --dir {PORT}"));
    scratch.finish("Bob", 3100);

    let restore = format!("restore --dir {PORT} {}", backup.trim());
    assert!(scratch.try_run(&restore).unwrap_err().contains("in use by a running server"));
    drop(server);
    assert!(scratch.run(&restore).contains("is now new/27910/local_db.replaced-"));
    assert_eq!(scratch.board(PORT, "lane"), ["Ann 3000 x1"]);
    assert!(scratch.try_run(&format!("backup --dir {PORT} {}", backup.trim())).unwrap_err().contains("exists already"));
}

#[test]
fn a_bad_backup_replaces_nothing() {
    let scratch = Scratch::new();
    scratch.finish("Ann", 3000);
    scratch.run(&format!("backup --dir {PORT} whole"));
    let whole = std::fs::read(scratch.path("whole")).unwrap();
    for contents in [&whole[..whole.len() / 2], b"", b"some text"] {
        scratch.write("bad", contents);
        assert!(scratch.try_run(&format!("restore --dir {PORT} bad")).unwrap_err().contains("cannot restore bad: "));
    }
    assert_eq!(scratch.board(PORT, "lane"), ["Ann 3000 x1"]);
}

#[test]
fn check_names_what_is_wrong_and_repairs_the_boards() {
    let scratch = Scratch::with_classic();
    scratch.import();
    let db = rusqlite::Connection::open(scratch.path(PORT).join(jump_sql::FILE_NAME)).unwrap();
    db.execute_batch(
        "UPDATE runs SET time_ms = 1 WHERE time_ms = 4100; UPDATE replays SET data = x'00' WHERE run_id = 1",
    )
    .unwrap();
    let problems = scratch.try_run(&format!("check --dir {PORT}")).unwrap_err();
    assert!(problems.contains("board lines differ from the runs") && problems.contains("\nrun "), "{problems}");
    assert_eq!(scratch.run(&format!("check --dir {PORT} --quick --repair")), "ok: 5 runs, 3 replays\n");
    assert!(scratch.try_run("check --dir new").unwrap_err().contains("give a port's folder"));
}

#[test]
fn a_parked_run_is_listed_and_retried() {
    let scratch = Scratch::new();
    scratch.finish("Ann", 3000);
    scratch.database(PORT).run(Park { row: 1, reason: "banned\x1b[2J".into() }).unwrap();
    let list = || scratch.run(&format!("outbox list --dir {PORT}"));
    assert!(list().starts_with("0 waiting\n1 parked\n") && list().ends_with("banned9[2J\n"));
    assert!(scratch.try_run(&format!("outbox retry --dir {PORT} 2")).unwrap_err().contains("row 2 is not parked"));
    assert_eq!(scratch.run(&format!("outbox retry --dir {PORT}")), "1 back in line\n");
    assert!(list().starts_with("1 waiting\n"));
}
