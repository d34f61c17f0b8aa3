//! `jumpctl doctor`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use jump_runs::{Clock, Run, RunId, RunTime, Timestamp};
use jump_sql::Database;
use jump_sql::finish::SaveRun;
use jump_sql::outbox::Park;
use serde_json::{Value, json};

use super::installation::*;

/// A service that is a release ahead, ten minutes fast, and a day behind with its verifiers.
fn odd_service() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let now = Timestamp::now().ms() + 630_000;
            let status = json!({ "version": "9.0.0", "now_ms": now, "unverified": 12, "oldest_unverified_ms": now - 86_400_000 });
            _ = write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{status}");
        }
    });
    url
}

#[test]
fn each_fault_of_a_host_is_named_with_its_remedy() {
    let installation = Installation::new();
    installation.write(
        "q2jump.toml",
        format!("global_url = \"{}\"\n[ports.28000]\n[ports.28001]\n[verifier]\n", odd_service()),
    );
    installation.write("28000/global_token", "abc");
    installation.write("28000/maplist.ini", "lane\nlnae\ntorn\n");
    installation.write("28001/server.cfg", "set jump_maplist jump/all.ini");
    installation.write("maps/torn.bsp", "IBSP");
    installation.write("28000/launcher.json", r#"{"engine_version":"7.45 x86_64","has_private_entities":false}"#);
    let manifest =
        json!({ "format": 1, "version": "", "jump_dir": installation.jump(), "user": "", "files": [], "problems": [] });
    installation.write("../jump-backups/2020-01-01T040000.000Z/backup.json", manifest.to_string());
    let time = RunTime::from_ms(3000);
    let run = Run::imported("Ann".parse().unwrap(), "lane".parse().unwrap(), time, Timestamp::now());
    let mut database = Database::create(&installation.path("28000")).unwrap();
    database
        .run(SaveRun::from(Run { id: RunId::random(), clock: Clock::Command, command_time: Some(time), ..run }))
        .unwrap();
    database.run(Park { row: 1, reason: "refused".into() }).unwrap();

    let (status, output) = installation.try_jumpctl("doctor --json");
    let report: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((status, &report["status"]), (Some(2), &json!("error")));
    let findings = report["findings"].as_array().unwrap();
    let line = |finding: &Value| ["level", "check", "message"].map(|field| finding[field].as_str().unwrap()).join(" ");
    let lines: Vec<String> = findings.iter().map(line).collect();
    for (start, part) in [
        ("error exposed", "28000/global_token"),
        ("error running", "Port 28000 is not running"),
        ("warning engine", "older than any"),
        ("note engine", "players share doors and lifts"),
        ("warning maps", "line 2: lnae is not installed (did you mean \"lane\"?)"),
        ("warning maps", "torn cannot be loaded"),
        ("warning maps", "all.ini: jump_maplist names it, but it is not in"),
        ("warning version", "The service is version 9.0.0"),
        ("warning parked", "has refused: 1."),
        ("warning verifier", "12 bests wait for a verifier, and the first was set 24 hours ago"),
        ("error backup", "days old"),
        ("warning clock", "10 minutes behind"),
        ("", "MiB are free"),
    ] {
        assert!(lines.iter().any(|line| line.starts_with(start) && line.contains(part)), "{part}: {lines:#?}");
    }
    assert!(findings.iter().all(|finding| (finding["level"] == "ok") == finding["remedy"].is_null()));

    fs::write(installation.path("q2jump.toml"), "\nbind = 5").unwrap();
    let (status, output) = installation.try_jumpctl("doctor");
    assert!(status == Some(2) && output.starts_with("error    settings  q2jump.toml line 2: "), "{output}");
}
