//! Statistics, votes, chat and administration over a real link.

use std::net::UdpSocket;
use std::time::Duration;

use jump_testbed::host::Player;
use jump_testbed::{Course, Link, LiveServer, Setup};

use crate::public::{with_maps, with_times};

#[test]
fn full_pages_asked_for_back_to_back_all_arrive_over_a_lossy_link() {
    let names: Vec<String> = (0..20).map(|number| format!("longest_name_{number:02}")).collect();
    let times = names.iter().zip(5000..).map(|(name, ms)| (name.as_str(), "lane", ms));
    let server = with_times(Setup::new(Course::lane()), times).start_live();
    let link = Link { loss: 0.05, seed: 1, ..Link::default() };
    let ann = Player::connect_with(server.sandbox().address(), &Player::userinfo("Ann"), link).unwrap();
    ann.send_together(&["maptimes", "playertimes", "playermaps", "score", "playertimes", "maptimes"]);
    let pages = |lines: Vec<String>| lines.iter().filter(|line| line.starts_with("Page 1 of")).count();
    ann.wait_until("five pages", |inbox, _| (pages(inbox.lines()) == 5).then_some(())).unwrap();
    assert_eq!(ann.inbox().lines().iter().filter(|line| line.contains("longest_name_14")).count(), 5);
    assert!(ann.is_connected());
}

#[test]
fn players_chat_and_vote_their_way_to_another_map() {
    let server = with_maps(&["Moat"]).file("jump_mod.cfg", "intermission 1").start_live();
    let (ann, bob) = (server.connect("Ann"), server.connect("Bob"));
    ann.send("say \"moat next?\"");
    bob.wait_for_line("Ann: moat next?").unwrap();
    ann.ask("mapvote moat", "Type \"yes\"").unwrap();
    bob.ask("yes", "The next map is Moat.").unwrap();
    for player in [&ann, &bob] {
        player.wait_for_map(2).unwrap();
        player.ask("playerlist", "Players on Moat").unwrap();
    }
}

#[test]
fn an_admin_logs_in_edits_the_map_and_boots_the_right_player_with_a_reason() {
    let mut server = LiveServer::on(Course::lane());
    server.console("sv addadmin boss hunter2 5");
    let (ann, bob, cy) = (server.connect("Ann"), server.connect("Bob"), server.connect("Cy"));
    ann.ask("admin boss hunter2", "You are admin boss of level 5.").unwrap();
    ann.send_together(&["addbox 1", "shiftent x 300"]);
    ann.ask("addent create", "Entity 1 is saved: jumpbox_small at 300 0").unwrap();
    bob.send_together(&["commands", "commands", "msetlist"]);
    ann.ask("boot Bob", "Bob left the game").unwrap();
    assert!(bob.inbox().line_with("You were dropped: an admin booted you.").is_some());
    cy.ask("playerlist", "  3 Cy").unwrap();
    let refusal = Player::connect(server.sandbox().address(), "Bob").err().unwrap().to_string();
    assert!(refusal.contains("You were booted, until the next map."), "{refusal}");
}

#[test]
fn rcon_bans_an_address_and_fetches_the_answer() {
    let server = Setup::new(Course::lane()).cvar("rcon_password", "sesame").start_live();
    let ann = server.connect("Ann");
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(server.sandbox().address()).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let send = |line: &str| socket.send(&[b"\xff\xff\xff\xff", format!("rcon sesame {line}").as_bytes()].concat());

    send("sv addban ip 127.0.0.* forever testing").unwrap();
    ann.wait_for_line("You were dropped: you are banned for good (testing).").unwrap();
    send("sv answer").unwrap();
    let mut packet = [0; 2048];
    let mut replies = std::iter::repeat_with(|| {
        let length = socket.recv(&mut packet).unwrap();
        String::from_utf8_lossy(&packet[..length]).into_owned()
    });
    assert!(replies.any(|reply| reply.contains("Ban 1: 127.0.0.0/24, connect for good (testing).")));
    let refusal = Player::connect(server.sandbox().address(), "Bob").err().unwrap().to_string();
    assert!(refusal.contains("You are banned for good (testing)."), "{refusal}");
}
