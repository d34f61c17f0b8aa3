use std::collections::BTreeMap;

use jump_runs::api::*;
use jump_runs::score::Scorecard;
use jump_runs::{Fingerprint, PlayerName, Run, Timestamp};
use serde_json::json;

use crate::fixture::*;

#[test]
fn a_board_holds_each_players_best_and_ties_go_to_the_earlier_date() {
    on_each_database(|world| {
        let late_arrival = run("Cy", "lane", 3000);
        for (player, ms) in [("Ann", 4000), ("Bob", 3000), ("ANN", 3500), ("Ann", 3900)] {
            world.submit(run(player, "Lane", ms));
        }
        submit(&world.south, late_arrival);
        assert_eq!(world.times("lane"), "Cy 3.000, Bob 3.000, Ann 3.500");
        assert_eq!(world.points(), "Cy 25, Bob 20, Ann 16");

        let board = world.board("LANE?per_page=2&page=1&player=ann");
        let own = board.own.unwrap();
        assert_eq!((board.page.pages, board.page.total, own.rank, own.completions), (2, 3, 3, 3));
        assert_eq!(board.page.rows[0].server, "south");
        assert_eq!(world.times("lane?per_page=2&page=2"), "Ann 3.500");
        assert_eq!(world.events().len(), 2, "a tie is no record");

        let history = world.public.get::<MapDetail>("/maps/lane").unwrap().history;
        assert_eq!(history.iter().map(|row| row.player.to_string()).collect::<Vec<_>>(), ["Cy"]);
    });
}

#[test]
fn other_versions_are_listed_apart_until_a_moderator_chooses_one() {
    on_each_database(|world| {
        let edited = fingerprint("edited");
        let unresolved = Fingerprint { bsp: None, ..edited };
        world.submit(Run { fingerprint: Some(unresolved), ..run("Dee", "lane", 500) });
        world.submit(imported("Old", "lane", 5000));
        world.submit(run("Ann", "lane", 4000));
        let receipt = world.submit(Run { fingerprint: Some(edited), ..run("Bob", "lane", 1000) });
        assert_eq!(receipt.placing.unwrap().other_version, Some(edited.id()));
        assert_eq!(world.times("lane"), "Ann 4.000, Old 5.000");
        assert_eq!(world.times(&format!("lane?version={}", edited.id().short())), "Bob 1.000");
        assert_eq!(world.points(), "Ann 25, Old 20");
        let on_lane = || Heartbeat { map: "lane".parse().ok(), ..Heartbeat::default() };
        assert_eq!(heartbeat(&world.south, on_lane()).canonical, Some(fingerprint("first")));

        world.moderate(json!({ "action": "canonical", "map": "lane", "version": edited.id().short() }));
        assert_eq!(world.times("lane"), "Bob 1.000, Old 5.000");
        assert_eq!(world.times(&format!("lane?version={}", fingerprint("first").id())), "Ann 4.000");
        assert_eq!(world.points(), "Bob 25, Old 20");
        let versions = world.public.get::<MapDetail>("/maps/lane").unwrap().versions;
        assert_eq!(
            versions.iter().map(|v| (v.canonical, v.players)).collect::<Vec<_>>(),
            [(false, 1), (false, 1), (true, 2)]
        );
    });
}

#[test]
fn imported_times_rank_with_new_ones_and_can_be_filtered_out() {
    on_each_database(|world| {
        world.submit(Submission { completions: Some(7), ..imported("Ann", "lane", 2950).into() });
        submit(&world.south, Submission { completions: Some(9), ..imported("ann", "lane", 2950).into() });
        for (player, ms) in [("Ann", 3100), ("Bob", 3000), ("Ann", 3050)] {
            world.submit(run(player, "lane", ms));
        }
        assert_eq!(world.times("lane"), "Ann 2.950, Bob 3.000");
        assert_eq!(world.times("lane?clock=command"), "Bob 3.000, Ann 3.050");
        let board = world.board("lane");
        assert_eq!((board.page.rows[0].completions, board.best_command_clock.unwrap().time.ms()), (11, 3000));
        assert_eq!(world.events(), []);
    });
}

#[test]
fn awkward_names_round_trip_as_text() {
    on_each_database(|world| {
        let names = ["<b>&#%'", "a\"; DROP--", "\u{c1}nn", "\u{e1}nn", "Ann", "..", "100%_!", "\u{1}\u{ff}\\"];
        for (name, ms) in names.iter().zip(1000..) {
            world.submit(run(name, "a#b&c%'!", ms));
        }
        let listed: Vec<String> = world.board("a#b&c%'!").page.rows.iter().map(|row| row.player.to_text()).collect();
        assert_eq!(listed, names);
        for name in names {
            let profile: Profile = world.public.get(&format!("/player?name={}", url_escaped(name))).unwrap();
            assert_eq!((profile.totals.player.to_text().as_str(), profile.bests.total), (name, 1));
        }
        world.submit(run("Ann", "plain", 1000));
        let maps = |query: &str| world.public.get::<Page<MapSummary>>(&format!("/maps?{query}")).unwrap().total;
        assert_eq!([maps(""), maps("search=%25"), maps("search=_"), maps("unfinished_by=..")], [2, 1, 0, 1]);
    });
}

#[test]
fn incremental_rankings_equal_a_count_from_scratch() {
    on_each_database(|world| {
        let mut random = fastrand::Rng::with_seed(5);
        let mut random_run = |n: i64| Run {
            date: Timestamp::from_ms(1_000_000 + n * 7919 % 401),
            ..run(&format!("p{}", random.u8(..22)), &format!("m{}", random.u8(..3)), 1000 + random.u32(..30))
        };
        let mut runs: Vec<Run> = (0..200).map(&mut random_run).collect();
        for batch in runs.chunks(20) {
            let submissions = batch.iter().cloned().map(Submission::from).collect();
            world.north.post::<Receipts>("/runs", &Submissions { submissions }).unwrap();
        }
        for (n, run) in runs.split_off(160).into_iter().enumerate() {
            world.moderate(json!({ "action": "remove", "run": run.id }));
            if n % 3 == 0 {
                world.moderate(json!({ "action": "restore", "run": run.id }));
                runs.push(run);
            }
        }
        world.moderate(json!({ "action": "ban", "name": "p3", "reason": "testing" }));
        world.moderate(json!({ "action": "merge", "from": "p4", "into": "p5" }));

        runs.sort_by_key(Run::rank_key);
        let mut expected = BTreeMap::<PlayerName, Scorecard>::new();
        for map in ["m0", "m1", "m2"] {
            let mut order = Vec::new();
            for run in runs.iter().filter(|run| run.map.as_str() == map && run.player.to_text() != "p3") {
                let player = run.player.to_text().replace("p4", "p5").parse().unwrap();
                if !order.contains(&player) {
                    order.push(player);
                    expected.entry(player).or_default().add(order.len() as u32);
                }
            }
            let board = world.board(&format!("{map}?per_page=100")).page.rows;
            assert_eq!(board.iter().map(|row| row.player).collect::<Vec<_>>(), order);
        }
        let ranking = |by| world.public.get::<Ranking>(&format!("/rankings/{by}?per_page=100")).unwrap().page.rows;
        assert_eq!(ranking("maps").iter().map(|row| (row.player, row.standing)).collect::<BTreeMap<_, _>>(), expected);
        assert!(ranking("points").is_sorted_by(|a, b| a.points >= b.points));
        for row in ranking("points") {
            assert_eq!(world.public.get::<Profile>(&format!("/player?name={}", row.player)).unwrap().totals, row);
        }
    });
}

#[test]
fn a_percent_score_needs_enough_placings() {
    on_each_database(|world| {
        let scores = || world.public.get::<Ranking>("/rankings/score").unwrap().page.rows;
        (0..10).for_each(|map| drop(world.submit(run("Ann", &format!("m{map}"), 1000))));
        assert_eq!(scores(), []);
        world.submit(run("Ann", "eleventh", 1000));
        assert_eq!(scores()[0].percent, Some(100.0));
    });
}
