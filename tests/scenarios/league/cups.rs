use super::*;

fn await_line(server: &mut Server, player: PlayerId, part: &str, times: usize) {
    server.until(part, |server| count(server, player, part) == times);
    server.settle();
}

#[test]
fn a_cup_changes_maps_by_itself_and_survives_a_reconnect_and_a_kill() {
    let mut server = talkative(&["moat", "cliff"]).start();
    let (ann, bob) = (server.connect("Ann"), server.connect("Bob"));
    assert_has(server.sv("newcup Winter_Cup 1 moat nowhere"), "nowhere");
    assert_has(server.sv("newcup Winter_Cup 0 moat"), "a round lasts 1 to 240 minutes");
    server.sv("newcup Winter_Cup 1 moat cliff");
    server.sv("cuppoints 10 6");
    server.sv("startcup");
    await_line(&mut server, ann, "Winter Cup, round 1 of 2: moat begins in 30 seconds.", 1);
    assert_eq!(server.command(ann, "mapvote lane"), ["That has to wait until the cup is over."]);
    run(&mut server, bob, 0);
    await_line(&mut server, ann, "The round has begun.", 1);
    run(&mut server, ann, 400);
    run(&mut server, bob, 800);
    server.disconnect(bob);

    let eve = server.connect("Eve");
    server.command(eve, "putaway");
    server.wait(500);
    let mut board = hud(&server, eve);
    board.retain(|line| line.starts_with(['W', '1', '2']));
    board.sort();
    assert_eq!(board, ["1 Ann 3.384", "2 Bob 3.784", "Winter Cup 1/2"], "the warm-up does not count");

    server.skip(20);
    server.kill_and_restart();
    let bob = server.connect("Bob");
    await_line(&mut server, bob, "round 1 of 2: moat begins", 1);
    run(&mut server, bob, 0);
    await_line(&mut server, bob, "The round has begun.", 1);
    let left = server.inbox(bob).line_with("The round has begun.").unwrap();
    assert!(left.ends_with("30 s counts.") || left.ends_with("35 s counts."), "{left}");
    run(&mut server, bob, 160);
    await_line(&mut server, bob, "The round is over. Bob wins it with 3.144.", 1);

    await_line(&mut server, bob, "round 2 of 2: cliff begins", 1);
    await_line(&mut server, bob, "The round has begun.", 2);
    let ann = server.connect("Ann");
    run(&mut server, ann, 0);
    (0..3).for_each(|_| _ = server.command(ann, "score"));
    assert!(screen(&server, ann).contains("Winter Cup, round 2 of 2"), "{}", screen(&server, ann));
    server.sv("endround");
    await_line(&mut server, bob, "Winter Cup goes to Ann!", 1);
    assert_eq!(ask(&mut server, bob, "cup")[2..], ["1 Ann 16 2 1", "2 Bob 10 1 -"]);
    assert_eq!(ask(&mut server, bob, "cup 1 1")[2..], ["1 Bob 3.144 10", "2 Ann 3.384 6"]);
    assert_eq!(server.command(bob, "cupreplay"), ["Replaying Ann, 2.984 seconds."]);

    server.skip(11);
    assert_has(server.command(bob, "time"), "cliff has 19 min");

    server.sv("newcup Spring_Cup 1 moat");
    assert_has(ask(&mut server, bob, "cups"), "Winter Cup 2 finished");
    assert_eq!(server.command(bob, "cupreplay 1 2"), ["Replaying Ann, 2.984 seconds."]);
    server.sv("stopcup");
    server.wait(500);
    assert_eq!(ask(&mut server, bob, "cup")[2], "1 Ann 16 2 1");

    server.command(bob, "messages cups off");
    server.sv("newcup Quiet_Cup 1 cliff");
    server.take_inbox(bob);
    server.take_inbox(ann);
    server.sv("startcup");
    await_line(&mut server, ann, "Quiet Cup, round 1", 1);
    await_line(&mut server, ann, "The round has begun.", 1);
    server.sv("stopcup");
    server.wait(500);
    let heard = server.inbox(bob);
    assert!(heard.line_with("Cup").is_none() && heard.centerprints.is_empty(), "{:?}", heard.lines());
}

#[test]
fn a_cup_ends_a_heat_on_its_first_map() {
    let mut server = talkative(&[]).start();
    let ann = server.join("Ann", Team::Hard);
    server.command(ann, "heat");
    server.sv("newcup Cup 1 lane");
    server.sv("startcup");
    await_line(&mut server, ann, "Heat 1 ends without a finish.", 1);
}
