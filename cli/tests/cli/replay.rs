//! `jumpctl replay`.

#[path = "../../../runs/tests/runs/fixture.rs"]
pub mod fixture;

use std::{fs, path::Path, process::Command};

use jump_runs::replay::Replay;
use jump_sql::{Database, finish::SaveRun};
use tempfile::TempDir;

/// A folder with `run.q2jr`, and the same run in the port folder `27910`.
fn folder() -> TempDir {
    let (dir, bytes) = (TempDir::new().unwrap(), fixture::replay().encode());
    fs::write(dir.path().join("run.q2jr"), &bytes).unwrap();
    let save = SaveRun { replay: Some(bytes.into()), ..fixture::run().into() };
    Database::create(&dir.path().join("27910")).unwrap().run(save).unwrap();
    dir
}

/// Standard output on success, else standard error.
fn replay(dir: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jumpctl"));
    let output = command.current_dir(dir).arg("replay").args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn info_describes_a_file_or_a_stored_run() {
    let dir = folder();
    let info = replay(dir.path(), "info run.q2jr").unwrap();
    for line in ["Time         2.000 (command clock)", "Inputs       500 commands, 40 server frames", "shots 1"] {
        assert!(info.contains(line), "{info}");
    }
    for source in ["LANE#2".to_owned(), "lane#2 --player ann\u{e9}".to_owned(), fixture::run().id.to_string()] {
        assert_eq!(replay(dir.path(), &format!("info --dir 27910 {source}")).as_ref(), Ok(&info));
    }
    let json: serde_json::Value = serde_json::from_str(&replay(dir.path(), "info run.q2jr --json").unwrap()).unwrap();
    assert_eq!([&json["run"]["time_ms"], &json["top_speed"]], [2000, 250]);
}

#[test]
fn json_and_csv_hold_every_command() {
    let dir = folder();
    let json: serde_json::Value = serde_json::from_str(&replay(dir.path(), "export run.q2jr").unwrap()).unwrap();
    assert_eq!([&json["commands"][201]["up"], &json["path"][0]["time_ms"]], [200, -1000]);
    let csv = replay(dir.path(), "export run.q2jr --format csv").unwrap();
    assert_eq!(csv.lines().count(), 501);
    assert_eq!(csv.lines().nth(1), Some("-1000,0.0,0.0,24.0,250.0,0.0,0.0,0.0,0.0,0.0,,ON_GROUND,8,0,0,0,0,0,0,0,0,0"));
}

#[test]
fn a_public_export_has_no_inputs() {
    let dir = folder();
    replay(dir.path(), "export --dir 27910 lane#2 --public -o shared.Q2JR").unwrap();
    assert_eq!(
        Replay::decode(&fs::read(dir.path().join("shared.Q2JR")).unwrap()),
        Ok(fixture::replay().without_inputs())
    );
}

#[test]
fn a_bad_source_or_output_gets_a_reason_and_loses_nothing() {
    let dir = folder();
    let good = fs::read(dir.path().join("run.q2jr")).unwrap();
    fs::write(dir.path().join("cut.q2jr"), &good[..200]).unwrap();
    for (arguments, reason) in [
        ("info cut.q2jr", "cut.q2jr: the replay is damaged or cut short"),
        ("info lane", "name the port's folder with --dir"),
        ("info --dir 27910 lane#2 --rank 2", "no time at rank 2"),
        ("export run.q2jr -o run.txt", "say what to write with --format"),
        ("export run.q2jr --public -o ./run.q2jr", "is the replay being read"),
    ] {
        let error = replay(dir.path(), arguments).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(fs::read(dir.path().join("run.q2jr")).unwrap(), good);
}
