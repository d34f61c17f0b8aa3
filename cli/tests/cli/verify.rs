//! `jumpctl verify`, on runs that a real engine recorded.

use std::fs;
use std::process::Command;

use jump_global::clients::{self, Role};
use jump_global::{Options, Service};
use jump_runs::api::{Base64, Board, ModerationQueue, Receipts, Submission, Submissions};
use jump_runs::replay::Replay;
use jump_runs::{Run, RunId, RunTime, Timestamp};
use jump_sql::Database;
use jump_sql::finish::SaveRun;
use jump_sql::replays::{LoadReplay, Which};
use jump_testbed::{Course, Input, Server, Setup, Team, built_library};

/// Whether it succeeded, and all that it printed.
fn verify(server: &Server, arguments: &[&str], token: &str) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jumpctl"));
    command.current_dir(server.sandbox().jump_dir()).env("JUMP_VERIFIER_TOKEN", token);
    let output = command.arg("verify").args(arguments).arg("--library").arg(built_library("q2jump")).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Runs the lane with a restless mouse, the same way each time.
fn finish(server: &mut Server, name: &str) -> Replay {
    let player = server.join(name, Team::Hard);
    for step in 0..150u32 {
        server.step(player, Input::FORWARD.looking((step * step % 31) as f32, (step.pow(3) % 41) as f32 / 10.0 - 2.0));
    }
    server.finish_with(player, Input::FORWARD.looking(0.0, 0.0));
    let request = LoadReplay { map: "lane".parse().unwrap(), which: Which::Player(name.parse().unwrap()) };
    Database::open(&server.sandbox().port_dir()).unwrap().run(request).unwrap().1
}

/// The same inputs under another name, with a finish that comes too soon.
fn forge(honest: &Replay) -> Replay {
    let mut replay = honest.clone();
    replay.header.span.finish = honest.header.span.finish.map(|finish| finish - 20);
    let (time, date) = (replay.command_time().unwrap(), Timestamp::from_ms(honest.header.run.date.ms() + 1));
    let run = Run { id: RunId::random(), player: "Eve".parse().unwrap(), time, date, ..honest.header.run.clone() };
    replay.header.run = Run { command_time: Some(time), wall_time: time, ..run };
    replay
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "not all of {parts:?} are in:\n{text}");
}

#[test]
fn a_ports_bests_get_verdicts_that_its_boards_show() {
    let mut server = Server::on(Course::lane());
    let honest = finish(&mut server, "Ann");
    let port = server.sandbox().port_dir();
    let dir = port.to_str().unwrap();
    let save = |run: Run, replay: Option<Vec<u8>>| {
        Database::open(&port).unwrap().run(SaveRun { replay: replay.map(Into::into), ..SaveRun::from(run) }).unwrap()
    };
    save(
        Run::imported("Old".parse().unwrap(), "lane".parse().unwrap(), RunTime::from_ms(9000), Timestamp::now()),
        None,
    );
    let (succeeded, text) = verify(&server, &["--dir", dir], "");
    assert!(succeeded, "{text}");
    assert_has(&text, &["\n1 x unverifiable: it was imported", "1 verified, 0 mismatched, 1 unverifiable"]);
    assert!(!text.contains("Old"), "{text}");
    let ann = server.players()[0];
    assert_has(&server.command(ann, "maptimes").join("\n"), &["+ verified"]);
    server.gamemap("lane");
    server.command(ann, "team hard");
    let pages = [(); 2].map(|()| {
        server.command(ann, "score");
        jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(server.inbox(ann).layout()))
    });
    assert_has(&pages.concat(), &[&honest.header.run.time.to_string(), " +\"", "+ verified"]);

    let forged = forge(&honest);
    save(forged.header.run.clone(), Some(forged.encode()));
    let (succeeded, text) = verify(&server, &["--dir", dir, "--new"], "");
    assert!(!succeeded);
    assert_has(&text, &["Eve", "mismatch at command", "copied_inputs", "0 verified, 1 mismatched, 0 unverifiable"]);

    server.sandbox().write("ent/lane.cfg", "gravity \"700\"").unwrap();
    let (succeeded, text) = verify(&server, &["--dir", dir, "--json", "--map", "LANE"], "");
    assert!(succeeded && text.lines().count() == 3, "{text}");
    assert_has(&text, &[r#""verdict":"unverifiable","reason":"it was set on another version of the map"#]);
    let times = Command::new(env!("CARGO_BIN_EXE_jumpctl")).args(["times", "--json", "--dir", dir, "lane"]).output();
    let times: Vec<serde_json::Value> = serde_json::from_slice(&times.unwrap().stdout).unwrap();
    assert_eq!(times.iter().map(|line| &line["verdict"]).collect::<Vec<_>>(), ["mismatch", "verified", "unverifiable"]);
}

#[test]
fn a_run_is_verified_by_the_reading_that_it_was_set_under() {
    let mut server = Setup::new(Course::lane().world_key("mset", "slowdoors 1")).start();
    finish(&mut server, "Ann");
    server.sv("mset reading classic");
    assert!(server.sv("mset slowdoors")[0].starts_with("slowdoors is 0"));
    finish(&mut server, "Bob");
    let port_dir = server.sandbox().port_dir();
    assert_has(&verify(&server, &["--dir", port_dir.to_str().unwrap()], "").1, &["2 verified"]);
}

#[test]
fn a_file_is_judged_and_bad_input_is_explained() {
    let mut server = Server::on(Course::lane());
    let bytes = finish(&mut server, "Ann").encode();
    server.sandbox().write("run.q2jr", &bytes).unwrap();
    server.sandbox().write("cut.q2jr", &bytes[..bytes.len() / 2]).unwrap();
    assert_has(&verify(&server, &["run.q2jr"], "").1, &["1 verified"]);
    for (arguments, message) in [
        (&["cut.q2jr"][..], "cut.q2jr: the replay is damaged"),
        (&["none.q2jr"], "cannot read none.q2jr"),
        (&["run.q2jr", "--jump-dir", "nowhere"], "nowhere is not a folder"),
        (&["run.q2jr", "--engine", "nothing"], "there is no engine at nothing"),
        (&["run.q2jr", "--set", "a;quit"], "write it as in"),
        (&["--service", "http://127.0.0.1:1", "--jump-dir", "."], "a verifier needs a token"),
    ] {
        let (succeeded, text) = verify(&server, arguments, "");
        assert!(!succeeded && text.contains(message), "{text}");
    }
}

#[test]
fn a_verifier_works_off_the_services_queue_and_only_flags_a_mismatch() {
    let folder = tempfile::tempdir().unwrap();
    let database = jump_global::db::Database::open(folder.path().join("global.sqlite3").to_str().unwrap()).unwrap();
    let tokens = [("north", Role::Server), ("checker", Role::Verifier), ("desk", Role::Moderator)];
    let [north, checker, desk] = tokens.map(|(name, role)| database.write(|tx| clients::add(tx, name, role)).unwrap());
    let service = Service::start(database, ([127, 0, 0, 1], 0).into(), Options::default()).unwrap();
    let url = format!("http://{}", service.address());

    let mut server = Server::on(Course::lane());
    let honest = finish(&mut server, "Ann");
    let forged = forge(&honest);
    let client = |token| jump_client::Client::new(&url, Some(token), None).unwrap();
    let (north_token, north) = (north.0.clone(), client(north));
    for replay in [honest, forged] {
        let submission = Submission { replay: Some(Base64(replay.encode())), ..replay.header.run.into() };
        north.post::<Receipts>("/runs", &Submissions { submissions: vec![submission] }).unwrap();
    }

    let arguments = ["--service", &url, "--jump-dir", ".", "--once"];
    assert!(!verify(&server, &arguments, &north_token).0, "a game server's token is not a verifier's");
    let token_file = folder.path().join("token.txt");
    fs::write(&token_file, format!("\u{feff}{}\r\n", checker.0)).unwrap();
    let (_, text) = verify(&server, &[&arguments[..], &["--token-file", token_file.to_str().unwrap()]].concat(), "");
    assert_has(&text, &["1 verified, 1 mismatched"]);
    assert_eq!(
        verify(&server, &arguments, &checker.0),
        (true, "0 verified, 0 mismatched, 0 unverifiable\n".to_owned())
    );

    let rows = north.get::<Board>("/maps/lane/board").unwrap().page.rows;
    assert_eq!(rows.iter().map(|row| row.verified).collect::<Vec<_>>(), [false, true]);
    let flags = client(desk).get::<ModerationQueue>("/moderation").unwrap().flags;
    let mut flags: Vec<_> = flags.iter().map(|flagged| format!("{} {}", flagged.player, flagged.flag.kind)).collect();
    flags.sort();
    assert_eq!(flags, ["Eve copied_inputs", "Eve mismatch"]);
}

#[test]
fn the_old_runs_that_a_mended_fault_may_have_helped_are_listed_on_a_port_and_on_the_service() {
    let release = jump_testbed::release::Release::all().remove(0);
    let jump_dir = release.path("jump");
    let maps = ["lane", "rocket", "grenade-on-a-lift", "bolts-and-a-laser"];
    let replays = release.files("replays").into_iter().map(|file| Replay::decode(&fs::read(file).unwrap()).unwrap());
    let mut replays: Vec<_> = replays.filter(|replay| maps.contains(&replay.header.run.map.as_str())).collect();
    let mut server = Server::on(Course::lane());
    replays.push(finish(&mut server, "New"));

    let folder = tempfile::tempdir().unwrap();
    let mut port = Database::create(&folder.path().join("port")).unwrap();
    let database = jump_global::db::Database::open(folder.path().join("global.sqlite3").to_str().unwrap()).unwrap();
    let [north, checker] = [("north", Role::Server), ("checker", Role::Verifier)]
        .map(|(name, role)| database.write(|tx| clients::add(tx, name, role)).unwrap());
    let service = Service::start(database, ([127, 0, 0, 1], 0).into(), Options::default()).unwrap();
    let url = format!("http://{}", service.address());
    let north = jump_client::Client::new(&url, Some(north), None).unwrap();
    for replay in &replays {
        let run = replay.header.run.clone();
        port.run(SaveRun { replay: Some(replay.encode().into()), ..run.clone().into() }).unwrap();
        let submission = Submission { replay: Some(Base64(replay.encode())), ..run.into() };
        north.post::<Receipts>("/runs", &Submissions { submissions: vec![submission] }).unwrap();
    }

    let port_dir = folder.path().join("port");
    for source in [["--dir", port_dir.to_str().unwrap()], ["--service", &url]] {
        let arguments = [&source[..], &["--outdated", "--jump-dir", jump_dir.to_str().unwrap()]].concat();
        let (succeeded, text) = verify(&server, &arguments, &checker.0);
        assert!(succeeded, "{text}");
        let listed: Vec<_> = maps.into_iter().filter(|map| text.contains(&format!("{map:20} "))).collect();
        assert_eq!(listed, ["grenade-on-a-lift", "bolts-and-a-laser"], "{text}");
        assert_has(
            &text,
            &["projectiles passed through movers", "bolts passed through the player", "0 cannot be told"],
        );
    }
    let (_, text) =
        verify(&server, &["--dir", port_dir.to_str().unwrap(), "--outdated", "--json", "--map", "rocket"], "");
    assert_has(&text, &[r#""map":"rocket""#, r#""faults":[],"unknown":"rocket: "#]);
}

#[test]
fn a_run_is_listed_if_the_reading_that_its_map_has_since_been_given_changes_it() {
    for (cfg, count) in [("gravity 200", 1), ("fasttele yes", 0)] {
        let mut server = Setup::new(Course::lane()).file("ent/lane.cfg", cfg).start();
        let ann = server.join("Ann", Team::Hard);
        server.hold(ann, Input::FORWARD.jumping(), 100);
        server.run_to_finish(ann);
        let port = server.sandbox().port_dir();
        let list = || verify(&server, &["--dir", port.to_str().unwrap(), "--outdated"], "").1;
        assert_has(&list(), &["0 of 1 bests"]);
        fs::write(server.sandbox().jump_dir().join("ent/lane.reading"), "classic").unwrap();
        let text = list();
        assert_has(&text, &[&format!("{count} of 1 bests")]);
        assert_eq!(text.matches("the map was read in another way").count(), count, "{text}");
    }
}
