//! An evening on a linked server, which fills both databases when a release is pinned, and the morning after an upgrade.

use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex};

use jump_client::Client;
use jump_global::db::is_postgres_url;
use jump_runs::api::*;
use jump_runs::replay::Replay;
use jump_runs::{Field, Verdict};
use jump_sql::finish::SaveRun;
use jump_sql::{Database, FILE_NAME};
use jump_testbed::Team;
use jump_testbed::release::Release;
use serde_json::{Value, json};

use super::*;
use crate::fixture::{PASSWORD, at_each_location, client, credentials, imported};
use crate::mock::answer;
use crate::release::exchange::{self, Exchange, token_of};
use crate::release::start;

/// The routes outside the API.
const PAGES: [&str; 24] = [
    "GET /",
    "GET /search",
    "GET /rankings",
    "GET /maps",
    "GET /maps/{map}",
    "GET /player",
    "GET /runs/{id}",
    "GET /runs/{id}/path.svg",
    "GET /runs/{id}/demo.dm2",
    "GET /account",
    "POST /account",
    "POST /login",
    "POST /register",
    "GET /moderation",
    "POST /moderation",
    "GET /static/style.css",
    "GET /static/run.js",
    "GET /static/icon.svg",
    "GET /27910/users.t",
    "GET /27910/{map}.t",
    "GET /jumpdemo/{map}_{uid}.dj3",
    "POST /",
    "GET /health",
    "GET /metrics",
];

#[test]
fn a_server_takes_up_a_released_port_and_delivers_what_waited_there() {
    for release in Release::all() {
        let network = Network::start();
        let setup = network.setup("east").file("maps/lane.bsp", fs::read(release.path("jump/maps/lane.bsp")).unwrap());
        release.copy("port", &setup.sandbox().port_dir());
        setup.sandbox().hand_over().unwrap();
        let mut server = setup.start();
        // This service is new, so it also gets what the port had delivered before, except for the parked run.
        let all = r#"Old 2.900, Ann 2.984, Cy "%' 2.984, Waiting 2.984, Spooled 2.984, Bob 3.112"#;
        eventually(&mut server, "the port's runs", |_| network.world.times("lane") == all);
        await_status(&mut server, "outbox: 0 waiting, 1 parked");

        let ann = server.join("Ann", Team::Easy);
        for (command, part) in [
            ("maptimes", "Old"),
            ("maptimes hall board 1", "Ann"),
            ("replay Ann", "2.984"),
            ("rstop", ""),
            ("heat results", "Ann"),
            ("stores", "ledge"),
            ("gchat", "is shown"),
            ("admin boss hunter2", "level 5"),
            ("listbans", "192.0.2.0/24"),
            ("listremoved", "Bob"),
        ] {
            assert_has(ask(&mut server, ann, command), part);
        }
        server.command(ann, "team easy");
        server.command(ann, "recall ledge");
        assert!(server.origin(ann).x > 200.0, "{}", server.origin(ann));
        assert!(!server.console_lines().concat().contains("has changed"), "the map's fingerprint is another");
    }
}

#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_an_evening() {
    let (release, folder) = (Release::being_pinned(), tempfile::tempdir().unwrap());
    let service = start(folder.path().join("global.sqlite3").to_str().unwrap());
    exchange::prepare(service.database());
    let (proxy, session, address) = (Mock::start(), Arc::new(Mutex::new(Vec::new())), service.address());
    let noted = Arc::clone(&session);
    proxy.behave(move |request| {
        let mut noted = noted.lock().unwrap();
        let response = request.pass_to(address);
        let exchange = Exchange::of(request, &response);
        if !(request.is_for("/heartbeat") && noted.contains(&exchange)) {
            noted.push(exchange);
        }
        Some(response)
    });

    let mut server = open_for_the_evening(&proxy);
    play(&mut server, &proxy);
    review(&proxy);
    pin_port(&release, server, &proxy);

    let session = session.lock().unwrap().clone();
    release.pin("service/session.jsonl", Exchange::write_all(&session));
    release.pin("service/openapi.json", client(&service, None).download("/openapi.json").unwrap());
    let api = jump_global::http::routes().into_iter().map(|(method, path)| format!("{method} {PREFIX}{path}"));
    release
        .pin("offered/routes.txt", api.chain(PAGES.map(str::to_owned)).map(|route| route + "\n").collect::<String>());
    at_each_location(|location| pin_service(&release, location, &session));
    assert!(release.path("service/postgres.sql").exists(), "PostgreSQL is needed");
}

fn open_for_the_evening(proxy: &Mock) -> Server {
    let setup = linked(&proxy.url, &token_of("east").0).course(Course::lane().named("hall"));
    let setup = setup.port_file("maplist.ini", "[maplist]\nlane\nhall\n").cvar("jump_global_sync", 1);
    let old = imported("Old", "lane", 2900);
    let demo: Vec<u8> = (0..30 * 7).flat_map(|number| f32::from(number as u8).to_le_bytes()).collect();
    let replay = Some(Replay::from_classic(old.clone(), &demo).unwrap());
    let finish = jump_sql::finish::Finish { replay, ..old.into() };
    Database::create(&setup.sandbox().port_dir()).unwrap().run(SaveRun::from(finish)).unwrap();
    setup.sandbox().hand_over().unwrap();
    let mut server = setup.cvar("jump_global_address", "jump.example.org:27910").start();
    await_status(&mut server, "connected as");
    server
}

fn play(server: &mut Server, proxy: &Mock) {
    let sent = |server: &mut Server, part: &str| {
        eventually(server, part, |_| proxy.requests().iter().any(|request| request.head[0].contains(part)));
    };
    server.sv("addadmin boss hunter2 5");
    server.sv("addban ip 192.0.2.0/24 forever");
    server.sv("addban name Eve forever");

    let ann = server.join("Ann", Team::Easy);
    server.command(ann, "gchat off");
    assert_has(ask(server, ann, &format!("register first {PASSWORD}")), "Logged in as Ann.");
    server.command(ann, "logout");
    assert_has(ask(server, ann, "login wrong one"), "wrong password");
    assert_has(ask(server, ann, &format!("login first {PASSWORD}")), "Logged in as Ann.");
    server.command(ann, "presence off");
    server.hold(ann, Input::FORWARD, 1000);
    server.command(ann, "store");
    server.command(ann, "store ledge");
    server.run_to_finish(ann);
    server.command(ann, "team hard");
    server.wait(500);
    server.run_to_finish(ann);

    let (bob, green) = (server.join("Bob", Team::Hard), server.join("\u{c3}\u{f9} \"%'", Team::Hard));
    for pause in [300, 900] {
        dawdle(server, bob, pause);
        server.command(bob, "kill");
        server.wait(500);
    }
    server.run_to_finish(green);
    await_status(server, "outbox: 0 waiting");
    for order in ["remtime Bob", "restoretime", "remtime Bob"] {
        server.sv(order);
        await_status(server, "outbox: 0 waiting");
    }
    sent(server, "/replay HTTP");

    server.command(ann, "heat");
    for player in [ann, bob] {
        server.command(player, "ready");
        server.press(player, Input::FORWARD);
    }
    server.disconnect(green);
    await_line(server, ann, "Result of heat");
    [ann, bob].into_iter().for_each(|player| server.press(player, Input::IDLE));

    for command in [
        "gsay good evening",
        "servers",
        "maptimesglobal",
        "playertimesglobal",
        "playermapsglobal",
        "playerscoresglobal",
        "replay g 2",
        "rstop",
    ] {
        server.command(ann, command);
    }
    assert_has(ask(server, bob, "register first-password"), "Logged in as Bob.");
    assert_has(ask(server, bob, "changepassword first-password second-password"), "changed");
    let set = server.inbox(bob).stufftexts.iter().rev().find(|line| line.starts_with("set jump_login_")).unwrap();
    let resume = format!("jump_resume {}", set.split_whitespace().last().unwrap());
    server.disconnect(bob);
    let bob = server.connect("Bob");
    server.command(bob, &resume);
    sent(server, "/resume");
    assert_has(ask(server, bob, "deleteaccount second-password"), "deleted");
    server.disconnect(bob);
    let old = server.connect("Old");
    server.command(old, &format!("register {PASSWORD}"));
    server.disconnect(old);
    sent(server, "/overrides/");

    server.gamemap("hall");
    server.command(ann, "team hard");
    server.wait(500);
    server.run_to_finish(ann);
    server.sv("newboard");
    server.command(ann, "kill");
    server.wait(500);
    dawdle(server, ann, 500);
    await_status(server, "outbox: 0 waiting");
    server.gamemap("lane");
    server.disconnect(ann);
}

/// What a verifier and a moderator send.
fn review(proxy: &Mock) {
    let [east, checker, desk] =
        ["east", "checker", "desk"].map(|name| Client::new(&proxy.url, Some(token_of(name)), None).unwrap());
    let login: Login = east.post("/logins", &credentials("Ann", &format!("first {PASSWORD}"))).unwrap();
    let change = PasswordChange { old: Secret(format!("first {PASSWORD}")), new: Secret(PASSWORD.into()) };
    east.post::<Done>(&format!("/logins/{}/password", login.token.digest()), &change).unwrap();

    let stall = Flag { kind: "stall".into(), detail: "nothing arrived for 1.200 s before command 90".into() };
    for (verdict, flags) in [
        (Verdict::Verified, Vec::new()),
        (Verdict::Mismatch { command: 7, distance: 0.5, reason: "the path differs".into() }, vec![stall]),
        (Verdict::Unverifiable { reason: "the map is not in the verifier's folder".into() }, Vec::new()),
    ] {
        let run = checker.post::<Lease>("/verifications/lease", &()).unwrap().job.unwrap().run.id;
        checker.download(&format!("/runs/{run}/replay")).unwrap();
        checker.post::<Done>(&format!("/verifications/{run}"), &VerificationReport { verdict, flags }).unwrap();
    }
    let run = checker.post::<Lease>("/scenes/lease", &()).unwrap().job.unwrap().run.id;
    let upload = SceneUpload { scene: Base64(jump_runs::scene::Scene::default().encode()) };
    checker.post::<Done>(&format!("/scenes/{run}"), &upload).unwrap();
    for action in [json!({ "action": "filter", "word": "darn" }), json!({ "action": "promote", "name": "Ann" })] {
        desk.post::<Value>("/moderation", &action).unwrap();
    }
    desk.get::<ModerationQueue>("/moderation").unwrap();
}

/// Leaves a run parked, one in the outbox and one in the spool.
fn pin_port(release: &Release, mut server: Server, proxy: &Mock) {
    let finish = |server: &mut Server, name| {
        let player = server.join(name, Team::Hard);
        server.run_to_finish(player);
        server.wait(1500);
        server.disconnect(player);
    };
    proxy.behave(|_| Some(answer("400 No", r#"{"error": "invalid", "message": "its time is zero"}"#)));
    finish(&mut server, "Parked");
    await_status(&mut server, "1 parked");
    proxy.hang_up();
    finish(&mut server, "Waiting");
    server.quit();

    let (port, copy) = (server.sandbox().port_dir(), server.sandbox().root().join("copy.sqlite3"));
    let mut database = Database::open(&port).unwrap();
    let best = database.run(jump_sql::runs::ListBests { judged_too: true }).unwrap()[1];
    database.run(jump_sql::runs::SetVerdict(best, Verdict::Verified)).unwrap();
    database.backup(&copy).unwrap();
    drop(database);
    release.pin(&format!("port/{FILE_NAME}"), fs::read(copy).unwrap());
    release.pin("port/maplist.ini", fs::read(port.join("maplist.ini")).unwrap());
    release.pin("jump/maps/lane.bsp", Course::lane().to_bsp());

    server.sandbox().hand_over().unwrap();
    server.restart();
    let player = server.join("Spooled", Team::Hard);
    let other = rusqlite::Connection::open(port.join(FILE_NAME)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    server.await_workers(false);
    server.press(player, Input::FORWARD);
    await_line(&mut server, player, "is not saved yet");
    let spooled = || fs::read_dir(port.join("spool")).into_iter().flatten().map(|file| file.unwrap().path());
    eventually(&mut server, "a spooled run", |_| spooled().any(|file| file.extension() == Some("run".as_ref())));
    server.kill();
    for file in spooled().filter(|file| file.extension() == Some("run".as_ref())) {
        release.pin(&format!("port/spool/{}", file.file_name().unwrap().display()), fs::read(&file).unwrap());
    }
}

/// Fills a database from the session, and pins it with what can be read of it.
fn pin_service(release: &Release, location: &str, session: &[Exchange]) {
    let service = start(location);
    exchange::prepare(service.database());
    exchange::repeat(session, service.address());

    let runs: Vec<String> = service.database().read(|tx| tx.column("SELECT uuid FROM runs ORDER BY id", &[])).unwrap();
    let record = client(&service, None).get::<Board>("/maps/lane/board").unwrap().page.rows[1].run;
    let paths = ["/maps", "/records", "/overrides", "/rankings/points", "/rankings/maps", "/player?name=Ann"]
        .map(str::to_owned);
    let maps = ["lane", "hall"]
        .into_iter()
        .flat_map(|map| ["", "/board?player=Ann", "/board?clock=command"].map(|part| format!("/maps/{map}{part}")));
    let paths = paths.into_iter().chain(maps).chain(runs.iter().map(|run| format!("/runs/{run}")));
    let paths = paths.chain(["replay", "path"].map(|part| format!("/runs/{record}/{part}")));
    let reads: Vec<_> = paths.map(|path| Exchange::ask(service.address(), "GET", &format!("{PREFIX}{path}"))).collect();

    if is_postgres_url(location) {
        release.pin("service/reads-of-postgres.jsonl", Exchange::write_all(&reads));
        release.pin("service/postgres.sql", dump(location));
    } else {
        release.pin("service/reads-of-sqlite.jsonl", Exchange::write_all(&reads));
        service.database().backup(&release.path("service/global.sqlite3")).unwrap();
    }
}

/// `pg_dump`'s statements, without the settings and the schema's name, so that they load anywhere.
fn dump(location: &str) -> String {
    let schema = location.rsplit("%3D").next().unwrap();
    let output =
        Command::new("pg_dump").args(["--inserts", "--no-owner", "--schema", schema, location]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let skipped = ["--", "\\", "SET ", "SELECT pg_catalog.set_config", "CREATE SCHEMA"];
    let dump = String::from_utf8(output.stdout).unwrap().replace(&format!("{schema}."), "");
    let lines = dump.lines().filter(|line| !line.is_empty() && !skipped.iter().any(|start| line.starts_with(start)));
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_field_that_neither_side_was_built_with_goes_from_a_released_port_to_a_released_service() {
    const WIND: Field<u32> = Field::new("wind");
    for release in Release::all() {
        at_each_location(|location| {
            crate::release::restore(&release, location);
            let service = start(location);
            let setup = linked(&format!("http://{}", service.address()), &token_of("east").0);
            release.copy("port", &setup.sandbox().port_dir());
            let mut save = SaveRun::from(crate::fixture::run("Windy", "moon", 5000));
            save.extras.set(WIND, 7);
            let id = save.run.id;
            Database::create(&setup.sandbox().port_dir()).unwrap().run(save).unwrap();
            setup.sandbox().hand_over().unwrap();
            await_status(&mut setup.start(), "outbox: 0 waiting, 1 parked");

            let public = client(&service, None);
            let detail: WithExtras<RunDetail> = public.get(&format!("/runs/{id}")).unwrap();
            let board: BoardWithExtras = public.get("/maps/moon/board").unwrap();
            assert_eq!((detail.extras.get(WIND), board.extras[&id].get(WIND)), (Some(7), Some(7)));
            assert_eq!(public.get::<RunDetail>(&format!("/runs/{id}")).unwrap(), detail.base);
            assert_eq!(public.get::<Value>("/maps/lane/board").unwrap().get("extras"), None);
        });
    }
}
