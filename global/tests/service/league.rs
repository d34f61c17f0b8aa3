//! The league's queries and pages, on each database.

use jump_global::league;
use jump_league::cups::{CupResults, SaveCup};
use jump_league::daily::{DayBoard, SeasonTable};
use jump_league::medals::{MapBrief, MapCard, Mastery, Suggestion};
use jump_league::rivalry::Loss;
use jump_runs::api::{Done, Login, Page, Submission};
use jump_runs::league::cups::CupState;
use jump_runs::league::{Cup, Day, Medal};
use jump_runs::{Run, Timestamp};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::fixture::*;
use crate::forms::{Visit, between};

fn get<T: DeserializeOwned>(world: &World, path: &str) -> T {
    world.north.get(&format!("/league/{path}")).unwrap()
}

fn mastery(world: &World) -> Vec<String> {
    let rows = get::<Mastery>(world, "mastery?per_page=2").page.rows;
    rows.iter().map(|row| format!("{} {} {:?}", row.player, row.points, row.medals)).collect()
}

#[test]
fn medals_mastery_and_opinions_follow_the_board_and_the_moderators() {
    on_each_database(|world| {
        // More players than go in one statement.
        let submissions: Vec<jump_runs::api::Submission> =
            (0..60).map(|place| run(&format!("P{place}"), "lane", 10_000 + 100 * place).into()).collect();
        world.north.post::<Value>("/runs", &jump_runs::api::Submissions { submissions }).unwrap();
        world.submit(run("P1", "moat", 5000));
        world.moderate(json!({ "action": "tier", "map": "lane", "tier": 3 }));
        world.moderate(json!({ "action": "tier", "map": "moat", "tier": 1 }));
        assert_eq!(mastery(world), ["P1 108 [1, 0, 0, 1]", "P0 100 [0, 0, 0, 1]"]);

        let record = world.submit(run("P59", "lane", 5000)).id;
        assert_eq!(mastery(world), ["P59 100 [0, 0, 0, 1]", "P1 50 [1, 0, 0, 1]"]);
        assert_eq!(get::<MapCard>(world, "map?map=lane&player=P2").own.medal, Some(Medal::Platinum), "it is kept");
        let news: Page<Loss> = world.south.post("/league/visits", &json!({ "player": "P0" })).unwrap();
        assert_eq!((news.rows[0].run, news.rows[0].place, news.rows[0].margin().ms()), (record, 1, 5000));
        assert_eq!(world.north.post::<Page<Loss>>("/league/visits", &json!({ "player": "p0" })).unwrap().total, 0);
        assert_eq!(get::<Page<Loss>>(world, "losses?player=P0&open=true").total, 1);

        let opinion = |opinion: Value| world.north.post::<Value>("/league/opinions", &opinion);
        opinion(json!({ "map": "lane", "player": "P0", "stars": 5, "tags": ["ice"] })).unwrap();
        opinion(json!({ "map": "lane", "player": "P1", "stars": 4 })).unwrap();
        assert_eq!(
            refusal(opinion(json!({ "map": "lane", "player": "P1", "stars": 6 }))).1,
            "a rating is 1 to 5 stars"
        );
        for query in ["tag=ice", "tier=3", "order=rating&per_page=1", "order=players&per_page=1"] {
            let found: Page<MapBrief> = get(world, &format!("maps?{query}"));
            assert_eq!(
                found.rows.iter().map(|map| (map.map.as_str(), map.stars)).collect::<Vec<_>>(),
                [("lane", Some(4.5))]
            );
        }
        assert_eq!(get::<Vec<MapBrief>>(world, "all-maps").len(), 2);
        let next: Vec<Suggestion> = get(world, "suggestions?player=P3");
        assert_eq!(
            next.iter().map(Suggestion::reason).collect::<Vec<_>>(),
            ["tier 1, new to you", "Platinum is 0.200 away"]
        );

        world.moderate(json!({ "action": "medals", "map": "moat", "times": [9000, 8000, 7000, 4000] }));
        world.moderate(json!({ "action": "retire", "map": "lane" }));
        assert_eq!(mastery(world), ["P1 10 [0, 0, 1, 0]"]);
        for (path, part) in [
            ("/start", "The circle jump"),
            ("/api/v1/league/lessons", "The ladder"),
            ("/player?name=P3&next", "tier 1, new to you"),
            ("/mastery", "P1"),
            ("/maps?tier=1", "moat"),
            ("/maps/lane", "4.5 from 2 players"),
            ("/rivals?player=P0", "took the record"),
        ] {
            assert!(world.fetch(path).1.contains(part), "{path}");
        }
    });
}

#[test]
fn a_run_counts_for_its_day_if_it_arrives_within_the_next() {
    on_each_database(|world| {
        let day: Day = "2024-02-29".parse().unwrap();
        let set_date = |date: Timestamp| world.service.database().write(|tx| league::set_date(tx, date)).unwrap();
        let at = |ms: i64, run: Run| Run { date: Timestamp::from_ms(day.start().ms() + ms), ..run };
        let board = || {
            let board: DayBoard = get(world, "day?day=2024-02-29&player=Ann");
            (board.page.rows.iter().map(|row| row.player.to_string()).collect::<Vec<_>>().join(" "), board.is_closed)
        };
        set_date(day.start());
        world.submit(at(-1, run("Early", "lane", 1000)));
        world.submit(at(0, run("Ann", "lane", 3000)));
        assert_eq!(board(), ("Ann".to_owned(), false));

        set_date(Timestamp::from_ms(day.closes().ms() - 600_000));
        world.submit(at(86_399_999, run("Bob", "lane", 2000)));
        world.submit(at(86_400_000, run("Next", "lane", 1000)));
        assert_eq!(board(), ("Bob Ann".to_owned(), false));
        set_date(day.closes());
        assert_eq!(board(), ("Bob Ann".to_owned(), true));
        world.submit(at(5, run("Late", "lane", 1000)));
        world.moderate(json!({ "action": "ban", "name": "Bob", "reason": "macros" }));
        assert_eq!(board(), ("Ann".to_owned(), true));

        let season: SeasonTable = get(world, "season?season=2024-02&player=Ann");
        assert_eq!((season.own.map(|own| (own.points, own.streak)), season.archive.len()), (Some((30, 1)), 2));
        for path in ["/daily?day=2024-02-29", "/season?season=2024-02"] {
            assert!(world.fetch(path).1.contains("name=Ann"), "{path}");
        }
    });
}

#[test]
fn a_cup_takes_only_its_own_servers_runs_of_its_own_minutes() {
    on_each_database(|world| {
        let minutes_ago = |minutes: i64| Timestamp::now().later_by(-60_000 * minutes);
        let [before, ann, elsewhere, after] =
            [("Early", 1000, 5), ("Ann", 3000, 3), ("Bob", 2000, 3), ("Late", 1000, 1)]
                .map(|(name, ms, minutes)| Run { date: minutes_ago(minutes), ..run(name, "lane", ms) });
        let mut cup = Cup::new("<b>Cup</b>", 15, vec![ann.map.clone()], before.date);
        cup.state = CupState::Running;
        cup.rounds[0].start_clock(minutes_ago(4));
        world.north.post::<Done>("/league/cups", &SaveCup { cup: cup.clone(), now: Timestamp::now() }).unwrap();
        cup.rounds[0].stop_clock(minutes_ago(2));
        [before, ann, after].into_iter().for_each(|run| drop(world.submit(run)));
        submit(&world.south, elsewhere);

        // By now the server's clock is an hour slow.
        let change = SaveCup { cup: cup.clone().later_by(-3_600_000), now: Timestamp::now().later_by(-3_600_000) };
        assert_eq!(refusal(world.south.post("/league/cups", &change)).1, "that cup is another server's");
        world.north.post::<Done>("/league/cups", &change).unwrap();
        let results: CupResults = get(world, &format!("cup?id={}", cup.id));
        assert_eq!(
            results.standings.iter().map(|row| format!("{} {}", row.player, row.points)).collect::<Vec<_>>(),
            ["Ann 25"]
        );
        assert!(world.fetch("/cups").1.contains("&#60;b&#62;Cup"));
    });
}

#[test]
fn a_board_that_was_there_before_tells_of_no_lost_places() {
    on_each_database(|world| {
        let submissions: Vec<jump_runs::api::Submission> =
            vec![run("Bob", "lane", 4000).into(), run("Ann", "lane", 3000).into()];
        world.north.post::<Value>("/runs", &jump_runs::api::Submissions { submissions }).unwrap();
        assert_eq!(get::<Page<Loss>>(world, "losses?player=Bob").total, 0);
        world.submit(run("Cy", "lane", 3500));
        assert_eq!(get::<Page<Loss>>(world, "losses?player=Bob").total, 1);
    });
}

#[test]
fn a_retired_map_is_not_tomorrows() {
    on_each_database(|world| {
        let noon = "2024-02-28".parse::<Day>().unwrap().start().later_by(43_200_000);
        world.service.database().write(|tx| league::set_date(tx, noon)).unwrap();
        ["lane", "moat"].into_iter().for_each(|map| drop(world.submit(run("Ann", map, 3000))));
        world.moderate(json!({ "action": "daily", "map": "moat", "day": "2024-02-29" }));
        world.moderate(json!({ "action": "retire", "map": "moat" }));
        get::<Value>(world, "day");
        world.service.database().write(|tx| league::set_date(tx, noon.later_by(86_400_000))).unwrap();
        assert_eq!(get::<Value>(world, "day")["map"], "lane");
    });
}

#[test]
fn whoever_has_finished_a_map_rates_it_on_its_page() {
    on_each_database(|world| {
        let (mut ann, mut bob) = (Visit::registered(world, "Ann"), Visit::registered(world, "Bob"));
        world.submit(run("Old", "lane", 4000));
        let login = world.north.post::<Login>("/logins", &credentials("Ann", PASSWORD)).unwrap();
        world.submit(Submission { login: Some(login.token.digest()), ..run("Ann", "lane", 5000).into() });
        assert!(get::<MapCard>(world, "map?map=lane").medals.is_some());
        let form = [("stars", "4"), ("ice", "on"), ("ramps", "on")];

        assert!(bob.get("/maps").contains("For you:") && bob.get("/maps").contains("(tier 1, new to you)"));
        assert!(!bob.get("/maps/lane").contains("Rate and tag"));
        assert!(bob.submit("/maps/lane/opinion", &form).1.contains("finish lane on Hard"));
        assert!(ann.get("/maps/lane").contains("action=\"/maps/lane/opinion\""));
        assert_eq!(ann.submit("/maps/lane/opinion", &form), (303, "/maps/lane#medals".to_owned()));
        let page = ann.get("/maps/lane");
        for part in ["4.0 from 1 player", "value=\"4\" checked", "name=\"ice\" checked", "name=\"ramps\" checked"] {
            assert!(page.contains(part), "{part}");
        }
        ann.submit("/maps/lane/opinion", &[("stars", "2")]);
        let card: MapCard = get(world, "map?map=lane&player=Ann");
        assert_eq!((card.brief.stars, card.own.tags.len()), (Some(2.0), 0));
    });
}

#[test]
fn a_moderator_sets_a_tier_medals_and_a_day_on_the_website() {
    on_each_database(|world| {
        let mut moderator = Visit::registered(world, "Mod");
        world.moderate(json!({ "action": "promote", "name": "Mod" }));
        world.submit(run("Ann", "lane", 4000));
        // Sends the form that has this field, with the hidden ones that its page gives it.
        let mut set = |field: &str, value: &str| {
            let page = moderator.get("/moderation/maps");
            let form = page.split("<form").find(|form| form.contains(&format!("<input name=\"{field}\""))).unwrap();
            let hidden = form.split("<input type=\"hidden\"").skip(1);
            let hidden = hidden.map(|input| (between(input, "name=\"", "\""), between(input, "value=\"", "\"")));
            let hidden = hidden.filter(|&(name, _)| name != "proof");
            moderator.submit("/moderation/maps", &hidden.chain([(field, value)]).collect::<Vec<_>>())
        };
        let card = || get::<MapCard>(world, "map?map=lane&player=Ann");
        let estimated = card().brief.tier;

        assert_eq!(set("tier", "4").0, 303);
        assert_eq!(json!(card().brief.tier), 4);
        assert!(set("tier", "6").1.contains("the tier"));
        set("tier", "");
        assert_eq!(card().brief.tier, estimated);
        set("times", "9 8.5 7 3");
        assert_eq!(card().own.medal, Some(Medal::Gold));
        assert_eq!(set("times", "9 8").0, 400);
        let day = Day::of(Timestamp::now()).plus(100);
        assert_eq!(set("day", &day.to_string()).0, 303);
        world.submit(run("Ann", "moat", 4000));
        world.service.database().write(|tx| league::set_date(tx, day.start())).unwrap();
        assert_eq!(get::<Value>(world, &format!("day?day={day}"))["map"], "lane");
    });
}
