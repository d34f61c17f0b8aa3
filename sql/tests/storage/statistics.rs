//! Points and the lists made from them.

use jump_runs::{Run, Timestamp};
use jump_sql::Page;
use jump_sql::boards::{NewBoard, UndoNewBoard};
use jump_sql::maintenance::Check;
use jump_sql::map_lists::{ListMaps, MapOrder};
use jump_sql::maps::{PlayMap, RecentMaps, SetMapList};
use jump_sql::players::Merge;
use jump_sql::removals::{RemoveTimes, RestoreTimes, Scope, WhichRemoval};
use jump_sql::replays::Which;
use jump_sql::stats::{GetProfile, GetRanking, ListPlacings, ListRecords, RankBy};
use jump_sql::{Database, Error};

use crate::port::{Port, map, name, run, version};

pub fn points(port: &Port) -> Vec<String> {
    let rows = port.ask(GetRanking { by: RankBy::Points, page: Page::ALL }).players.rows;
    rows.iter().map(|row| format!("{} {}", row.player, row.standing.points())).collect()
}

fn three_maps() -> Port {
    let port = Port::new();
    port.ask(SetMapList(["tower", "lane", "pit"].map(map).into()));
    for (player, on, ms) in [("Ann", "lane", 3000), ("Bob", "lane", 3100), ("Cy", "lane", 3200), ("Bob", "tower", 9000)]
    {
        port.save(run(player, on, ms));
    }
    port
}

#[test]
fn points_follow_each_run_and_the_map_list() {
    let port = three_maps();
    assert_eq!(points(&port), ["Bob 45", "Ann 25", "Cy 16"]);
    port.save(run("Cy", "lane", 2900));
    assert_eq!(points(&port), ["Bob 41", "Cy 25", "Ann 20"]);
    assert!(!port.save(run("Ann", "unlisted", 1000)).scores);
    port.ask(SetMapList(["lane", "unlisted"].map(map).into()));
    assert_eq!(points(&port), ["Ann 45", "Cy 25", "Bob 16"]);
    assert_eq!(port.board("tower"), ["Bob 9.000 x1"]);
}

#[test]
fn the_sixteenth_has_the_map_but_no_point() {
    let port = Port::new();
    for place in (1..=16).rev() {
        port.save(run(&format!("p{place}"), "lane", 3000 + place));
    }
    let last = port.ask(GetProfile(name("p16"))).unwrap();
    assert_eq!((last.standing.points(), last.standing.maps), (0, 1));
    assert_eq!((last.rank_by_points, last.rank_by_maps), (None, Some(16)));
    assert_eq!(points(&port).last().unwrap(), "p15 1");
    assert_eq!(port.ask(ListMaps::new(MapOrder::Name, Page::ALL)).rows[0].skill, 1);
}

#[test]
fn a_percent_score_needs_enough_maps() {
    let port = Port::new();
    let ranked = || port.ask(GetRanking { by: RankBy::Percent, page: Page::ALL }).players.rows;
    for index in 0..11 {
        assert_eq!(ranked(), []);
        port.save(run("Ann", &format!("map{index}"), 3000));
    }
    assert_eq!(ranked()[0].standing.percent(), Some(100.0));
    assert_eq!(port.ask(GetProfile(name("ann"))).unwrap().rank_by_percent, Some(1));
}

#[test]
fn map_lists_sort_and_filter() {
    let port = three_maps();
    port.ask(PlayMap { map: map("pit"), fingerprint: version("first") });
    let names = |request| port.ask::<ListMaps>(request).rows.iter().map(|row| row.map.to_string()).collect::<Vec<_>>();
    let by = |order| ListMaps::new(order, Page::ALL);
    assert_eq!(names(by(MapOrder::Name)), ["lane", "pit", "tower"]);
    assert_eq!(names(by(MapOrder::Newest)), ["pit", "lane", "tower"]);
    assert_eq!(names(by(MapOrder::MostPlayed))[0], "pit");
    assert_eq!(names(ListMaps { prefix: "T".into(), ..by(MapOrder::Name) }), ["tower"]);
    let left = |player| ListMaps { player: Some((name(player), false)), ..by(MapOrder::Name) };
    assert_eq!(names(left("Ann")), ["pit", "tower"]);
    assert_eq!(names(left("newcomer")).len(), 3);
    assert_eq!(names(ListMaps { rival: Some((name("Bob"), true)), ..left("Ann") }), ["tower"]);
    assert_eq!(port.ask(by(MapOrder::Name)).rows[0].record.unwrap().0, name("Ann"));
    assert_eq!(port.ask(RecentMaps(5)), [map("pit")]);
}

#[test]
fn placings_and_recent_records_are_listed() {
    let port = three_maps();
    port.save(Run { date: Timestamp::from_ms(5), ..run("Cy", "pit", 100) });
    let seconds = port.ask(ListPlacings { player: name("bob"), place: Some(2), page: Page::ALL }).rows;
    assert_eq!(seconds.iter().map(|row| &row.map).collect::<Vec<_>>(), [&map("lane")]);
    assert_eq!(port.ask(ListRecords { since: Timestamp::from_ms(6), page: Page::ALL }).total, 2);
}

#[test]
fn incremental_points_equal_a_recount_after_any_changes() {
    let dir = tempfile::tempdir().unwrap();
    let mut db = Database::create(dir.path()).unwrap();
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [player, other] = [(); 2].map(|()| format!("p{}", random.u8(..30)));
        let on = map(["lane", "lane", "pit"][random.usize(..3)]);
        let which = Which::Rank(random.u32(1..4));
        let remove = |scope| RemoveTimes { map: on.clone(), scope, by: "admin".into() };
        let outcome = match random.u8(..100) {
            0 => db.run(NewBoard { map: on, by: "admin".into() }).map(drop),
            1..=3 => db.run(UndoNewBoard { map: on, by: "boss".into() }).map(drop),
            4 => db.run(remove(Scope::Board)).map(drop),
            5..=7 => db.run(remove(Scope::Best(which))).map(drop),
            8..=9 => db.run(remove(Scope::Player(which))).map(drop),
            10..=16 => db.run(RestoreTimes { which: WhichRemoval::Latest(on), by: "boss".into() }).map(drop),
            17..=19 => db.run(Merge { from: name(&player), into: name(&other), by: "boss".into() }).map(drop),
            20..=24 => db.run(SetMapList(["lane", "pit"].map(map).into_iter().filter(|_| random.bool()).collect())),
            _ => {
                let run = run(&player, on.as_str(), random.u32(3000..3040));
                let imported = Run::imported(run.player, on, run.time, Timestamp::from_ms(random.i64(..1000)));
                let run = if random.u8(..4) == 0 { imported } else { run };
                db.run(jump_sql::finish::SaveRun::from(run)).map(drop)
            }
        };
        assert!(matches!(outcome, Ok(()) | Err(Error::Refused(_))), "step {seed}: {outcome:?}");
        if seed % 5 == 0 {
            assert_eq!(db.run(Check { replays: false }).unwrap().problems, [""; 0], "step {seed}");
        }
    }
}
