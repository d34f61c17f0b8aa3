//! Databases and disks that refuse.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jump_sql::boards::GetBoard;
use jump_sql::finish::{Finish, Saved};
use jump_sql::maintenance::Check;
use jump_sql::players::Visit;
use jump_sql::replays::GetReplayBytes;
use jump_sql::{
    Access, Error, FILE_NAME, Fault, Health, MAX_QUEUED_WRITES, Page, Pending, ReplyState, Request, Storage,
};
use rusqlite::Connection;

use crate::port::{PATIENCE, Port, map, name, recorded, replay, run};

pub fn delay_of(pending: &Pending<Saved>) -> Fault {
    let started = Instant::now();
    loop {
        match pending.poll() {
            ReplyState::Delayed(fault) => return fault,
            ReplyState::Waiting if started.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(2)),
            other => panic!("expected a delay, got {other:?}"),
        }
    }
}

fn write_lock(port: &Port) -> Connection {
    port.board("lane");
    let other = Connection::open(port.file()).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    other
}

pub fn files(dir: &Path, containing: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.file_name().unwrap().to_str().unwrap().contains(containing)).collect()
}

#[test]
fn a_locked_database_delays_a_run_and_still_answers_questions() {
    let port = Port::new();
    port.save(run("Ann", "lane", 3000));
    let lock = write_lock(&port);
    let pending = port.storage.save(run("Bob", "lane", 2900).into());
    assert_eq!(delay_of(&pending), Fault::Locked);
    assert_eq!(port.board("lane"), ["Ann 3.000 x1"]);
    assert_eq!(port.storage.status().to_string(), "the database is locked by another program (writes waiting: 1)");
    drop(lock);
    assert!(pending.wait(PATIENCE).unwrap().is_record());
    assert_eq!(port.storage.status().health, Health::Ready);
    assert_eq!(files(&port.dir().join("spool"), ""), [""; 0].map(PathBuf::from));
}

#[test]
fn shutdown_under_a_lock_spools_the_run_with_its_replay() {
    let mut port = Port::new();
    let lock = write_lock(&port);
    let run = run("Ann", "lane", 3000);
    drop(port.storage.save(recorded(&run)));
    port.storage.shutdown();
    assert!(matches!(port.storage.ask(Visit(name("Ann"))).poll(), ReplyState::Done(Err(Error::Stopped))));
    drop(lock);
    port.restart();
    assert_eq!(port.ask(GetReplayBytes(run.id)), Some(replay(&run, 30).encode()));
}

#[test]
fn other_writes_are_bounded_while_runs_never_are() {
    let port = Port::new();
    let lock = write_lock(&port);
    let visits: Vec<_> = (0..2 * MAX_QUEUED_WRITES).map(|_| port.storage.ask(Visit(name("Ann")))).collect();
    assert!(matches!(visits.last().unwrap().poll(), ReplyState::Done(Err(Error::Busy))));
    let pending = port.storage.save(run("Ann", "lane", 3000).into());
    drop(lock);
    assert!(pending.wait(PATIENCE).unwrap().is_record());
}

#[test]
fn a_full_disk_keeps_the_run_for_the_next_start() {
    let mut port = Port::new();
    port.save(run("Ann", "lane", 3000));
    port.settings.max_bytes = Some(1);
    port.restart();
    let long = run("Bob", "lane", 300_000);
    let pending = port.storage.save(Finish { replay: Some(replay(&long, 3000)), ..long.into() });
    assert_eq!(delay_of(&pending), Fault::Full);
    assert_eq!(port.board("lane"), ["Ann 3.000 x1"]);
    port.settings.max_bytes = None;
    port.restart();
    assert_eq!(port.board("lane"), ["Ann 3.000 x1", "Bob 300.000 x1"]);
}

/// Permissions do not bind root, so things of the wrong kind stand where the files must go.
#[test]
fn a_folder_that_takes_no_file_sends_the_run_to_the_fallback_spool() {
    let mut port = Port::prepared(|dir| {
        fs::create_dir(dir.join(FILE_NAME)).unwrap();
        fs::write(dir.join("spool"), "").unwrap();
    });
    delay_of(&port.storage.save(run("Ann", "lane", 3000).into()));
    port.storage.shutdown();
    fs::remove_dir(port.file()).unwrap();
    port.restart();
    assert_eq!(port.board("lane"), ["Ann 3.000 x1"]);
    assert_eq!(files(port.dir().parent().unwrap(), "q2jump-spool").len(), 0);
}

#[test]
fn a_newer_or_foreign_database_is_left_untouched() {
    for (pragma, fault) in [("user_version = 9999", Fault::Newer), ("application_id = 7", Fault::Foreign)] {
        let mut port = Port::new();
        port.save(run("Ann", "lane", 3000));
        port.storage.shutdown();
        Connection::open(port.file()).unwrap().execute_batch(&format!("PRAGMA {pragma}")).unwrap();
        let before = fs::read(port.file()).unwrap();
        port.restart();
        assert_eq!(delay_of(&port.storage.save(run("Bob", "lane", 2900).into())), fault);
        assert_eq!(port.refusal(GetBoard::new(map("lane"), Page::ALL)), fault.to_string());
        port.storage.shutdown();
        assert!(fs::read(port.file()).unwrap() == before);
        assert_eq!(files(&port.dir().join("spool"), ".run").len(), 1);
    }
}

#[test]
fn a_file_that_is_no_database_is_set_aside() {
    let garbage = "not a database".repeat(100);
    let port = Port::prepared(|dir| fs::write(dir.join(FILE_NAME), &garbage).unwrap());
    assert!(port.save(run("Ann", "lane", 3000)).is_record());
    assert!(port.storage.status().set_aside && port.storage.status().lost_rows);
    assert_eq!(fs::read_to_string(&files(&port.dir(), "damaged")[0]).unwrap(), garbage);
}

#[test]
fn a_damaged_page_costs_only_the_rows_on_it() {
    let mut port = Port::new();
    for index in 0..300 {
        drop(port.storage.save(run(&format!("runner{index}"), "lane", 3000 + index).into()));
    }
    port.restart();
    port.board("lane");
    port.storage.shutdown();
    let mut bytes = fs::read(port.file()).unwrap();
    let page = bytes.windows(13).position(|row| row == b"runner150lane").unwrap() / 4096 * 4096;
    bytes[page..page + 4096].fill(0xff);
    fs::write(port.file(), &bytes).unwrap();

    port.restart();
    assert_eq!(port.refusal(GetBoard::new(map("lane"), Page::ALL)), "the database is damaged");
    port.save(run("Ann", "lane", 2000));
    let board = port.board("lane");
    assert!((230..300).contains(&board.len()), "{} lines", board.len());
    assert_eq!(board.last().unwrap(), "runner299 3.299 x1");
    assert!(port.storage.status().to_string().contains("rows are missing"));
    assert_eq!(port.ask(Check { replays: true }).problems, [""; 0]);
    assert!(files(&port.dir(), "damaged").iter().any(|file| fs::read(file).unwrap() == bytes));
}

#[test]
fn a_damaged_spool_file_costs_only_itself() {
    let port = Port::prepared(|dir| {
        let header = serde_json::json!({ "run": run("Ann", "lane", 3000) });
        fs::create_dir(dir.join("spool")).unwrap();
        fs::write(dir.join("spool/lost.run"), format!("\u{feff}{header}\r\n\r\n")).unwrap();
        fs::write(dir.join("spool/cut.run"), "{\"run\":").unwrap();
    });
    assert_eq!(port.board("lane"), ["Ann 3.000 x1"]);
    assert_eq!(files(&port.dir().join("spool"), ""), [port.dir().join("spool/cut.run")]);
}

#[test]
fn a_line_saved_from_the_log_in_utf_16_brings_its_run_back() {
    let port = Port::prepared(|dir| {
        let line = format!("\u{feff}{}\r\n", serde_json::json!({ "run": run("Zo\u{eb}", "lane", 3000) }));
        fs::create_dir(dir.join("spool")).unwrap();
        fs::write(dir.join("spool/lost.run"), line.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
            .unwrap();
    });
    assert_eq!(port.ask(GetBoard::new(map("lane"), Page::ALL)).record.unwrap().player.as_bytes(), b"Zo\xeb");
}

#[test]
fn a_second_server_on_the_folder_is_refused() {
    let port = Port::new();
    let refusal = Storage::start(&port.dir(), port.settings.clone()).err().unwrap();
    assert!(refusal.to_string().contains("in use by a running server"));
}

#[test]
fn a_request_that_panics_costs_only_itself() {
    struct Broken;
    impl Request for Broken {
        type Reply = ();
        const ACCESS: Access = Access::Write;
        fn run(&self, db: &Connection) -> jump_sql::Result<()> {
            db.execute_batch("DELETE FROM bests")?;
            panic!("a bug in a query");
        }
    }
    let port = Port::new();
    port.save(run("Ann", "lane", 3000));
    assert!(matches!(port.storage.ask(Broken).wait(PATIENCE), Err(Error::Panicked)));
    assert_eq!(port.save(run("Bob", "lane", 3100)).players, 2);
}
