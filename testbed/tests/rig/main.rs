//! The rig and the headless player, checked against the stock game.

use std::time::Duration;

use jump_testbed::host::Player;
use jump_testbed::{Course, Entry, Input, Link, Server, Setup, Trace};

fn stock_room() -> Setup {
    Setup::new(Course::room("room")).course(Course::room("other")).stock_game()
}

fn landed_player(server: &mut Server) -> jump_testbed::PlayerId {
    let ann = server.connect("Ann");
    server.wait(500);
    ann
}

#[test]
fn lockstep_and_udp_agree_on_a_walk() {
    let mut rig = stock_room().start();
    let ann = landed_player(&mut rig);
    rig.hold(ann, Input::FORWARD.looking(0.0, 90.0), 400);
    rig.hold(ann, Input::IDLE, 600);

    let live = stock_room().start_live();
    let link = Link { jitter: Duration::from_millis(30), seed: 7, ..Link::default() };
    let bob = Player::connect_with(live.sandbox().address(), &Player::userinfo("Bob"), link).unwrap();
    bob.hold(Input::IDLE, 500);
    bob.hold(Input::FORWARD.looking(0.0, 90.0), 400);
    bob.hold(Input::IDLE, 600);
    bob.flush().unwrap();

    assert!(rig.origin(ann).y > 100.0, "{}", rig.origin(ann));
    assert_eq!(bob.frame().player.movement.origin, rig.state(ann).movement.origin);
    assert_eq!(bob.frame().player.stats[1], 100, "health");
    assert_eq!(bob.frame().entities[&1].origin, rig.body(ann).unwrap().origin);
}

#[test]
fn virtual_clients_get_prints_sounds_and_effects() {
    let mut server = stock_room().start();
    let ann = landed_player(&mut server);
    let bob = server.connect("Bob");
    assert_eq!(server.command(ann, "say \"two words\""), ["Ann: two words"]);
    assert_eq!(server.inbox(bob).lines().last().unwrap(), "Ann: two words");

    server.wait(1000);
    server.hold(bob, Input::JUMP, 100);
    server.hold(bob, Input::ATTACK.looking(80.0, 0.0), 600);
    assert!(server.inbox(bob).sound_names().contains(&"*jump1.wav"));
    assert!(!server.inbox(bob).temp_entities.is_empty());
    assert_eq!(server.sv("test"), ["Svcmd_Test_f()"]);
}

#[test]
fn withheld_commands_arrive_in_a_burst() {
    let mut server = stock_room().start();
    let ann = landed_player(&mut server);
    let start = server.origin(ann);
    server.withhold(ann);
    server.hold(ann, Input::FORWARD, 1000);
    assert_eq!(server.origin(ann), start);
    server.release(ann);
    assert!(server.origin(ann).x > start.x + 250.0);
}

#[test]
fn virtual_clients_follow_map_changes_and_reloads() {
    let mut server = stock_room().start();
    let ann = server.connect("Ann");
    server.gamemap("other");
    assert_eq!(server.map(), "other");
    server.reload("room");
    assert_eq!(server.map(), "room");
    assert_eq!(server.inbox(ann).lines().iter().filter(|line| *line == "Ann entered the game").count(), 3);

    server.kill_and_restart();
    assert!(!server.is_connected(ann));
    server.connect("Bob");
    server.quit();
}

#[test]
#[should_panic(expected = "Yamagi would drop client 0")]
fn too_much_reliable_data_fails_the_test() {
    let mut server = stock_room().cvar("flood_msgs", 0).start();
    let ann = server.connect("Ann");
    for _ in 0..20 {
        server.send(ann, &format!("say {}", "x".repeat(100)));
    }
}

#[test]
fn a_headless_player_on_a_lossy_link_follows_map_changes_and_reloads() {
    let mut server = stock_room().start_live();
    let link = Link { loss: 0.2, seed: 3, ..Link::default() };
    let ann = Player::connect_with(server.sandbox().address(), &Player::userinfo("Ann"), link).unwrap();
    server.gamemap("other");
    ann.wait_for_map(2).unwrap();
    server.reload("room");
    ann.wait_for_map(3).unwrap();
    assert!(ann.ask("say hello", "hello").unwrap().contains(&"Ann: hello".to_owned()));
    assert!(server.console("status").iter().any(|line| line.contains("Ann")));
}

#[test]
fn the_meter_sees_pmove_and_allocations() {
    let mut server = stock_room().metered().start();
    let loading = server.take_costs();
    assert!(loading.iter().any(|cost| cost.entry == Entry::Init && cost.allocations > 0));

    let ann = landed_player(&mut server);
    server.take_costs();
    server.hold(ann, Input::FORWARD, 800);
    let thinks: Vec<_> = server.take_costs().into_iter().filter(|cost| cost.entry == Entry::Think).collect();
    assert_eq!(thinks.len(), 100);
    assert!(thinks.iter().all(|cost| !cost.pmove.is_zero() && cost.pmove < cost.wall && cost.allocations == 0));
}

#[test]
fn the_trace_sees_a_file_being_written() {
    let mut setup = stock_room();
    let Some(mut trace) = Trace::attach(&mut setup) else { return jump_skip::skip("strace") };
    let mut server = setup.start();
    let ann = landed_player(&mut server);
    server.await_workers(false);
    trace.clear();
    server.hold(ann, Input::FORWARD, 500);
    assert_eq!(trace.blocking(), [].into());
    server.sv("writeip");
    assert!(trace.blocking().contains_key("openat"), "{:?}", trace.counts());
}

#[test]
fn released_flags_are_still_offered() {
    let programs = [
        env!("CARGO_BIN_EXE_jump-bench"),
        env!("CARGO_BIN_EXE_jump-client-clock"),
        env!("CARGO_BIN_EXE_jump-screenshot"),
    ];
    programs.into_iter().for_each(jump_testbed::release::assert_flags_still_offered);
}
