//! How commands find a player, and what follows a player from name to name.

use jump_testbed::Input;

use super::*;

fn with_odd_names() -> Server {
    let lane = [("Ann", 9000), ("Bob", 9100), ("2", 9200), ("\u{c7}reen", 9300), ("Big Al", 9400), ("self", 9500)];
    let twins = [("T\u{f7}in", 9600), ("Tw\u{e9}n", 9700), ("Bob 2", 9800)];
    let times = lane.into_iter().chain(twins).map(|(name, ms)| (name, "lane", ms));
    with_times(with_maps(&["moat"]), times.chain([("Ann", "moat", 5000)])).start()
}

#[test]
fn an_absent_player_is_found_by_any_spelling_and_digits_are_a_name_first() {
    let mut server = with_odd_names();
    let [ann, _] = crowd(&mut server, ["Ann", "Cyril"]);
    for (word, meant) in [
        ("2", "2"),
        ("green", "\u{c7}reen"),
        ("big_al", "Big Al"),
        ("Big Al", "Big Al"),
        ("bob 2", "Bob 2"),
        ("\\self", "self"),
        ("self", "Ann"),
        ("T\\xf7in", "T\u{f7}in"),
    ] {
        let plain = |name: &str| jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(name));
        let title = plain(&server.command(ann, &format!("mapsdone {word}"))[0]);
        assert_eq!(title, format!("Maps that {} has finished", plain(meant)), "{word}");
        assert_eq!(plain(&server.command(ann, &format!("!stats {word}"))[0]), plain(meant), "{word}");
        let no_replay = plain(&server.command(ann, &format!("replay {word}"))[0]);
        assert!(no_replay.ends_with(&format!(" of {} has no replay.", plain(meant))), "{word}: {no_replay}");
    }
    assert_eq!(server.command(ann, "mapsdone twin"), ["That fits several players: Tw\\xe9n, T\\xf7in."]);
    assert_eq!(server.command(ann, "mapsdone 3")[0], "Maps that Ann has finished");
    assert_eq!(server.command(ann, "!stats bob #2")[0], "Maps on which Bob holds place 2");
    assert_eq!(server.command(ann, "mapsdone bob #2")[0], "Maps that Bob has finished");
    assert_eq!(server.command(ann, "!stats #2")[0], "Cyril");
    assert_eq!(server.command(ann, "compare 2")[0], "Maps done by both Ann and 2");
    assert_eq!(server.command(ann, "replay #2"), ["The 9.100 of Bob has no replay."]);
    assert_eq!(server.command(ann, "replay 1"), ["The 9.000 of Ann has no replay."]);
    assert_eq!(server.command(ann, "ignore 2"), ["You ignore 2."]);
    assert_eq!(server.command(ann, "unignore 2"), ["You ignore nobody."]);

    assert!(server.sv("remtime 2")[0].starts_with("Removed 9.200 by 2 on lane"));
    assert_eq!(server.sv("remtime 2"), ["That did not work: 2 has no time on lane."]);
    assert!(server.sv("remtime #2")[0].starts_with("Removed 9.100 by Bob on lane"));
    assert!(server.sv("mergeplayers Cyr Ann")[0].starts_with("Nobody called Cyr has played here"));
    assert_eq!(server.sv("mergeplayers big_al ann"), ["The runs of Big Al (1) now belong to Ann."]);
    assert!(server.sv("ban green 1h")[0].starts_with("Ban 1: Green, connect until"));
}

#[test]
fn a_present_player_with_digits_for_a_name_is_not_taken_for_a_slot() {
    let mut server = Server::on(Course::lane());
    let [ann, ..] = crowd(&mut server, ["Ann", "Bob", "2", "James"]);
    assert!(server.sv("whois 2")[0].starts_with("2 is player 3"));
    assert!(server.sv("whois #2")[0].starts_with("Bob is player 2"));
    assert!(server.sv("whois 1")[0].starts_with("Ann is player 1"));
    assert!(server.command(ann, "netstatus self")[0].contains("Ann"));
    assert_eq!(server.command(ann, "boot me"), ["That is you."]);
    assert_eq!(server.command(ann, "!seen 2")[2..], ["2               here now", "Page 1 of 1 (1 player)."]);
}

#[test]
fn a_ban_follows_look_alikes_and_a_change_of_name() {
    let mut server = Server::on(Course::lane());
    server.sv("banadd name Pest forever");
    for twin in ["Pest ", " pest", "Pest\u{1}"] {
        assert_eq!(try_arrive(&mut server, twin, "10.0.0.9"), Err("You are banned for good.".into()), "{twin:?}");
    }
    let [moth] = crowd(&mut server, ["Moth"]);
    server.sv("banadd name Moth forever play");
    server.rename(moth, "Butterfly");
    assert_eq!(server.command(moth, "team hard"), ["You may only watch for good."]);
}

#[test]
fn an_ignored_player_is_not_heard_under_a_new_name() {
    let mut server = Server::on(Course::lane());
    let [ann, pest] = crowd(&mut server, ["Ann", "Pest"]);
    server.command(ann, "ignore pest");
    server.rename(pest, "Angel");
    assert_eq!(heard(&mut server, ann, |server| server.send(pest, "say hi")), [""; 0]);
    assert_eq!(server.command(ann, "unignore angel"), ["You ignore nobody."]);
    assert_eq!(heard(&mut server, ann, |server| server.send(pest, "say hi")), ["Angel: hi"]);
}

#[test]
fn a_silenced_or_muted_player_cannot_talk_through_their_name() {
    for (punishment, pardon) in [("silence Pest", "unsilence Pest"), ("mute Pest map", "gamemap")] {
        let mut server = Server::on(Course::lane());
        let [ann, _, _, pest] = crowd(&mut server, ["Ann", "Bob", "Cy", "Pest"]);
        server.skip(60);
        server.sv(punishment);
        let broadcast = |server: &mut Server, pest| {
            for line in ["votetime 5", "heat", "ready", "heat cancel", "team hard"] {
                server.command(pest, line);
            }
            server.hold(pest, Input::FORWARD, 4000);
            server.settle();
            server.disconnect(pest);
        };
        let renamed = heard(&mut server, ann, |server| {
            server.rename(pest, "buy gold");
            broadcast(server, pest);
        });
        assert!(renamed.iter().any(|line| line.starts_with("Pest finished")), "{renamed:?}");
        server.skip(40);
        let returned = heard(&mut server, ann, |server| {
            let pest = arrive(server, "buy gold", "10.0.0.4");
            broadcast(server, pest);
        });
        assert!(!renamed.iter().chain(&returned).any(|line| line.contains("gold")), "{renamed:?} {returned:?}");

        let pest = arrive(&mut server, "Pest ", "10.0.0.99");
        assert!(server.command(pest, "say hi")[0].starts_with("You are"), "{punishment}");
        server.rename(pest, "Angel");
        match pardon {
            "gamemap" => server.gamemap("lane"),
            line => drop(server.sv(line)),
        }
        server.frames(2);
        assert_eq!(heard(&mut server, ann, |server| server.send(pest, "say hi")), ["Angel: hi"]);
    }
}
