use std::time::{Duration, Instant};

use jump_runs::api::Submissions;
use jump_runs::replay::Replay;
use jump_testbed::{Course, Input, Setup, Team};
use serde_json::json;

use super::*;
use crate::mock::{Request, answer};

const EMPTY: &str = "outbox: 0 waiting, 0 parked";

#[test]
fn over_udp_a_run_set_while_the_service_is_down_arrives_after_both_restart_once() {
    let (folder, proxy) = (tempfile::tempdir().unwrap(), Mock::start());
    let database = folder.path().join("global.sqlite3").to_str().unwrap().to_owned();
    let token = crate::program::output(&database, &["add-server", "north"]).unwrap();
    let setup = Setup::new(Course::lane()).cvar("jump_global_url", &proxy.url).env("JUMP_GLOBAL_TOKEN", &token);
    let mut server = setup.start_live();
    let ann = server.join("Ann", Team::Hard);
    ann.press(Input::FORWARD);
    let finish = ann.wait_for_line("Ann finished in").unwrap();
    drop(ann);

    server.kill_and_restart();
    let service = crate::program::Running::serve(&database);
    proxy.pass_to(service.address);
    let deadline = Instant::now() + PATIENCE;
    while !server.console("sv status").iter().any(|line| line.contains("connected as north"))
        || !server.console("sv status").iter().any(|line| line.contains(EMPTY))
    {
        assert!(Instant::now() < deadline, "{:#?}", server.console("sv status"));
        std::thread::sleep(Duration::from_millis(100));
    }
    let rows = service.client().get::<jump_runs::api::Board>("/maps/lane/board").unwrap().page.rows;
    assert_eq!((rows.len(), rows[0].completions, rows[0].has_replay), (1, 1, true));
    assert_has(finish, &format!("Ann finished in {} seconds", rows[0].time));

    let bob = server.connect("Bob");
    assert_has(bob.ask("maptimesglobal", "Page 1").unwrap().join("\n"), &format!("{}   north", rows[0].time));
    assert!(!server.process.console().iter().any(|line| line.contains(&token)));
}

#[test]
fn runs_from_before_the_link_was_set_up_are_delivered_with_their_replays() {
    let network = Network::start();
    let mut server = network.setup("east").cvar("jump_global_url", "").start();
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    assert_has(server.status().join("\n"), "outbox: 1 waiting");
    assert_has(ask(&mut server, ann, "maptimesglobal"), "not linked");

    server.set_cvar("jump_global_url", "http:");
    server.gamemap("lane");
    assert_has(server.status().join("\n"), "put the URL in quotes");
    server.set_cvar("jump_global_url", &network.proxy.url);
    server.gamemap("lane");
    await_status(&mut server, EMPTY);
    assert_eq!(network.world.times("lane"), "Ann 2.984");
    let path = format!("/runs/{}/replay", network.world.board("lane").page.rows[0].run);
    assert!(Replay::decode(&network.world.moderator.download(&path).unwrap()).unwrap().inputs.is_some());
}

#[test]
fn a_lost_acknowledgement_gives_one_row_and_one_announcement() {
    let network = Network::start();
    let (mut server, service) = (network.server("east"), network.world.service.address());
    let ann = server.join("Ann", Team::Hard);
    network
        .proxy
        .behave(move |request| Some(request.pass_to(service)).filter(|_| !request.is_for("/runs")).or(Some(vec![])));
    server.run_to_finish(ann);
    eventually(&mut server, "resend", |_| network.proxy.count("/runs") >= 2);
    assert_has(ask(&mut server, ann, "delivery"), "2.984 is saved here, and waits to be sent.");

    network.mend();
    assert_eq!(await_line(&mut server, ann, "Global:"), "Global: 2.984 is rank 1 of 1.");
    assert_eq!(await_line(&mut server, ann, "World record"), "World record: Ann ran lane in 2.984 on east");
    await_status(&mut server, EMPTY);
    assert_eq!((count_lines(&server, ann, "Global:"), count_lines(&server, ann, "World record")), (1, 1));
    assert_eq!((network.world.board("lane").page.rows[0].completions, network.world.events().len()), (1, 1));
    assert_has(ask(&mut server, ann, "delivery"), "2.984 is rank 1 of 1.");
}

#[test]
fn bad_tokens_limits_errors_and_strangers_pages_only_delay() {
    let network = Network::start();
    let mut server = network.server("east");
    let ann = server.join("Ann", Team::Hard);
    network.proxy.hang_up();
    server.run_to_finish(ann);
    let problem = |kind| json!({ "error": kind, "message": format!("it is {kind}") }).to_string();
    let hindrances = [
        (answer("401 No", &problem("unauthorized")), "it is unauthorized"),
        (answer("429 No\r\nRetry-After: 1", &problem("rate_limited")), "it is rate_limited"),
        (answer("502 No", "<html>Bad gateway</html>"), "the service answered with HTTP status 502"),
        (
            answer("400 No", "<html>Plain HTTP sent to an HTTPS port</html>"),
            "the service answered with HTTP status 400",
        ),
        (answer("200 OK", "<html>Please sign in</html>"), "the answer is not the service's"),
        (answer("200 OK", r#"{"receipts": []}"#), "the answer is not the service's"),
    ];
    for (hindrance, error) in hindrances {
        network.proxy.behave(move |_| Some(hindrance.clone()));
        // A reload tries again at once, which spares the test the back-off.
        server.reload("lane");
        eventually(&mut server, "attempt", |_| network.proxy.count("/runs") > 0);
        await_status(&mut server, &format!("last error: {error}"));
        await_status(&mut server, "outbox: 1 waiting, 0 parked");
    }
    network.mend();
    await_status(&mut server, EMPTY);
    await_status(&mut server, "last error: none");
    assert_eq!(network.world.times("lane"), "Ann 2.984");
}

#[test]
fn a_refused_run_is_parked_blocks_nothing_and_can_be_retried() {
    let network = Network::start();
    let (mut server, service) = (network.server("east"), network.world.service.address());
    network.proxy.behave(move |request| {
        let body = String::from_utf8_lossy(&request.body);
        if request.is_for("/runs") && body.contains("\"Cy\"") {
            return Some(answer("413 Too large", "<html></html>"));
        }
        // Ann's run comes to the service as one on Easy, which is as long a word.
        let body = if body.contains("\"Ann\"") { body.replacen("\"hard\"", "\"easy\"", 1) } else { body.into_owned() };
        Some(Request { body: body.into_bytes(), ..request.clone() }.pass_to(service))
    });
    let players = ["Ann", "Cy", "Bob"].map(|name| server.join(name, Team::Hard));
    players.into_iter().for_each(|player| drop(server.run_to_finish(player)));
    await_line(&mut server, players[2], "Global: 2.984 is rank 1 of 1");
    await_line(&mut server, players[0], "was refused, and is kept on this server: only runs on Hard");
    await_status(&mut server, "outbox: 0 waiting, 2 parked");
    let parked = server.sv("outbox").join("\n");
    assert_has(&parked, "only runs on Hard are kept");
    assert_has(&parked, "HTTP status 413");

    network.mend();
    server.sv("outbox retry");
    await_status(&mut server, EMPTY);
    assert_eq!(network.world.times("lane"), "Ann 2.984, Cy 2.984, Bob 2.984");
}

#[test]
fn questions_pass_a_stuck_upload_and_quit_waits_for_neither() {
    let network = Network::start();
    let (mut server, service) = (network.server("east"), network.world.service.address());
    let ann = server.join("Ann", Team::Hard);
    network.proxy.behave(move |request| (!request.is_for("/runs")).then(|| request.pass_to(service)));
    server.run_to_finish(ann);
    eventually(&mut server, "upload", |_| network.proxy.count("/runs") > 0);
    assert_has(ask(&mut server, ann, "maptimesglobal"), "Nobody has finished lane on any server yet.");

    network.proxy.behave(|_| None);
    server.send(ann, "servers");
    eventually(&mut server, "requests", |_| {
        network.proxy.count("/servers") > 0 && network.proxy.count("/heartbeat") > 0
    });
    let began = Instant::now();
    server.quit();
    println!("quit took {:?}", began.elapsed());
    // Far above what it takes, and still below the 15 s for which the requests would wait.
    assert!(began.elapsed() < Duration::from_secs(10));

    network.mend();
    server.restart();
    await_status(&mut server, EMPTY);
    assert_eq!(network.world.times("lane"), "Ann 2.984");
}

#[test]
fn an_admins_removal_reaches_the_service_which_gets_the_next_bests_replay() {
    let network = Network::start();
    let mut server = network.server("east");
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.command(ann, "kill");
    dawdle(&mut server, ann, 300);
    await_line(&mut server, ann, "). Your global best is 2.984, rank 1 of 1.");
    let sent = network.proxy.requests().into_iter().filter(|request| request.is_for("/runs "));
    let sent = sent.flat_map(|request| serde_json::from_slice::<Submissions>(&request.body).unwrap().submissions);
    assert_eq!(sent.map(|submission| submission.replay.is_some()).collect::<Vec<_>>(), [true, false]);

    let best = || network.world.board("lane").page.rows.remove(0);
    server.sv("remtime 1");
    eventually(&mut server, "next best with its replay", |_| best().time.ms() > 2984 && best().has_replay);
    server.sv("restoretime 1");
    eventually(&mut server, "restored best", |_| best().time.ms() == 2984);
    assert!(network.proxy.requests().iter().all(|request| !String::from_utf8_lossy(&request.body).contains("127.0.0")));
}
