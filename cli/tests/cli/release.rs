//! The port's folder and the flags of each release, from `releases/`.

use std::collections::BTreeSet;
use std::fs;

use jump_sql::{Database, FILE_NAME, Settings, Storage};
use jump_testbed::release::{self, Release};
use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::{Map, Value};

use crate::folders::{PORT, Scratch};

/// What other programs read.
const JSON_COMMANDS: [&str; 6] = [
    "times lane --json --dir new/27910",
    "times lane --command-clock --json --dir new/27910",
    "times hall --board 1 --json --dir new/27910",
    "replay info --json grenade.q2jr",
    "replay export grenade.q2jr",
    "maps check jump teleporter overrides --json",
];

#[test]
fn released_flags_are_still_offered() {
    release::assert_flags_still_offered(env!("CARGO_BIN_EXE_jumpctl"));
}

#[test]
fn a_released_database_keeps_every_row_through_the_migrations() {
    for release in Release::all() {
        let scratch = upgraded(&release);
        release.copy("port", &scratch.path("old"));
        let open = |folder: &str| Connection::open(scratch.path(folder).join(FILE_NAME)).unwrap();
        let (old, new) = (open("old"), open(PORT));
        let tables = texts(&old, "SELECT name FROM sqlite_schema WHERE type = 'table'");
        assert!(tables.len() >= 19, "{tables:?}");
        for table in tables {
            let columns = texts(&old, &format!("SELECT name FROM pragma_table_xinfo('{table}')")).join(", ");
            let [before, after] = [&old, &new].map(|db| rows(db, &format!("SELECT {columns} FROM {table}")));
            assert!(!before.is_empty(), "the released {table} is empty");
            assert!(before.is_subset(&after), "{table} has lost {:?}", before.difference(&after).next());
        }
        scratch.run(&format!("check --dir {PORT}"));
    }
}

#[test]
fn a_released_spool_is_saved_with_its_replay() {
    for release in Release::all() {
        let scratch = upgraded(&release);
        let spooled = release.files("port/spool");
        assert!(!spooled.is_empty());
        let mut storage = Storage::start(&scratch.path(PORT), Settings::default()).unwrap();
        for file in spooled {
            let bytes = fs::read(&file).unwrap();
            let (line, replay) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap());
            let written: Value = serde_json::from_slice(line).unwrap();
            let id = written["run"]["id"].as_str().unwrap().parse().unwrap();
            let patience = std::time::Duration::from_secs(60);
            let stored = storage.ask(jump_sql::runs::GetRun(id)).wait(patience).unwrap().unwrap();
            assert_eq!(release::first_difference(&written["run"], &serde_json::json!(stored.run)), None);
            let kept = storage.ask(jump_sql::replays::LoadRunReplay(id)).wait(patience).unwrap().unwrap();
            assert!(kept.encode() == replay[1..]);
        }
        storage.shutdown();
    }
}

#[test]
fn each_tool_works_on_a_released_port_that_no_server_has_migrated() {
    let commands = [
        "times lane --dir new/27910",
        "check --repair --dir new/27910",
        "export --all-runs --format json --dir new/27910",
        "outbox retry --dir new/27910",
        "replay info lane --dir new/27910",
        "backup --dir new/27910",
        "restore other/local_db.sqlite3 --dir new/27910",
        "import old --dry-run --into new/27910",
        "import old --into new/27910",
        "merge other --into new/27910",
    ];
    for release in Release::all() {
        for command in commands {
            let scratch = Scratch::with_classic();
            [PORT, "other"].into_iter().for_each(|port| release.copy("port", &scratch.path(port)));
            assert_eq!(scratch.try_run(command).err(), None, "{command}");
        }
    }
}

#[test]
fn released_json_keeps_its_fields_and_values() {
    for release in Release::all() {
        let released: Map<String, Value> = serde_json::from_str(&release.text("jumpctl.json")).unwrap();
        assert!(!released.is_empty());
        let present = outputs(&release, released.keys().map(String::as_str));
        assert_eq!(release::first_difference(&released.into(), &present), None);
    }
}

#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_json_outputs() {
    let release = Release::being_pinned();
    release.pin("jumpctl.json", format!("{}\n", outputs(&release, JSON_COMMANDS.into_iter())));
}

fn outputs<'a>(release: &Release, commands: impl Iterator<Item = &'a str>) -> Value {
    let scratch = upgraded(release);
    release.copy("jump", &scratch.path("jump"));
    fs::copy(release.path("replays/grenade.Ann.q2jr"), scratch.path("grenade.q2jr")).unwrap();
    let output = |command: &str| serde_json::from_str::<Value>(&scratch.run(command)).unwrap();
    commands.map(|command| (command.to_owned(), output(command))).collect::<Map<_, _>>().into()
}

/// A copy of the release's port, migrated as a server would.
fn upgraded(release: &Release) -> Scratch {
    let scratch = Scratch::new();
    release.copy("port", &scratch.path(PORT));
    Database::create(&scratch.path(PORT)).unwrap();
    scratch
}

fn texts(db: &Connection, sql: &str) -> Vec<String> {
    db.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn rows(db: &Connection, sql: &str) -> BTreeSet<String> {
    let mut select = db.prepare(sql).unwrap();
    let columns = select.column_count();
    let cells = |row: &rusqlite::Row| (0..columns).map(|column| row.get(column)).collect::<Result<Vec<Cell>, _>>();
    select.query_map([], cells).unwrap().map(|row| format!("{:?}", row.unwrap())).collect()
}
