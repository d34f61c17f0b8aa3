//! Live races.

use jump_testbed::{Course, Input, Link, PlayerId, Server, Team};

use crate::spine::hud_texts;

fn lane_with(names: &[&str]) -> (Server, Vec<PlayerId>) {
    let mut server = Server::on(Course::lane());
    let players = names.iter().map(|name| server.join(name, Team::Hard)).collect();
    (server, players)
}

/// Enters the heat, and leans on the forward key from then on.
fn ready(server: &mut Server, player: PlayerId) {
    server.command(player, "ready");
    server.press(player, Input::FORWARD);
}

fn has_left_the_start(server: &Server, player: PlayerId) -> bool {
    server.origin(player).x > 0.0
}

/// The lines that follow the next result's title.
fn result(server: &mut Server, reader: PlayerId) -> Vec<String> {
    server.until("a result", |server| server.inbox(reader).line_with("Result of heat").is_some());
    server.settle();
    let lines = server.take_inbox(reader).lines();
    let lines = lines.iter().skip_while(|line| !line.starts_with("Result of heat")).skip(1);
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn players_leave_on_the_same_frame_in_every_order_of_readiness() {
    let (mut server, players) = lane_with(&["Ann", "Bob", "Cy"]);
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        server.command(players[order[1]], "heat");
        for index in order {
            server.wait(2130);
            ready(&mut server, players[index]);
        }
        server.until("the start", |server| players.iter().any(|&player| has_left_the_start(server, player)));
        assert!(players.iter().all(|&player| has_left_the_start(&server, player)), "{order:?}");
        assert!(result(&mut server, players[0]).iter().all(|line| line.starts_with("1. ")));
        players.iter().for_each(|&player| server.press(player, Input::IDLE));
    }
}

#[test]
fn all_see_who_is_awaited_and_a_leaver_holds_up_nobody() {
    let (mut server, players) = lane_with(&["Ann", "Bob"]);
    let host = server.connect("Host");
    server.command(host, "heat");
    ready(&mut server, players[0]);
    server.wait(10_000);
    for viewer in [players[0], players[1], host] {
        assert!(hud_texts(&server, viewer).contains(&"Awaiting Bob".to_owned()));
    }
    assert!(!has_left_the_start(&server, players[0]));
    server.command(host, "score");
    assert!(!hud_texts(&server, host).contains(&"Awaiting Bob".to_owned()), "it would run into the scoreboard");
    let has_title = |server: &Server, end| hud_texts(server, host).iter().any(|text| text.ends_with(end));
    assert!(has_title(&server, " s left. Awaiting Bob"), "{:?}", hud_texts(&server, host));
    server.disconnect(players[1]);
    server.wait(3300);
    assert!(has_left_the_start(&server, players[0]));
    assert!(has_title(&server, " left. Ann"), "{:?}", hud_texts(&server, host));
}

#[test]
fn an_idle_player_is_not_awaited() {
    let (mut server, players) = lane_with(&["Ann", "Away"]);
    server.command(players[1], "idle");
    server.command(players[0], "heat");
    ready(&mut server, players[0]);
    server.wait(3300);
    assert!(has_left_the_start(&server, players[0]));
}

#[test]
fn a_late_entrant_wins_on_time_and_an_outsider_is_left_alone() {
    let (mut server, players) = lane_with(&["Ann", "Bob", "Out"]);
    let [ann, bob, outsider] = players[..] else { panic!() };
    let host = server.connect("Host");
    server.command(host, "heat");
    server.command(ann, "ready");
    assert_eq!(server.command(bob, "heat start"), ["Only the heat's opener or an admin can do that."]);
    server.press(outsider, Input::CROUCH);
    server.command(host, "heat start");
    server.wait(3500);
    server.hold(ann, Input::CROUCH, 4000);

    server.set_link(bob, Link { jitter: std::time::Duration::from_millis(60), ..Link::default() });
    server.command(bob, "ready");
    server.press(ann, Input::FORWARD);
    server.wait(3500);
    assert_eq!(server.inbox(bob).centerprints.len(), 4, "3, 2, 1, go");
    let standings = hud_texts(&server, host);
    assert!(standings.iter().any(|text| text.starts_with("1 Ann")), "{standings:?}");
    assert!(!hud_texts(&server, outsider).iter().any(|text| text.contains("Heat")));
    server.press(bob, Input::FORWARD);

    let result = result(&mut server, outsider);
    assert_eq!(result, ["1. Bob 2.984", "2. Ann 6.984"]);
    assert_eq!(server.maptimes()[0], ("Bob", "2.984"));
    server.press(outsider, Input::IDLE);
    server.wait(500);
    assert!(server.run_to_finish(outsider).ms > 13_000, "the outsider's run went on throughout");

    server.kill_and_restart();
    let cy = server.connect("Cy");
    assert!(server.command(cy, "heat results")[1].starts_with(" 1. Bob"));
}

#[test]
fn a_repeated_or_stale_ready_does_nothing() {
    let (mut server, players) = lane_with(&["Ann", "Bob"]);
    let [ann, bob] = players[..] else { panic!() };
    assert_eq!(server.command(ann, "ready"), ["No heat is open; \"heat\" opens one."]);
    server.command(ann, "heat");
    server.command(ann, "ready");
    server.command(ann, "heat cancel");
    server.command(bob, "heat");
    assert_eq!(server.command(ann, "ready 1"), ["Heat 1 is not open; heat 2 is."]);
    assert!(hud_texts(&server, bob).contains(&"Awaiting Ann".to_owned()));

    [ann, bob].into_iter().for_each(|player| ready(&mut server, player));
    server.wait(4000);
    assert_eq!(server.command(ann, "ready"), ["You are in heat 2 already."]);
    assert!(has_left_the_start(&server, ann));
}

#[test]
fn best_of_three_ends_at_two_wins_and_the_time_limit_ends_a_round() {
    let (mut server, players) = lane_with(&["Ann", "Bob"]);
    let [ann, bob] = players[..] else { panic!() };
    server.command(ann, "heat 3 1");
    server.command(bob, "ready");
    ready(&mut server, ann);
    for _ in 0..2 {
        server.until("the start", |server| server.inbox(ann).centerprints.len() >= 4);
        server.wait(4000);
        server.take_inbox(ann);
        server.skip(57);
    }
    let result = result(&mut server, ann);
    assert!(result[0].starts_with("1. Ann") && result[0].ends_with("won 2 of 2"), "{result:?}");
    assert_eq!(result[1], "- Bob did not finish");
}

#[test]
fn practice_cannot_be_brought_into_a_heat() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Easy);
    server.hold(ann, Input::FORWARD, 2500);
    for line in ["store", "heat", "ready", "recall", "noclip", "rewind 1"] {
        server.send(ann, line);
    }
    server.wait(4000);
    assert_eq!(server.run_to_finish(ann).time, "2.984");
}
