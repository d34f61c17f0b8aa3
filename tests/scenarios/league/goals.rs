use super::*;
use crate::public::with_times;

/// 2027-01-30, at noon.
const SATURDAY: i64 = 1_801_310_400_000;
const DAY: i64 = 86_400_000;

#[test]
fn a_finish_says_how_far_the_next_medal_is_and_a_medal_is_kept() {
    let old = [("A", "lane", 3400), ("B", "lane", 3410), ("C", "lane", 3420), ("D", "lane", 3430)];
    let mut server = with_times(talkative(&[]), old).start();
    let ann = server.join("Ann", Team::Hard);
    assert_has(hud(&server, ann), "Bronze: 5.950");
    assert_has(run(&mut server, ann, 1200), "Silver medal! Gold takes 3.740: 0.444 faster.");
    assert_has(hud(&server, ann), "Gold: +0.444");
    assert_has(run(&mut server, ann, 1600), "Gold takes 3.740: 0.844 faster.");
    assert_has(run(&mut server, ann, 720), "Gold medal! Platinum takes 3.468: 0.236 faster.");

    let bob = server.connect("Bob");
    assert_has(run(&mut server, bob, 0), "Platinum medal!");
    assert_eq!(
        ask(&mut server, ann, "mapinfo")[1..5],
        ["Platinum 3.043 +0.661", "Gold 3.400 won", "Silver 3.879 won", "Bronze 5.222 won"]
    );
    server.sv("remtime Ann");
    assert_has(ask(&mut server, ann, "mapinfo"), "Gold 3.400 +0.784");
    assert_eq!(server.sv("setmedals 9 8 7 4.2"), ["The medals of lane are now at 9.000, 8.000, 7.000 and 4.200."]);
    server.until("the news", |server| count(server, ann, "Platinum medal!") == 1);
    assert_eq!(ask(&mut server, ann, "mastery")[2], "1 Bob 10 1 1 0 0 0");
}

#[test]
fn tiers_ratings_and_tags_guide_votes_and_the_end_of_map_menu() {
    let mut server = with_times(talkative(&["moat", "cliff"]), [("Old", "moat", 9000), ("Old", "cliff", 9000)]).start();
    let ann = server.connect("Ann");
    assert_eq!(server.command(ann, "ratemap 5"), ["That did not work: finish lane on Hard before you rate or tag it."]);
    assert_has(run(&mut server, ann, 0), "Bronze medal! Silver is yours once 2 players have finished this map.");
    assert_eq!(server.command(ann, "ratemap 4"), ["lane is now rated 4.0 of 5."]);
    assert_eq!(server.command(ann, "tagmap Ice, ramp"), ["lane is now tagged ramps, ice."]);
    assert_has(server.command(ann, "tagmap slippery"), "\"slippery\" is not a tag.");
    assert_eq!(server.sv("settier 3 cliff"), ["cliff is now tier 3."]);
    server.frames(2);
    assert_eq!(ask(&mut server, ann, "suggest")[1..], ["moat tier 1, new to you", "cliff tier 3, new to you"]);
    assert_eq!(server.command(ann, "mapvote tier 2"), ["No map fits that."]);
    assert_has(server.command(ann, "mapvote tier 3"), "The next map is cliff.");

    server.until("the change", |server| server.map() == "cliff");
    server.gamemap("moat");
    server.settle();
    assert_has(server.command(ann, "nominate ice"), "Next maps: lane");
    server.sv("addtime -20");
    server.until("the menu", |server| screen(server, ann).contains("tier 1, 4.0/5, ramps"));
}

#[test]
fn a_player_hears_once_of_the_places_lost_while_away_and_can_take_revenge() {
    let mut server = talkative(&["moat"]).start();
    let ann = server.connect("Ann");
    run(&mut server, ann, 400);
    server.disconnect(ann);
    let bob = server.connect("Bob");
    run(&mut server, bob, 160);
    server.disconnect(bob);
    server.gamemap("moat");

    for expected in [1, 0] {
        let ann = server.connect("Ann");
        server.wait(300);
        assert_eq!(count(&server, ann, "Lost: Bob took the record on lane, and is 0.240 ahead."), expected);
        server.disconnect(ann);
    }
    let ann = server.connect("Ann");
    assert_has(server.command(ann, "mapvote revenge"), "The next map is lane.");
    server.until("the change", |server| server.map() == "lane");
    server.wait(1000);
    assert_eq!(server.command(ann, "mapvote revenge"), ["The place to win back is on this map."]);
    run(&mut server, ann, 0);
    assert!(ask(&mut server, ann, "rivals")[2].ends_with("lane 1 Bob 0.240 won back"));
    assert_eq!(server.command(ann, "mapvote revenge"), ["You have no place to win back."]);
}

#[test]
fn each_day_has_a_fresh_board_and_days_add_up_to_seasons() {
    let mut server = talkative(&["moat"]).cvar("jump_test_faults", 1).start();
    let (ann, bob) = (server.connect("Ann"), server.connect("Bob"));
    for (day, slower) in [(0, [0, 400]), (1, [800, 400]), (2, [1200, 1600])] {
        server.sv(&format!("test_fault date {}", SATURDAY + day * DAY));
        server.sv("setdaily lane");
        server.frames(2);
        run(&mut server, ann, slower[0]);
        run(&mut server, bob, slower[1]);
    }
    assert_has(server.inbox(bob).lines(), "Today: 2nd of 2, worth 25 points. That is 3 days in a row.");
    assert_eq!(ask(&mut server, ann, "daily yesterday")[2..4], ["1 Bob 3.384 30", "2 Ann 3.784 25"]);
    assert_eq!(ask(&mut server, ann, "season 2027-01")[2..4], ["1 Ann 55 2 1 2", "1 Bob 55 2 1 2"]);
    assert_eq!(
        ask(&mut server, ann, "season")[2..5],
        ["1 Ann 30 1 1 3", "2 Bob 25 1 0 3", "Earlier seasons: 2027-01."]
    );

    assert_has(server.sv("setdaily moat 2027-01-30"), "choose today, 2027-02-01, or a day within a year after it");
    server.sv("setdaily moat");
    server.frames(2);
    server.disconnect(bob);
    assert_has(server.command(ann, "mapvote daily"), "The next map is moat.");
}

#[test]
fn a_streak_that_missed_a_seasons_last_day_is_over_in_its_archive() {
    let mut server = talkative(&[]).cvar("jump_test_faults", 1).start();
    let ann = server.connect("Ann");
    server.sv(&format!("test_fault date {SATURDAY}"));
    server.sv("setdaily lane");
    run(&mut server, ann, 0);
    for (days_later, row) in [(1, "1 Ann 30 1 1 1"), (2, "1 Ann 30 1 1 0")] {
        server.sv(&format!("test_fault date {}", SATURDAY + days_later * DAY));
        assert_eq!(ask(&mut server, ann, "season 2027-01")[2], row);
    }
}

#[test]
fn a_map_that_is_chosen_for_today_does_not_come_again_tomorrow() {
    let mut server = talkative(&["moat"]).start();
    let ann = server.connect("Ann");
    for (today, tomorrow) in [("lane", "moat"), ("moat", "lane")] {
        server.sv(&format!("setdaily {today}"));
        assert_has(server.command(ann, "daily"), &format!("Tomorrow: {tomorrow}"));
    }
}

#[test]
fn a_map_that_only_fast_players_have_finished_gets_a_higher_tier() {
    let names = ["A", "B", "C", "D", "E", "F", "G", "H"];
    let on_moat = (0..).zip(names).map(|(place, name)| (name, "moat", 9000 + 2000 * place));
    let on_cliff = (0..3).zip(names).map(|(place, name)| (name, "cliff", 9000 + place));
    let mut server = with_times(talkative(&["moat", "cliff"]), on_moat.chain(on_cliff)).start();
    let ann = server.connect("Ann");
    server.skip(60);
    // The slowest on the cliff is ahead of five in eight.
    assert_eq!(ask(&mut server, ann, "suggest")[1..], ["moat tier 1, new to you", "cliff tier 3, new to you"]);
    assert_has(server.command(ann, "mapinfo"), "Next for you: moat (tier 1, new to you).");
    server.sv("addtime -18");
    server.until("the last minute's suggestion", |server| count(server, ann, "Next for you: moat") == 2);
}

#[test]
fn a_vote_can_go_to_a_suggested_map() {
    let mut server = with_times(talkative(&["moat", "cliff"]), [("Old", "moat", 9000), ("Old", "cliff", 9000)]).start();
    let ann = server.connect("Ann");
    server.sv("settier 3 moat");
    server.frames(2);
    assert_has(server.command(ann, "mapvote suggest"), "The next map is cliff.");
}
