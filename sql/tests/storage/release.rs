//! The first release's database in today's hands: read by a tool, and given a field that it never knew.

use std::fs;
use std::path::Path;

use jump_runs::api::Decision;
use jump_runs::{Extras, Field, RunId};
use jump_sql::boards::GetBoard;
use jump_sql::finish::{Finish, SaveRun};
use jump_sql::maintenance::Check;
use jump_sql::runs::GetRun;
use jump_sql::sync::GetOwed;
use jump_sql::{Database, FILE_NAME, FolderLock, Page};
use rusqlite::Connection;
use tempfile::TempDir;

use crate::faults::delay_of;
use crate::port::{Port, map, run};

const RELEASED: &[u8] = include_bytes!("../../../releases/0.1.0/port/local_db.sqlite3");

fn install(dir: &Path) {
    fs::write(dir.join(FILE_NAME), RELEASED).unwrap();
}

fn released() -> TempDir {
    let dir = TempDir::new().unwrap();
    install(dir.path());
    dir
}

#[test]
fn a_tool_reads_an_earlier_format_without_changing_it_and_migrates_it_only_to_write() {
    let dir = released();
    let running = FolderLock::acquire(dir.path()).unwrap();
    let mut db = Database::open(dir.path()).unwrap();
    db.backup(&dir.path().join("backup")).unwrap();
    assert_eq!(db.run(GetBoard::new(map("lane"), Page::ALL)).unwrap().record.unwrap().player.as_bytes(), b"Old");
    assert_eq!(db.run(Check { replays: true }).unwrap().problems, [""; 0]);
    let save = SaveRun::from(run("Newcomer", "lane", 1000));
    assert!(db.run(save.clone()).unwrap_err().to_string().contains("a server of an earlier version is running"));
    assert!(fs::read(dir.path().join(FILE_NAME)).unwrap() == RELEASED);
    let backup = Connection::open(dir.path().join("backup")).unwrap();
    assert_eq!(backup.query_row("PRAGMA user_version", [], |row| row.get(0)), Ok(1));

    drop(running);
    assert!(db.run(save.clone()).unwrap().is_record());
    assert!(Database::open(dir.path()).unwrap().run(GetRun(save.run.id)).unwrap().is_some());
}

#[test]
fn a_new_field_of_a_run_survives_the_spool_and_leaves_old_runs_without_it() {
    const WIND: Field<u32> = Field::new("wind");
    let mut port = Port::prepared(install);
    let before = port.ask(GetBoard::new(map("lane"), Page::ALL)).entries.rows;
    let mut finish = Finish::from(run("Newcomer", "lane", 9000));
    finish.extras.set(WIND, 7);

    let other = Connection::open(port.file()).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    delay_of(&port.storage.save(finish));
    port.storage.shutdown();
    drop(other);
    port.restart();

    let mut after = port.ask(GetBoard::new(map("lane"), Page::ALL)).entries.rows;
    let new = after.pop().unwrap();
    assert_eq!((new.extras.get(WIND), port.ask(GetRun(new.run)).unwrap().extras.get(WIND)), (Some(7), Some(7)));
    assert!(after == before && after.iter().all(|entry| entry.extras == Extras::default()));
}

#[test]
fn a_removal_that_waited_or_was_parked_in_the_outbox_is_still_sent() {
    let dir = released();
    let old = Connection::open(dir.path().join(FILE_NAME)).unwrap();
    let removed = "FROM runs WHERE removal_id NOTNULL";
    old.execute_batch(&format!(
        "INSERT INTO outbox (run_id, kind) SELECT id, 'restored' {removed};
         INSERT INTO outbox (run_id, kind, parked) SELECT id, 'removed', 'ask a moderator' {removed}"
    ))
    .unwrap();
    let run = RunId::from_bytes(old.query_row(&format!("SELECT uid {removed}"), [], |row| row.get(0)).unwrap());
    drop(old);
    let deeds = Database::create(dir.path()).unwrap().run(GetOwed).unwrap().deeds;
    let deeds: Vec<_> = deeds.into_iter().map(|deed| (deed.by, deed.decision)).collect();
    assert_eq!(deeds, [("console".to_owned(), Decision::Removed { run })]);
}
