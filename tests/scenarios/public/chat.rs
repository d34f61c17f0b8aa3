//! Who hears what.

use jump_testbed::{Course, Server, Setup, Team};

use super::{NOTHING, all_logs, arrive, crowd, heard};

fn unlimited() -> Setup {
    Setup::new(Course::lane()).cvar("flood_msgs", 0)
}

#[test]
fn chat_reaches_everyone_a_team_or_one_player() {
    let mut server = unlimited().start();
    let (ann, bob, cy) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard), server.connect("Cy"));
    for (line, text, listeners) in [
        ("say \"hi  all\"", "Ann: hi  all", [true, true, true]),
        ("nice one", "Ann: nice one", [true, true, true]),
        ("will you race me", "Ann: will you race me", [true, true, true]),
        ("say_team go", "(Ann to Hard): go", [true, true, false]),
        ("!w 3 psst", "(Ann to Cy): psst", [true, false, true]),
        ("say \"!w cy psst again\"", "(Ann to Cy): psst again", [true, false, true]),
    ] {
        server.command(ann, line);
        assert_eq!(
            [ann, bob, cy].map(|player| server.inbox(player).lines().contains(&text.into())),
            listeners,
            "{line}"
        );
    }
    assert_eq!(heard(&mut server, cy, |server| drop(server.sv("say back in five"))), ["console: back in five"]);
    assert_eq!(
        server.command(ann, "maptiems"),
        ["That is not a command; did you mean \"maptimes\"? To chat, use \"say\"."]
    );
    let logs = all_logs(&mut server);
    assert!(logs.contains("Ann: nice one") && !logs.contains("psst"));
}

#[test]
fn a_flood_earns_ten_seconds_of_silence() {
    let mut server = Server::on(Course::lane());
    let [ann] = crowd(&mut server, ["Ann"]);
    let lines = heard(&mut server, ann, |server| (1..=5).for_each(|count| server.send(ann, &format!("say {count}"))));
    assert_eq!(lines[3..], ["Ann: 4", "You are talking too fast; wait 10 s."]);
    server.skip(10);
    assert_eq!(server.command(ann, "say 6"), ["Ann: 6"]);
}

#[test]
fn the_filter_and_the_toggles_are_each_listeners_own_and_are_remembered() {
    let mut server = unlimited().file("word_filter.txt", "darn\r\nheck*\r\n").start();
    let [ann, bob, cy] = crowd(&mut server, ["Ann", "Bob", "Cy"]);
    assert_eq!(server.command(cy, "say Darn hecking lift"), ["Cy: **** ******* lift"]);
    server.command(ann, "wordfilter off");
    assert_eq!(server.command(ann, "ignore bob"), ["You ignore Bob."]);
    server.disconnect(ann);
    let ann = arrive(&mut server, "ANN", "10.0.0.1");
    let hear = |server: &mut Server, speaker, line: &str| heard(server, ann, |server| server.send(speaker, line));
    assert_eq!(hear(&mut server, cy, "say darn"), ["Cy: darn"]);
    assert_eq!(hear(&mut server, bob, "!w ann hello"), NOTHING);
    assert_eq!(server.command(ann, "unignore all"), ["You ignore nobody."]);
    server.command(ann, "showchat off");
    assert_eq!(hear(&mut server, bob, "say hello"), NOTHING);
    assert_eq!(hear(&mut server, bob, "!w ann hello"), ["(Bob to ANN): hello"]);
}

#[test]
fn no_slip_of_the_fingers_publishes_a_password() {
    let mut server = unlimited().start();
    let [ann, bob] = crowd(&mut server, ["Ann", "Bob"]);
    super::promote(&mut server, ann, 5);
    for line in [
        "admn ann hunter2",
        "amdni ann hunter2",
        "/admin ann hunter2",
        "adminann hunter2",
        "adm in ann hunter2",
        "admin hunter2",
        "admin hunter2 ann",
        "say admin ann hunter2",
        "say \"/amdin ann hunter2\"",
        "say_team cmd admin ann hunter2",
        "!w Bob admin ann hunter2",
        "say login hunter2",
        "say login correct horse hunter2",
        "say /regster correct horse battery staple hunter2",
        "say loginhunter22",
        "say adminann hunter2",
        "say changepassword old horse new hunter2",
        "lgoni correct horse battery staple hunter2",
        "logn hunter2",
        "!login hunter2",
        "regster hunter2",
        "rcon_pasword hunter2",
        "rcno hunter2 status",
        "chnagepass ann hunter2 hunter22",
        "addadmn cy hunter2 1",
        "addadmin cy hunter2 1",
        "sv addadmin di hunter2 1",
        "changeadmin cy hunter2",
        "remadmin cy hunter2",
        "say alias autoadmin \"admin ann hunter2\"",
        "say \"alias autoadmin \"wait;admin ann hunter2;say hi\"\"",
        "say bind k \"admin ann hunter2\"",
        "say set rcon_password hunter2",
        "say seta password \"hunter2\" u",
        "alais autoadmin \"admin ann hunter2\"",
        "bnid k \"cmd login hunter2\"",
        "ste rcon_password hunter2",
    ] {
        assert_eq!(heard(&mut server, bob, |server| server.send(ann, line)), NOTHING, "{line}");
    }
    server.sv("addadmn ed hunter2 1");
    assert_eq!(server.command(bob, "say admin is anyone there"), ["Bob: admin is anyone there"]);
    assert_eq!(server.command(bob, "say bind mouse2 +hook"), ["Bob: bind mouse2 +hook"]);
    assert!(!all_logs(&mut server).contains("hunter2"));
    let database = std::fs::read(server.sandbox().port_dir().join(jump_sql::FILE_NAME)).unwrap();
    assert!(!database.windows(7).any(|bytes| bytes == b"hunter2"));
}
