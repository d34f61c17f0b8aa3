use super::*;

#[test]
fn a_newcomer_is_greeted_once_and_a_regular_can_have_silence() {
    let setup = talkative(&[]).course(Course::room("firststeps")).file("motd.txt", "Cup on Friday\r\nBe kind\r\n");
    let mut server = setup.start();
    let ann = server.join("Ann", Team::Easy);
    for team in ["hard", "easy", "hard"] {
        server.command(ann, &format!("team {team}"));
    }
    for line in [
        "Cup on Friday",
        "Be kind",
        "Easy is for practice",
        "Hard is ranked",
        "\"tutorial\" teaches",
        "Map of the day: lane.",
    ] {
        assert_eq!(count(&server, ann, line), 1, "{line}: {:#?}", server.inbox(ann).lines());
    }

    assert_eq!(server.command(ann, "messages off"), ["Messages: all off."]);
    server.disconnect(ann);
    let ann = server.join("Ann", Team::Easy);
    run(&mut server, ann, 0);
    let usual = ["Ann entered the game", "Ann finished in 2.984", "Ann has set the first time", "The record adds"];
    let mut unasked = server.inbox(ann).lines();
    unasked.retain(|line| !usual.iter().any(|start| line.starts_with(start)));
    assert_eq!(unasked, [""; 0]);
    assert_eq!(server.command(ann, "motd"), ["Cup on Friday", "Be kind"]);
}

#[test]
fn a_hint_comes_when_it_would_help_and_only_once() {
    let mut server = talkative(&[]).start();
    let retry = |server: &mut Server, player| {
        (0..5).for_each(|_| _ = server.command(player, "kill"));
        server.wait(1100);
        count(server, player, "Hint: \"rewind\"")
    };
    let (ann, bob) = (server.join("Ann", Team::Easy), server.join("Bob", Team::Easy));
    assert_eq!(count(&server, ann, "Hint:"), 0);
    assert_eq!(retry(&mut server, ann), 1);
    server.hold(bob, Input::FORWARD, 500);
    server.command(bob, "rewind");
    assert_eq!(retry(&mut server, bob), 0, "he knows it");

    server.disconnect(ann);
    let ann = server.join("Ann", Team::Easy);
    assert_eq!(retry(&mut server, ann), 0);
    run(&mut server, ann, 0);
    server.command(ann, "replay");
    server.until("the hint", |server| count(server, ann, "Hint: \"takeover\"") == 1);

    server.skip(120);
    (0..3).for_each(|_| drop(run(&mut server, ann, 400)));
    server.command(ann, "team hard");
    server.until("the hint", |server| count(server, ann, "Hint: \"gap") == 1);
}

#[test]
fn a_heat_is_hinted_at_once_three_play_on_hard() {
    let mut server = talkative(&[]).start();
    let ann = server.join("Ann", Team::Hard);
    server.join("Bob", Team::Hard);
    run(&mut server, ann, 0);
    server.command(ann, "team hard");
    server.wait(1100);
    assert_eq!(count(&server, ann, "Hint:"), 0);
    server.join("Cyril", Team::Hard);
    server.until("the hint", |server| count(server, ann, "Hint: \"heat\"") == 1);
}

#[test]
fn commands_come_in_groups_and_help_has_topics() {
    let mut server = talkative(&[]).start();
    let ann = server.connect("Ann");
    server.wait(300);
    assert_eq!(server.command(ann, "help"), ["New here? Try \"help start\" and \"commands\"."]);
    let overview = ask(&mut server, ann, "commands");
    assert!(overview.len() < 20 && !overview.iter().any(|line| line.starts_with("admin")), "{overview:#?}");
    assert_has(&overview, "practice Learning a map on Easy store recall rewind gap splits");

    let mut explained = Vec::new();
    for group in overview[1..].iter().take_while(|line| !line.starts_with("Topics")) {
        let lines = server.command(ann, &format!("commands {}", group.split(' ').next().unwrap()));
        explained.extend(lines[1..].iter().map(|line| line.split_whitespace().next().unwrap().to_owned()));
    }
    explained.sort();
    assert_eq!(explained.join(" "), ask(&mut server, ann, "commands all")[1..].join(" "));
    assert_has(server.command(ann, "help FPS"), "cl_maxfps 120");
}

#[test]
fn the_names_of_other_timers_work_at_the_console_and_in_chat() {
    let mut server = crate::public::with_times(talkative(&["moat"]), [("Old", "lane", 2500)]).start();
    let ann = server.connect("Ann");
    assert_eq!(server.command(ann, "pb"), ["Ann has no time on lane here."]);
    server.command(ann, "restart");
    assert_eq!(server.command(ann, "team"), ["You are on Hard."]);
    run(&mut server, ann, 0);
    assert_eq!(server.command(ann, "say !wr"), ["Record on lane: 2.500 by Old, 2020-01-02."]);
    assert_eq!(server.command(ann, "top"), server.command(ann, "maptimes"));
    assert_eq!(
        server.command(ann, "rank"),
        [
            "Ann on lane: 2.984 (+0.484), rank 2 of 2.",
            "By points here: rank 2, with 20.",
            "By mastery: rank 2 of 2, with 8."
        ]
    );
    server.command(ann, "spec");
    assert_eq!(server.command(ann, "team"), ["You are on Spectator."]);

    let bob = server.connect("Bob");
    assert_has(server.command(ann, "rtv"), "Ann calls a vote: change to moat.");
    assert_has(server.command(bob, "rtv"), "The next map is moat.");
}

#[test]
fn the_menu_reaches_settings_replays_and_votes() {
    let mut server = talkative(&["moat"]).start();
    let ann = server.connect("Ann");
    run(&mut server, ann, 0);
    let choose = |server: &mut Server, label: &str| {
        for _ in 0..20 {
            let chosen = server.inbox(ann).layout().split('"').find(|text| text.starts_with('\r')).unwrap();
            if jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(chosen)).contains(label) {
                return server.command(ann, "invuse");
            }
            server.command(ann, "invnext");
        }
        panic!("no {label} in {}", screen(server, ann));
    };
    server.command(ann, "menu");
    choose(&mut server, "Settings");
    for label in
        ["Classic HUD", "Clean HUD", "Other players", "ghost", "Jump lengths", "finishes", "Chat", "Recall", "Hints"]
    {
        let shown_on = |server: &Server| screen(server, ann).matches(" on\"").count();
        let before = shown_on(&server);
        choose(&mut server, label);
        assert_eq!(shown_on(&server).abs_diff(before), 1, "{label}: {}", screen(&server, ann));
    }
    choose(&mut server, "Back");
    choose(&mut server, "Replays");
    assert_eq!(choose(&mut server, "1 Ann"), ["Replaying Ann, 2.984 seconds."]);
    server.command(ann, "menu");
    choose(&mut server, "Votes");
    assert_has(choose(&mut server, "A random map"), "The next map is moat.");
}
