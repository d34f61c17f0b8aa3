use jump_runs::Digest;
use jump_runs::api::OverrideKind;
use jump_testbed::Team;
use serde_json::json;

use super::*;
use crate::fixture::{imported, run};
use crate::mock::answer;

/// Without colour, and with each run of spaces as one.
fn plain(text: &str) -> String {
    jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(text)).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Steps through `score` to the global page.
fn global_page(server: &mut Server, player: PlayerId) -> String {
    let mut pages = (0..8).map(|_| {
        server.command(player, "score");
        plain(server.inbox(player).layout())
    });
    pages.find(|page| page.contains("Global times")).unwrap()
}

#[test]
fn the_global_lists_come_from_the_service_and_during_an_outage_from_the_cache() {
    let network = Network::start();
    network.world.submit(imported("Old", "lane", 2900));
    network.world.submit(run("Bob", "far#away", 7000));
    let mut server = network.server("east");
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    assert_eq!(await_line(&mut server, ann, "Global:"), "Global: 2.984 is rank 2 of 2 (+0.084).");

    let board = ask(&mut server, ann, "maptimesglobal");
    for part in
        ["1 Old 2004-11-09 2.900 i north", "+0.084 2.984 east", "You are number 2", "imported times: 2.984 by Ann"]
    {
        assert_has(&board, part);
    }
    assert_eq!(ask(&mut server, ann, "maptimes g"), board);
    assert_eq!(ask(&mut server, ann, "maptimes g 1"), board);
    assert_eq!(ask(&mut server, ann, "maptimes g alpha"), ask(&mut server, ann, "maptimesglobal alpha"));
    assert_ne!(ask(&mut server, ann, "maptimes g alpha"), board);
    assert_has(ask(&mut server, ann, "maptimesglobal far#away"), "7.000 north");
    assert_has(ask(&mut server, ann, "playertimesglobal"), "3 Ann 0 1 0 0 20 - 1 50.0%");
    assert_has(ask(&mut server, ann, "playermapsglobal"), "Page 1 of 1 (3 players)");
    assert_has(ask(&mut server, ann, "playerscoresglobal"), "(0 players)");
    global_page(&mut server, ann);
    eventually(&mut server, "fresh page", |server| plain(server.inbox(ann).layout()).contains("2.984 east"));

    network.proxy.hang_up();
    server.kill_and_restart();
    let ann = server.join("Ann", Team::Hard);
    let old = ask(&mut server, ann, "maptimesglobal");
    assert_has(&old, "+0.084 2.984 east");
    assert_has(&old, "The global service is unavailable; this is ");
    assert_has(ask(&mut server, ann, "maptimesglobal elsewhere"), "There is no global answer just now");
    let page = global_page(&mut server, ann);
    assert_has(&page, "2.984 east");
    assert_has(&page, "Offline: this is ");
}

#[test]
fn records_chat_and_presence_cross_servers() {
    let network = Network::start();
    let (mut east, mut west) = (network.server("east"), network.server("west"));
    let (ann, bob, cy) = (east.join("<&#%'\u{c1}", Team::Hard), west.connect("Bob"), west.connect("Cy"));
    east.run_to_finish(ann);
    await_line(&mut east, ann, "Global:");
    assert_eq!(await_line(&mut west, bob, "World record"), "World record: <&#%'A ran lane in 2.984 on east");
    assert_eq!(network.world.board("lane").page.rows[0].player.as_bytes(), b"<&#%'\xc1");

    assert_has(ask(&mut west, bob, "replay g 1"), "<&#%'A, 2.984 seconds");
    let start = west.origin(bob);
    west.wait(2500);
    assert!(west.origin(bob).distance(start) > 300.0);
    assert_has(ask(&mut west, cy, "race g 1"), "<&#%'A, 2.984 seconds");
    assert_has(ask(&mut west, bob, "replay g 2"), "The global board of lane has no such time.");

    network.world.moderate(json!({ "action": "filter", "word": "darn" }));
    west.command(cy, "gchat off");
    east.command(ann, "gsay darn good");
    assert_eq!(await_line(&mut west, bob, "[east]"), "[east] <&#%'A: **** good");
    assert_eq!(count_lines(&west, cy, "[east]"), 0);
    eventually(&mut east, "Bob in the list", |east| ask(east, ann, "servers").contains("lane 2\nBob, Cy"));
}

#[test]
fn a_reply_goes_to_nobody_once_its_asker_has_left() {
    let network = Network::start();
    let (mut server, service) = (network.server("east"), network.world.service.address());
    let (release, held) = std::sync::mpsc::channel::<()>();
    let held = std::sync::Mutex::new(held);
    network.proxy.behave(move |request| {
        if request.is_for("/servers") {
            _ = held.lock().unwrap().recv();
        }
        Some(request.pass_to(service))
    });
    let ann = server.connect("Ann");
    let slot = server.slot(ann);
    server.send(ann, "servers");
    server.disconnect(ann);
    let bob = server.try_connect("\\name\\Bob", "127.0.0.1:5000").unwrap();
    server.begin(bob);
    drop(release);
    server.settle();
    assert_eq!((server.slot(bob), network.proxy.count("/servers"), count_lines(&server, bob, "Linked")), (slot, 1, 0));
}

#[test]
fn the_services_text_cannot_start_a_line_or_run_a_command() {
    let network = Network::start();
    let mut server = network.server("east");
    let ann = server.connect("Ann");
    let forged = "x\nBob finished in 1.000 seconds";
    let news = json!({
        "server": forged, "cursor": 1, "board_revision": 0, "overrides_revision": 0, "wanted_replays": [], "must_log_in": [],
        "revoked": [], "events": [{ "kind": "chat", "server": "s\nt", "player": "a\nb", "text": forged }],
        "token": "t; quit", "credited": 0, "account": { "name": "Ann", "hidden": false, "settings": {} },
    });
    network.proxy.behave(move |_| Some(answer("200 OK", &news.to_string())));
    assert_eq!(await_line(&mut server, ann, "Bob"), "[s.t] a.b: x.Bob finished in 1.000 seconds");
    assert_has(ask(&mut server, ann, "login whatever"), "Logged in");
    assert!(!server.inbox(ann).stufftexts.concat().contains("quit"));
}

#[test]
fn players_hear_of_another_version_and_a_server_can_copy_the_canonical_files() {
    let network = Network::start();
    let settings = "gravity \"700\"\nhealth 100\n";
    let mut first = network.setup("first").file("ent/lane.cfg", settings).file("ent/lane.reading", "classic").start();
    let bob = first.join("Bob", Team::Hard);
    first.run_to_finish(bob);
    await_line(&mut first, bob, "Global:");
    let folder = first.sandbox().jump_dir();
    crate::program::output(&network.world.location, &["publish-overrides", folder.to_str().unwrap()]).unwrap();

    let mut server = network.setup("east").file("ent/Lane.cfg", "gravity 600\n").file("ent/lane.add", "\n").start();
    let ann = server.join("Ann", Team::Hard);
    await_line(&mut server, ann, "This server's lane is not the global version (map settings)");
    server.run_to_finish(ann);
    await_line(&mut server, ann, "is rank 1 of 1 on this version of the map, which earns no points");

    let ent = server.sandbox().jump_dir().join(OverrideKind::Cfg.place().0);
    let read = |name: &str| std::fs::read_to_string(ent.join(name)).ok();
    assert_eq!(read("Lane.cfg").unwrap(), "gravity 600\n");
    server.set_cvar("jump_global_sync", 1);
    eventually(&mut server, "copy", |_| read("lane.reading").is_some() && read("lane.add").is_none());
    assert_eq!(read("Lane.cfg").unwrap(), settings);
    assert_eq!(read(&format!("Lane.cfg.{}", Digest::of(b"gravity 600\n").short())).unwrap(), "gravity 600\n");
    server.gamemap("lane");
    server.command(ann, "team hard");
    server.run_to_finish(ann);
    await_line(&mut server, ann, "is rank 2 of 2");
}

#[test]
fn the_names_of_other_timers_and_ratings_reach_across_servers() {
    let network = Network::start();
    let mut server = network.server("east");
    let (ann, bob) = (server.connect("Ann"), server.join("Bob", jump_testbed::Team::Hard));
    server.run_to_finish(bob);
    await_status(&mut server, "outbox: 0 waiting");
    let fingerprint = network
        .world
        .public
        .get::<jump_runs::api::RunDetail>(&format!("/runs/{}", network.world.board("lane").page.rows[0].run))
        .unwrap()
        .run
        .fingerprint;
    network.world.submit(jump_runs::Run { fingerprint, ..crate::fixture::run("Ann", "lane", 9000) });
    for (command, line) in [
        ("pb", "On all servers: 9.000, rank 2 of 2."),
        ("wr", "World record: 2.984 by Bob"),
        ("rank", "By mastery: rank 2 of 2"),
        ("ratemap 4", "lane is now rated 4.0 of 5."),
        ("tagmap ice", "lane is now tagged ice."),
    ] {
        server.send(ann, command);
        await_line(&mut server, ann, line);
    }
}
