use std::process::Command;

use jump_client::Failure;
use jump_global::Options;
use jump_global::clients::Role;
use jump_runs::Digest;
use jump_runs::api::*;
use serde_json::{Value, json};

use crate::fixture::*;
use crate::program::{Running, output};

#[test]
fn a_token_is_printed_alone_and_can_be_revoked_and_replaced() {
    on_each_database(|world| {
        let add = || output(&world.location, &["add-server", "east"]);
        let beat =
            |token: &str| client(&world.service, Some(Secret(token.into()))).post::<Value>("/heartbeat", &json!({}));
        let first = add().unwrap();
        assert_eq!(beat(&first).unwrap()["server"], "east");
        assert!(add().unwrap_err().contains("revoke it first"));

        output(&world.location, &["revoke", "east"]).unwrap();
        assert_eq!(refusal(beat(&first)).0, 401);
        assert!(output(&world.location, &["tokens"]).unwrap().contains("revoked"));
        assert!(beat(&add().unwrap()).is_ok());
        assert_eq!(refusal(world.public.post("/heartbeat", &json!({}))).0, 401);
    });
}

#[test]
fn two_copies_on_one_database_rank_as_one() {
    on_each_database(|world| {
        let copy = serve(&world.location, Options::default());
        let east = client(&copy, Some(token(&world.service, "east", Role::Server)));
        std::thread::scope(|scope| {
            for (server, first) in [(&world.north, 0), (&east, 1)] {
                scope.spawn(move || {
                    (first..20).step_by(2).for_each(|n| drop(submit(server, run(&format!("p{n}"), "lane", 2000 - n))))
                });
            }
        });
        let ranking: Ranking = east.get("/rankings/points").unwrap();
        assert_eq!(ranking.page.rows.iter().map(|row| row.points).collect::<Vec<_>>(), jump_runs::score::POINTS);
        assert_eq!(ranking.page.rows[0].player.to_text(), "p19");
    });
}

#[test]
fn limits_answer_with_a_clear_status() {
    with_options(Options { public_rate: 3, ..Options::default() }, |world| {
        let limited = (0..10).find_map(|_| world.public.get::<Servers>("/servers").err()).unwrap();
        assert!(matches!(limited, Failure::Refused { status: 429, retry_after: Some(_), .. }), "{limited:?}");
        assert!(world.north.get::<Servers>("/servers").is_ok(), "a token has its own allowance");

        let large: Result<Value, _> = world.north.post("/heartbeat", &json!({ "title": "x".repeat(66_000) }));
        assert!(matches!(large, Err(Failure::Refused { status: 413, retry_after: Some(_), .. })), "{large:?}");
        assert_eq!(refusal(world.north.post("/runs", &json!({ "submissions": vec![0; 201] }))).0, 400);
        assert!(refusal(world.north.get("/rankings/height")).1.contains("points"));
        assert!(refusal(world.north.get("/nothing")).1.contains("openapi.json"));
    });
}

#[test]
fn health_and_metrics_report() {
    on_each_database(|world| {
        world.submit(run("Ann", "lane", 3000));
        assert_eq!(world.fetch("/health"), (200, r#"{"ok":true}"#.into()));
        let metrics = world.fetch("/metrics").1;
        for line in [
            "jump_runs 1",
            r#"jump_requests_total{route="/api/v1/runs",status="200"} 1"#,
            "jump_request_seconds_count 2",
        ] {
            assert!(metrics.lines().any(|found| found == line), "{line} is not in {metrics}");
        }
    });
}

#[test]
fn a_backup_of_a_live_database_can_be_served() {
    on_each_database(|world| {
        world.submit(run("Ann", "lane", 3000));
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("copy.sqlite3").to_str().unwrap().to_owned();
        let backup = || output(&world.location, &["backup", &file]);
        if world.location.starts_with("postgres") {
            return assert!(backup().unwrap_err().contains("pg_dump"));
        }
        backup().unwrap();
        assert!(backup().unwrap_err().contains("exists already"));
        let copy = serve(&file, Options::default());
        assert_eq!(client(&copy, None).get::<Board>("/maps/lane/board").unwrap().page.total, 1);
    });
}

#[test]
fn a_newer_database_is_left_alone() {
    on_each_database(|world| {
        world.service.database().write(|tx| tx.execute("INSERT INTO migrations VALUES (999)", &[])).unwrap();
        assert!(output(&world.location, &["tokens"]).unwrap_err().contains("upgrade jump-global"));
    });
}

#[test]
fn overrides_are_published_by_hash() {
    on_each_database(|world| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("ent")).unwrap();
        std::fs::write(folder.path().join("ent/Lane.CFG"), b"rocket 1\r\n").unwrap();
        output(&world.location, &["publish-overrides", folder.path().to_str().unwrap()]).unwrap();

        let hash = Digest::of(b"rocket 1\r\n");
        let Overrides { files } = world.public.get("/overrides").unwrap();
        assert_eq!(
            files.iter().filter_map(|file| Some((file.kind, file.hash?))).collect::<Vec<_>>(),
            [(OverrideKind::Cfg, hash)]
        );
        assert_eq!(world.public.download(&format!("/overrides/{hash}")).unwrap(), b"rocket 1\r\n");
        assert_eq!(heartbeat(&world.north, Heartbeat::default()).overrides_revision, 1);
    });
}

#[cfg(unix)]
#[test]
fn the_program_serves_until_it_is_told_to_stop() {
    on_each_database(|world| {
        let taken = world.service.address().to_string();
        assert!(output(&world.location, &["serve", "--listen", &taken]).unwrap_err().contains("cannot listen"));

        let mut running = Running::serve(&world.location);
        let answer = running.client().get::<Servers>("/servers");
        Command::new("sh").args(["-c", &format!("kill -TERM {}", running.process.id())]).status().unwrap();
        assert!(running.process.wait().unwrap().success());
        assert!(answer.is_ok());
    });
}
