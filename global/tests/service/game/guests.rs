//! A claimed name is its owner's, on every linked server.

use jump_runs::api::{Registration, RunStatus};
use jump_testbed::Team;
use jump_testbed::client::ClientSetup;
use jump_testbed::host::{EngineKind, Player};

use super::accounts::{reconnect, remembered};
use super::*;
use crate::fixture::{PASSWORD, credentials, imported, run};

fn local_times(server: &mut Server) -> Vec<String> {
    server.maptimes().iter().map(|row| format!("{} {}", row.name, row.time)).collect()
}

fn await_request(server: &mut Server, network: &Network, part: &str) {
    eventually(server, part, |_| network.proxy.requests().iter().any(|request| request.head[0].contains(part)));
}

#[test]
fn a_guest_gets_nothing_of_the_owners_even_during_an_outage() {
    let network = Network::start();
    let mut server = network.server("east");
    let ann = server.join("Ann", Team::Hard);
    server.command(ann, &format!("register {PASSWORD}"));
    let memory = remembered(&server, ann);
    let best = format!("Ann {}", dawdle(&mut server, ann, 500).time);
    for command in ["team easy", "store ledge", "showtimes off"] {
        server.command(ann, command);
    }
    server.disconnect(ann);
    await_status(&mut server, "outbox: 0 waiting");
    network.proxy.hang_up();
    server.kill_and_restart();

    let bob = server.connect("Bob");
    for (name, shown) in [("aNN", "aNN(guest)"), ("\u{c1}nn ", "Ann(guest)")] {
        let guest = server.join(name, Team::Hard);
        await_line(&mut server, guest, "you are a guest");
        await_line(&mut server, bob, &format!("{shown} entered the game"));
        assert_has(ask(&mut server, guest, "unstore ledge"), "You have no store");
        server.command(guest, "showtimes on");
        server.run_to_finish(guest);
        assert_has(await_line(&mut server, guest, &format!("{shown} finished")), "held");
        server.disconnect(guest);
    }
    assert_eq!(local_times(&mut server), [&*best]);

    network.mend();
    await_status(&mut server, "outbox: 0 waiting");
    let ann = reconnect(&mut server, "Ann", &memory);
    await_line(&mut server, ann, "under your name without a login: 2.");
    assert_has(ask(&mut server, ann, "stores"), "ledge");
    assert_has(ask(&mut server, ann, "showtimes"), "shown");
    assert_eq!((local_times(&mut server), network.world.times("lane")), (vec![best.clone()], best));
}

#[test]
fn a_login_credits_the_runs_of_its_own_connection_alone() {
    let network = Network::start();
    network.world.register("Ann");
    let mut server = network.server("east");
    let stranger = server.join("Ann", Team::Hard);
    await_line(&mut server, stranger, "you are a guest");
    server.run_to_finish(stranger);

    let ann = server.join("ann ", Team::Hard);
    let own = format!("Ann {}", dawdle(&mut server, ann, 500).time);
    assert_has(ask(&mut server, ann, &format!("login {PASSWORD}")), "Held runs that now count: 1.");
    await_status(&mut server, "outbox: 0 waiting");
    assert_eq!((local_times(&mut server), network.world.times("lane")), (vec![own.clone()], own));
    assert_has(ask(&mut server, ann, "playerlist"), "1 Ann(guest)");

    server.command(ann, "logout");
    assert_has(ask(&mut server, ann, "playerlist"), "2 Ann(guest)");
}

#[test]
fn a_claim_that_waits_makes_guests_until_it_is_rejected() {
    let network = Network::start();
    let mut server = network.server("east");
    let old = server.connect("Old");
    network.world.submit(imported("Old", "lane", 9000));
    assert!(network.world.north.post::<Registration>("/accounts", &credentials("Old", PASSWORD)).unwrap().pending);
    await_line(&mut server, old, "you are a guest");
    assert_eq!(network.world.submit(run("Old", "other", 1000)).status, RunStatus::Held);

    network.world.moderate(serde_json::json!({ "action": "reject", "name": "Old" }));
    eventually(&mut server, "a plain name", |server| !ask(server, old, "playerlist").contains("(guest)"));
}

#[test]
fn a_login_is_saved_by_clients_that_can_and_works_on_linked_servers_from_its_own_network() {
    let network = Network::start();
    network.world.register("Ann");
    let (mut east, mut west) = (network.server("east"), network.server("west"));
    let arrive = |server: &mut Server, address: &str| {
        let player = server.try_connect(&Player::userinfo("Ann"), address).unwrap();
        server.begin(player);
        await_line(server, player, "you are a guest");
        player
    };
    let ann = arrive(&mut east, "10.1.0.1:27901");
    east.command(ann, &format!("login {PASSWORD}"));
    await_request(&mut east, &network, "/share ");
    eventually(&mut east, "a token", |east| east.inbox(ann).stufftexts.concat().contains("set jump_login_"));
    let (variable, token) = remembered(&east, ann);

    for (address, introduction, saving) in [
        ("10.1.2.3:27901", "jump_settings =120 =1 =1", format!("seta {variable} {token}")),
        ("10.1.2.4:27901", "!!silentversionstuff 8.70", format!("set {variable} {token} a")),
        ("10.1.2.5:27901", "!!silentversionstuff 8.20", format!("set {variable} {token}")),
    ] {
        let ann = arrive(&mut west, address);
        assert!(west.inbox(ann).stufftexts.concat().contains(&format!("cmd jump_resume ${variable}")));
        west.command(ann, introduction);
        west.command(ann, &format!("jump_resume {token}"));
        await_line(&mut west, ann, "Logged in as Ann.");
        eventually(&mut west, &saving, |west| west.inbox(ann).stufftexts.concat().lines().any(|line| line == saving));
    }
    for server in [&mut east, &mut west] {
        let thief = arrive(server, "10.2.0.1:27901");
        server.command(thief, &format!("jump_resume {token}"));
        await_line(server, thief, "from another network");
    }

    east.command(ann, "logout");
    let elsewhere = west.players()[0];
    await_line(&mut west, elsewhere, "Your login has ended");
}

#[test]
fn q2pro_is_logged_in_the_next_evening_on_another_server() {
    let Some(setup) = ClientSetup::of_kind_or_skip(EngineKind::Q2pro) else { return };
    let (network, setup) = (Network::start(), setup.size(320, 240).cvar("name", "Ann"));
    let east = network.setup("east").start_live();
    let mut client = setup.connect(east.sandbox()).unwrap();
    client.run(&format!("register {PASSWORD}")).unwrap();
    client.wait_for("Logged in as Ann").unwrap();
    let config = client.quit().unwrap();
    let saved = config.lines().find(|line| line.contains("jump_login_")).expect("no login is saved");
    let [_, variable, token] = saved.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{saved}") };

    let west = network.setup("west").start_live();
    let mut client = setup.cvar(variable, token.trim_matches('"')).connect(west.sandbox()).unwrap();
    client.wait_for("Logged in as Ann").unwrap();
}

#[test]
fn a_ban_on_a_guest_spares_the_owner() {
    let network = Network::start();
    network.world.register("Ann");
    let mut server = network.server("east");
    let guest = server.connect("Ann");
    await_line(&mut server, guest, "you are a guest");
    server.sv("ban #1 forever");
    assert!(server.try_connect(&Player::userinfo("Bob"), "127.0.0.1:27901").is_err());
    assert!(server.try_connect(&Player::userinfo("Ann"), "10.1.0.1:27901").is_ok());
}

#[test]
fn a_space_for_an_underscore_is_no_way_around_a_claim_or_a_ban() {
    let network = Network::start();
    network.world.register("Big_Al");
    let mut server = network.server("east");
    let stranger = server.join("Big Al", Team::Hard);
    await_line(&mut server, stranger, "you are a guest");
    server.sv("addban name A_Pest forever");
    assert_has(server.try_connect("\\name\\a pest", "10.0.0.1:1").unwrap_err(), "banned");
}
