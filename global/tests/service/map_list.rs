//! Which maps score, and which of their versions.

use jump_runs::api::*;
use jump_runs::{Digest, Fingerprint, Run, Unranked};
use serde_json::json;

use crate::fixture::*;

fn deliver(world: &World, run: Run, listed: bool, imported_on: Option<Fingerprint>) -> Receipt {
    let maps = vec![MapNote { map: run.map.clone(), listed, imported_on }];
    let batch = Deliveries { submissions: vec![Submission::from(run)], maps, now: None };
    world.north.post::<Receipts>("/runs", &batch).unwrap().receipts.remove(0)
}

fn names(world: &World, query: &str) -> Vec<String> {
    let page: Page<MapSummary> = world.public.get(&format!("/maps?{query}")).unwrap();
    page.rows.iter().map(|row| row.map.to_string()).collect()
}

fn on(version: Fingerprint, run: Run) -> Run {
    Run { fingerprint: Some(version), ..run }
}

#[test]
fn a_map_that_its_server_does_not_list_has_a_board_and_nothing_else() {
    on_each_database(|world| {
        deliver(world, run("Bob", "lane", 4000), true, None);
        deliver(world, run("Ann", "foo_test1", 3000), false, None);
        // A server of the first release says nothing.
        world.submit(run("Bob", "foo_test1", 3500));
        world.submit(Run { unranked: Some(Unranked::Cheats), ..run("Bob", "scratch", 3000) });

        assert_eq!(world.times("foo_test1"), "Ann 3.000, Bob 3.500");
        assert_eq!(world.points(), "Bob 25");
        assert_eq!(world.events().len(), 1);
        assert_eq!(world.public.get::<Page<BoardRow>>("/records").unwrap().total, 1);
        assert_eq!(names(world, "unfinished_by=Ann"), ["lane"]);
        assert_eq!((names(world, ""), names(world, "search=foo")), (vec!["lane".into()], vec!["foo_test1".into()]));
        let profile: Profile = world.public.get("/player?name=Bob").unwrap();
        assert_eq!((profile.map_count, profile.totals.standing.maps, profile.bests.rows.len()), (1, 1, 1));
        assert!(world.fetch("/maps/foo_test1").1.contains("This map is in test"));

        deliver(world, run("Cy", "foo_test1", 5000), true, None);
        assert_eq!(world.points(), "Bob 45, Ann 25, Cy 16");
    });
}

#[test]
fn a_moderators_choice_stands_and_can_be_undone_without_loss() {
    on_each_database(|world| {
        for (index, player) in (0..).zip('a'..='t') {
            world.submit(run(&player.to_string(), "lane", 3000 + index));
        }
        let ranking = || world.public.get::<Ranking>("/rankings/maps").unwrap();
        let before = ranking();
        assert_eq!(world.moderate(json!({ "action": "retire", "map": "LANE" })), "lane is now retired");
        deliver(world, run("t", "lane", 9000), true, None);
        assert_eq!((ranking().page.total, ranking().map_count, world.points()), (0, 0, String::new()));
        world.moderate(json!({ "action": "list", "map": "lane" }));
        assert_eq!(ranking(), before);

        world.moderate(json!({ "action": "close-list" }));
        deliver(world, run("a", "moat", 3000), true, None);
        deliver(world, run("b", "moat", 3100), true, None);
        assert_eq!(ranking(), before);
        world.moderate(json!({ "action": "open-list" }));
        deliver(world, run("c", "moat", 3200), true, None);
        assert!(world.points().starts_with("a 50, b 40, c 32"));
    });
}

#[test]
fn a_map_is_listed_as_its_last_draft() {
    on_each_database(|world| {
        deliver(world, on(fingerprint("draft"), run("Ann", "foo", 1000)), false, None);
        deliver(world, on(fingerprint("final"), run("Bob", "foo", 3000)), false, None);
        deliver(world, on(fingerprint("final"), run("Cy", "foo", 4000)), true, None);
        assert_eq!(world.points(), "Bob 25, Cy 20");
    });
}

#[test]
fn an_imported_board_waits_for_the_version_of_its_import() {
    on_each_database(|world| {
        let pinned = fingerprint("first");
        let (light, fast) = (Digest::of(b"gravity 100"), Digest::of(b"sv_maxvelocity 3000"));
        // A new finish goes ahead of the imported times.
        let receipt =
            deliver(world, on(Fingerprint { msets: light, ..pinned }, run("Ann", "lane", 1000)), true, Some(pinned));
        assert!(receipt.placing.unwrap().other_version.is_some());
        deliver(world, imported("Old", "lane", 3000), true, Some(pinned));
        // No file tells the cvars, so the community's first run does.
        deliver(world, on(Fingerprint { physics: fast, ..pinned }, run("Bob", "lane", 3500)), true, Some(pinned));
        assert_eq!((world.times("lane"), world.events().len()), ("Old 3.000, Bob 3.500".into(), 0));

        let odd = Fingerprint { physics: Digest::of(b"sv_airaccelerate 10"), ..pinned };
        deliver(world, on(odd, run("Ann", "moat", 1000)), true, Some(pinned));
        deliver(world, on(Fingerprint { physics: fast, ..pinned }, run("Bob", "moat", 3500)), true, Some(pinned));
        assert_eq!(world.times("moat"), "Bob 3.500");
    });
}
