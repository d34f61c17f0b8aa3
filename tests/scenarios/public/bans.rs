//! Bans and mutes.

use jump_runs::Timestamp;
use jump_sql::Database;
use jump_sql::bans::{AddBan, Ban, BanFlags, Target};
use jump_testbed::{Course, Server, Setup, Team};

use super::{arrive, crowd, promote, try_arrive};

#[test]
fn ranges_of_both_families_are_kept_out_across_a_crash() {
    let mut server = Server::on(Course::lane());
    assert_eq!(server.sv("addban ip 10.1.256.256 -1 1"), ["Ban 1: 10.1.0.0/16, connect for good."]);
    assert_eq!(server.sv("addban ip 2001:db8::/32 forever spam"), ["Ban 2: 2001:db8::/32, connect for good (spam)."]);
    server.sv("addip 10.9.0.0");
    server.kill_and_restart();
    server.settle();
    assert_eq!(try_arrive(&mut server, "Ann", "10.1.2.3"), Err("You are banned for good.".into()));
    assert_eq!(try_arrive(&mut server, "Ann", "2001:db8:5::1"), Err("You are banned for good (spam).".into()));
    assert!(try_arrive(&mut server, "Ann", "10.9.1.1").is_err() && try_arrive(&mut server, "Ann", "10.2.0.1").is_ok());
    assert_eq!(server.sv("listbans")[3], "   2 2001:db8::/32      connect  console  for good (spam)");
    assert_eq!(server.sv("remban 1"), ["The ban on 10.1.0.0/16 is lifted."]);
    assert_eq!(server.sv("removeip 10.9.0.0"), ["The ban on 10.9.0.0/16 is lifted."]);
    assert!(try_arrive(&mut server, "Bob", "10.1.2.3").is_ok());
}

#[test]
fn a_banned_player_is_told_why_even_after_renaming_into_the_ban() {
    let mut server = Server::on(Course::lane());
    let [ann, bob, cy] = crowd(&mut server, ["Ann", "Bob", "Cy"]);
    promote(&mut server, ann, 5);
    assert_eq!(server.command(ann, "addban ip 10.0.0.* 1"), ["A ban on 10.0.0.0/24 would also hit the admin Ann."]);
    server.command(ann, "ban Bob map calm down");
    server.rename(cy, "BOB");
    server.wait(1000);
    for player in [bob, cy] {
        assert!(!server.is_connected(player));
        assert!(
            server
                .inbox(player)
                .lines()
                .contains(&"You were dropped: you are banned until the next map (calm down).".into())
        );
    }
    assert!(try_arrive(&mut server, "Other", "10.0.0.2").is_err());
    server.gamemap("lane");
    assert!(try_arrive(&mut server, "Bob", "10.0.0.2").is_ok());
}

#[test]
fn lesser_bans_forbid_chat_votes_or_play() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.sv("mute Ann 2h");
    assert!(server.command(ann, "hello")[0].starts_with("You are muted until 20"));
    server.sv("addban name ann forever mapvotes,play");
    assert_eq!(server.command(ann, "team"), ["You are on Spectator."]);
    assert_eq!(server.command(ann, "team easy"), ["You may only watch for good."]);
    assert_eq!(server.command(ann, "votetime 5"), ["You are banned from calling such votes."]);
}

#[test]
fn an_expired_ban_is_gone() {
    let setup = Setup::new(Course::lane());
    std::fs::create_dir_all(setup.sandbox().port_dir()).unwrap();
    for (name, ms) in [("Past", -60_000), ("Future", 3_600_000)] {
        let (target, expires) =
            (Target::Name(name.parse().unwrap()), Some(Timestamp::from_ms(Timestamp::now().ms() + ms)));
        let ban = Ban { target, flags: BanFlags::CONNECT, expires, reason: String::new(), by: String::new() };
        Database::create(&setup.sandbox().port_dir()).unwrap().run(AddBan(ban)).unwrap();
    }
    setup.sandbox().hand_over().unwrap();
    let mut server = setup.start();
    arrive(&mut server, "Past", "10.0.0.1");
    assert!(try_arrive(&mut server, "Future", "10.0.0.2").unwrap_err().starts_with("You are banned until 20"));
}
