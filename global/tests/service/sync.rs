//! The feed, deeds and deliveries, as any game server may use them.

use jump_client::Client;
use jump_global::db::Database;
use jump_global::moderation::requests::Request;
use jump_runs::api::*;
use jump_runs::{Digest, Run, Timestamp};
use jump_testbed::release::Release;
use serde_json::{Value, json};

use crate::fixture::*;
use crate::release::exchange::token_of;

const DAY_MS: i64 = 86_400_000;

/// Delivers runs from a server whose clock is so far ahead.
fn deliver(server: &Client, ahead_ms: i64, submissions: Vec<Delivery>) -> Vec<RunStatus> {
    let deliveries = Deliveries { submissions, maps: Vec::new(), now: Some(Timestamp::now().later_by(ahead_ms)) };
    server.post::<Receipts>("/runs", &deliveries).unwrap().receipts.iter().map(|receipt| receipt.status).collect()
}

fn send(server: &Client, lost: Vec<Sealed>, deeds: Vec<Deed>) -> Vec<Digest> {
    server.post::<Taken>("/sync/deeds", &Deeds { now: Timestamp::now(), may_ask: true, lost, deeds }).unwrap().dropped
}

fn deed(batch: Digest, decision: Decision) -> Deed {
    Deed { id: Digest::random(), batch, date: Timestamp::now(), by: "boss".into(), decision }
}

fn rulings(server: &Client) -> Vec<Sealed> {
    let entries = server.post::<Feed>("/sync", &Trail::default()).unwrap().entries.into_iter();
    entries.filter_map(|entry| if let Fact::Ruling(sealed) = entry.fact { Some(sealed) } else { None }).collect()
}

fn requests(world: &World) -> Vec<Request> {
    world.moderator.get("/moderation/requests").unwrap()
}

#[test]
fn a_wrong_clock_neither_parks_a_run_nor_lets_it_past_a_claim() {
    on_each_database(|world| {
        world.register("Ann");
        let set_by_clock = |player, ahead_ms| {
            let run = run(player, "lane", 3000);
            with_replay(&Run { date: run.date.later_by(ahead_ms + 10), ..run })
        };
        for ahead_ms in [-400 * DAY_MS, -30_000, 400 * DAY_MS] {
            let submissions = ["Ann", "Bob"].map(|player| set_by_clock(player, ahead_ms).into()).to_vec();
            assert_eq!(deliver(&world.north, ahead_ms, submissions), [RunStatus::Held, RunStatus::Ranked]);
        }
        // A server of 0.1.0 does not tell its clock.
        let from_the_future = set_by_clock("Cy", 400 * DAY_MS);
        assert_eq!(world.submit(from_the_future.clone()).status, RunStatus::Ranked);
        assert!(world.board("lane").page.rows.iter().all(|row| (row.date.ms() - Timestamp::now().ms()).abs() < DAY_MS));
        let back: Deliveries = world.north.post("/sync/runs", &LostRuns { ids: vec![from_the_future.run.id] }).unwrap();
        assert_eq!(back.submissions[0].submission.base.run, from_the_future.run);
    });
}

#[test]
fn imported_ties_keep_their_sources_order_and_an_undone_import_leaves_what_others_have() {
    on_each_database(|world| {
        let (later, earlier) = (imported("Zero", "lane", 10_000), imported("One", "lane", 10_000));
        let later = Run { date: earlier.date.later_by(DAY_MS), ..later };
        let plain = |run: &Run| Delivery::from(Submission::from(run.clone()));
        deliver(&world.north, 0, vec![plain(&later), plain(&earlier)]);
        assert_eq!(world.points(), "One 25, Zero 20");

        deliver(&world.south, 0, vec![Delivery { tie_date: Some(later.date.later_by(1)), ..plain(&earlier) }]);
        deliver(&world.north, 0, vec![plain(&earlier)]);
        assert_eq!(world.points(), "Zero 25, One 20");
        assert_eq!(world.board("lane").page.rows[1].date, earlier.date);
        assert_eq!(world.public.get::<MapDetail>("/maps/lane").unwrap().history.pop().unwrap().run, later.id);

        let undone = |run| Delivery { undone: true, ..plain(run) };
        deliver(&world.north, 0, vec![undone(&later), undone(&earlier), undone(&imported("Never", "lane", 1))]);
        assert_eq!(world.points(), "One 25");
        deliver(&world.north, 0, vec![plain(&later)]);
        assert_eq!(world.points(), "Zero 25, One 20");
    });
}

#[test]
fn a_request_covers_what_the_moderator_saw_and_no_server_can_make_up_a_ruling() {
    on_each_database(|world| {
        let runs = ["Ann", "Bob", "Cy"].map(|player| run(player, "lane", 3000));
        runs.iter().for_each(|run| drop(world.submit(run.clone())));
        let batch = Digest::random();
        let [first, second] = [0, 1].map(|index| deed(batch, Decision::Removed { run: runs[index].id }));
        send(&world.south, vec![], vec![first.clone()]);
        let seen = requests(world).remove(0);
        send(&world.south, vec![], vec![first, second]);
        world.moderate(json!({ "action": "accept", "request": seen.number }));
        assert_eq!((world.times("lane"), requests(world).len()), ("Bob 3.000, Cy 3.000".into(), 1));
        let again = world.moderator.post("/moderation", &json!({ "action": "decline", "request": seen.number }));
        assert_eq!(refusal(again).0, 404);

        let mut altered = rulings(&world.south).pop().unwrap();
        let id = Digest::random();
        altered.ruling = Ruling { id, decision: Decision::Removed { run: runs[2].id }, ..altered.ruling };
        assert_eq!(send(&world.south, vec![altered], vec![]), [id]);
        assert_eq!((world.times("lane"), requests(world).len()), ("Bob 3.000, Cy 3.000".into(), 2));
        let others: Deliveries = world.south.post("/sync/runs", &LostRuns { ids: vec![runs[2].id] }).unwrap();
        assert_eq!(others.submissions, []);

        // A server of 0.1.0 parks its row with this.
        let bare =
            world.admit("old", jump_global::clients::Role::Server).post(&format!("/runs/{}/remove", runs[2].id), &());
        assert!(refusal(bare).1.ends_with("the request is in their queue") && requests(world).len() == 3);
        let too_many = Trail { places: vec![Place { position: 1, mark: 1 }; MAX_PLACES + 1] };
        assert_eq!(refusal(world.north.post("/sync", &too_many)), (400, "a trail has at most 64 places".into()));
    });
}

#[test]
fn a_released_database_passes_on_its_decisions_and_can_be_copied_to_either_kind_and_back() {
    let (release, folder) = (&Release::all()[0], tempfile::tempdir().unwrap());
    let file = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    crate::release::restore(release, &file("released"));
    let read = |location: &str| {
        let service = crate::release::start(location);
        let east = client(&service, Some(token_of("east")));
        east.post::<Login>("/logins", &credentials("Ann", PASSWORD)).unwrap();
        let pages = ["/maps/lane/board", "/rankings/points", "/overrides"].map(|path| east.get::<Value>(path).unwrap());
        let queue: Value = client(&service, Some(token_of("desk"))).get("/moderation").unwrap();
        (pages, queue, rulings(&east))
    };
    let original = read(&file("released"));
    assert!(original.2.iter().any(|sealed| matches!(sealed.ruling.decision, Decision::Removed { .. })));

    at_each_location(|location| {
        let back = file(&format!("back{}", location.len()));
        for (from, to) in [(&*file("released"), location), (location, &back)] {
            assert!(crate::program::output(from, &["copy", to]).unwrap().starts_with("Copied"));
            assert_eq!(read(to), original);
        }
        let refusal = crate::program::output(&back, &["copy", location]).unwrap_err();
        assert!(refusal.contains("name an empty one"), "{refusal}");
        let added = Database::open(location)
            .unwrap()
            .write(|tx| jump_global::clients::add(tx, "new", jump_global::clients::Role::Server));
        added.unwrap();
    });
}

#[test]
fn a_second_server_that_has_a_run_hears_whose_it_is() {
    on_each_database(|world| {
        world.register("Ann");
        let held = run("Ann", "lane", 3000);
        let heard = |server| {
            rulings(server)
                .into_iter()
                .map(|sealed| sealed.ruling.decision)
                .filter(|it| it.run().is_some())
                .collect::<Vec<_>>()
        };
        world.submit(held.clone());
        assert_eq!(heard(&world.south), []);
        (0..2).for_each(|_| drop(submit(&world.south, held.clone())));
        assert_eq!(heard(&world.south), [Decision::Held { run: held.id }]);
        let report = VerificationReport { verdict: jump_runs::Verdict::Verified, flags: Vec::new() };
        world.service.database().write(|tx| jump_global::verification::report(tx, held.id, &report)).unwrap();
        assert!(matches!(heard(&world.south)[..], [_, Decision::Judged { .. }]));
    });
}

#[test]
fn a_fast_clock_does_not_overrule_the_undoing_of_an_undelivered_removal() {
    on_each_database(|world| {
        let run = run("Ann", "lane", 3000);
        let run = Run { date: run.date.later_by(DAY_MS - 60_000), ..run };
        deliver(&world.north, DAY_MS, vec![Delivery { removed: true, ..Submission::from(run.clone()).into() }]);
        assert_eq!(world.times("lane"), "");
        send(&world.north, vec![], vec![deed(Digest::random(), Decision::Restored { run: run.id })]);
        assert_eq!(world.times("lane"), "Ann 3.000");
    });
}

#[test]
fn an_imported_name_answers_to_a_space_for_its_underscore() {
    on_each_database(|world| {
        [imported("Big_Al", "lane", 3000), run("Big Al", "lane", 2000)]
            .into_iter()
            .for_each(|run| drop(world.submit(run)));
        assert_eq!(world.times("lane"), "Big_Al 2.000");
        assert!(world.fetch("/search?q=big+al").1.contains("name=Big_Al"));
    });
}
