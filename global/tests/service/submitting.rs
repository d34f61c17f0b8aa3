use jump_runs::api::*;
use jump_runs::replay::{FORMAT_VERSION, Replay, Setup};
use jump_runs::{Rules, Run, RunTime, Team, Timestamp, Unranked};
use serde_json::{Value, json};

use crate::fixture::*;

#[test]
fn a_run_sent_twice_is_one_row_and_one_announcement() {
    on_each_database(|world| {
        let ann = with_replay(&run("Ann", "lane", 3000));
        let receipt = world.submit(ann.clone());
        assert_eq!((receipt.status, receipt.placing.unwrap().rank), (RunStatus::Ranked, 1));
        assert_eq!(world.submit(ann), receipt);
        assert_eq!(world.board("lane").page.rows[0].completions, 1);
        assert_eq!(world.events().len(), 1);
    });
}

#[test]
fn a_bad_run_is_refused_with_its_reason_and_costs_only_itself() {
    on_each_database(|world| {
        let good = run("Ann", "lane", 3000);
        world.submit(good.clone());
        let bob = || run("Bob", "lane", 4000);
        let mut misnamed = json!(Submission::from(bob()));
        misnamed["run"]["map"] = json!("../lane");
        let mut stretched = replay(&bob());
        stretched.header.span.finish = Some(300);
        let bad = [
            (json!(Submission::from(Run { team: Team::Easy, ..bob() })), "only runs on Hard"),
            (json!(Submission::from(Run { time: RunTime::from_ms(1), ..bob() })), "not that of the clock"),
            (json!(Submission::from(Run { date: Timestamp::from_ms(i64::MAX), ..bob() })), "in the future"),
            (json!(Submission::from(Run { id: good.id, ..bob() })), "another run has this id"),
            (json!(Submission { replay: Some(Base64(vec![1, 2, 3])), ..bob().into() }), "replay is unreadable"),
            (json!(Submission { run: bob(), ..with_replay(&good) }), "replay is of another run: Ann"),
            (json!(Submission { replay: Some(Base64(stretched.encode())), ..stretched.header.run.into() }), "3.000 s"),
            (misnamed, "a map's name cannot hold"),
        ];
        let mut submissions: Vec<Value> = bad.iter().map(|(json, _)| json.clone()).collect();
        submissions.push(json!(Submission::from(run("Cy", "lane", 5000))));

        let Receipts { receipts } = world.north.post("/runs", &Submissions { submissions }).unwrap();
        for (receipt, (_, reason)) in receipts.iter().zip(&bad) {
            assert_eq!(receipt.status, RunStatus::Refused);
            assert!(receipt.reason.as_ref().unwrap().contains(reason), "{receipt:?}");
        }
        assert_eq!(world.times("lane"), "Ann 3.000, Cy 5.000");
    });
}

#[test]
fn unknown_fields_are_ignored() {
    on_each_database(|world| {
        let mut submission = json!({ "run": run("Ann", "lane", 3000), "mood": "fine" });
        submission["run"]["weather"] = json!({ "rain": true });
        let mut answer: Value = world.north.post("/runs", &json!({ "submissions": [submission], "v": 9 })).unwrap();
        answer["receipts"][0]["applause"] = json!(11);
        assert_eq!(serde_json::from_value::<Receipts>(answer).unwrap().receipts[0].status, RunStatus::Ranked);
        assert_eq!(serde_json::from_value::<Event>(json!({ "kind": "later", "x": 1 })).unwrap(), Event::Unknown);
    });
}

#[test]
fn a_run_under_later_rules_or_in_a_later_format_is_kept_with_its_replay() {
    on_each_database(|world| {
        // Later rules may count a run's commands in another way.
        let mut ann = replay(&run("Ann", "lane", 4000));
        ann.header.span.finish = Some(300);
        ann.header.setup = Some(Setup { rules_version: Rules::CURRENT.number() + 1, ..Setup::default() });
        let later_format = [b"Q2JR".as_slice(), &[FORMAT_VERSION.0 + 1, 0], b"sections"].concat();

        for (run, bytes) in [(ann.header.run.clone(), ann.encode()), (run("Bob", "lane", 5000), later_format)] {
            let receipt = world.submit(Submission { replay: Some(Base64(bytes.clone())), ..run.into() });
            assert_eq!(receipt.status, RunStatus::Ranked, "{receipt:?}");
            assert_eq!(world.north.download(&format!("/runs/{}/replay", receipt.id)).unwrap(), bytes);
        }
        assert_eq!(world.times("lane"), "Ann 4.000, Bob 5.000");
    });
}

#[test]
fn an_unranked_run_is_kept_off_the_board() {
    on_each_database(|world| {
        let fast = Run { unranked: Some(Unranked::FpsTooHigh), ..run("Ann", "lane", 1000) };
        assert_eq!(world.submit(fast.clone()).status, RunStatus::Unranked);
        assert_eq!(world.times("lane"), "");
        assert_eq!(world.public.get::<RunDetail>(&format!("/runs/{}", fast.id)).unwrap().run, fast);
    });
}

#[test]
fn only_the_sender_and_reviewers_get_a_replays_inputs() {
    on_each_database(|world| {
        let ann = run("Ann", "lane", 3000);
        world.submit(with_replay(&ann));
        let has_inputs = |client: &jump_client::Client| {
            let replay = Replay::decode(&client.download(&format!("/runs/{}/replay", ann.id)).unwrap()).unwrap();
            assert!(replay.path.len() > 50);
            replay.inputs.is_some()
        };
        assert_eq!(
            [&world.north, &world.moderator, &world.south, &world.public].map(has_inputs),
            [true, true, false, false]
        );
    });
}

#[test]
fn the_service_asks_for_the_replay_of_a_run_that_moves_up() {
    on_each_database(|world| {
        let (best, second) = (run("Ann", "lane", 3000), run("Ann", "lane", 3500));
        world.submit(with_replay(&best));
        world.submit(second.clone());
        let wanted = |server| heartbeat(server, Heartbeat::default()).wanted_replays;
        assert_eq!(wanted(&world.north), []);

        assert_eq!(refusal(world.south.post(&format!("/runs/{}/remove", best.id), &())).0, 403);
        world.north.post::<Done>(&format!("/runs/{}/remove", best.id), &()).unwrap();
        assert_eq!((wanted(&world.north), wanted(&world.south)), (vec![second.id], vec![]));

        let (path, upload) =
            (format!("/runs/{}/replay", second.id), ReplayUpload { replay: with_replay(&second).replay });
        assert_eq!(refusal(world.south.post(&path, &upload)).0, 403);
        world.north.post::<Done>(&path, &upload).unwrap();
        assert_eq!(wanted(&world.north), []);
        assert!(world.board("lane").page.rows[0].has_replay);
    });
}

#[test]
fn a_server_that_has_lost_a_replay_is_not_asked_again() {
    on_each_database(|world| {
        let id = world.submit(run("Ann", "lane", 3000)).id;
        assert_eq!(heartbeat(&world.north, Heartbeat::default()).wanted_replays, [id]);
        world.north.post::<Done>(&format!("/runs/{id}/replay"), &ReplayUpload { replay: None }).unwrap();
        assert_eq!(heartbeat(&world.north, Heartbeat::default()).wanted_replays, []);
    });
}

#[test]
fn a_running_total_sent_again_does_not_count_earlier_bests_twice() {
    on_each_database(|world| {
        for (ms, completions, expected) in [(4000, 4, 4), (3000, 3, 7), (3000, 7, 7), (3000, 9, 9)] {
            world.submit(Submission { completions: Some(completions), ..imported("Ann", "lane", ms).into() });
            assert_eq!(world.board("lane").page.rows[0].completions, expected);
        }
    });
}

#[test]
fn an_imported_replay_that_was_held_back_is_asked_for() {
    on_each_database(|world| {
        world.submit(imported("Bob", "lane", 4000));
        let ann = imported("Ann", "lane", 3000);
        world.submit(Submission { replay_on_request: true, ..ann.clone().into() });
        assert_eq!(heartbeat(&world.north, Heartbeat::default()).wanted_replays, [ann.id]);

        let demo = Replay::from_classic(ann.clone(), &replay(&ann).to_classic()).unwrap();
        let upload = ReplayUpload { replay: Some(Base64(demo.encode())) };
        world.north.post::<Done>(&format!("/runs/{}/replay", ann.id), &upload).unwrap();
        assert!(world.board("lane").page.rows[0].has_replay);
    });
}

#[test]
fn the_public_replay_of_a_low_frame_rate_still_hides_the_commands() {
    let mut slow = replay(&run("Ann", "lane", 3000));
    slow.path = slow.path.iter().map(|sample| jump_runs::replay::Sample { at: sample.at * 5, ..*sample }).collect();
    let path: Vec<_> = slow.without_inputs().path.iter().copied().collect();
    assert!(path.len() > 100 && path.windows(2).all(|pair| pair[1].at - pair[0].at >= 100));
    assert!(path.iter().all(|sample| sample.view[1] % 128 == 0));
}

#[test]
fn a_run_takes_its_extras_from_its_replay_and_too_many_are_refused() {
    const NOTE: jump_runs::Field<String> = jump_runs::Field::new("note");
    on_each_database(|world| {
        let ann = run("Ann", "lane", 3000);
        let mut recorded = replay(&ann);
        recorded.header.extras.set(NOTE, "windy".into());
        world.submit(Submission { replay: Some(Base64(recorded.encode())), ..ann.clone().into() });
        let detail: WithExtras<RunDetail> = world.public.get(&format!("/runs/{}", ann.id)).unwrap();
        assert_eq!(detail.extras, recorded.header.extras);

        let mut long = WithExtras::from(Submission::from(run("Bob", "lane", 3000)));
        long.extras.set(NOTE, "x".repeat(5000));
        let answer: Receipts = world.north.post("/runs", &Submissions { submissions: vec![long] }).unwrap();
        assert_eq!(answer.receipts[0].reason.as_deref(), Some("its extras are over 4096 bytes"));
    });
}

#[test]
fn a_board_key_finds_each_versions_board_by_number_or_by_hash() {
    use jump_runs::{BoardKey, Edition};
    on_each_database(|world| {
        world.submit(run("Ann", "lane", 3000));
        world.submit(jump_runs::Run { fingerprint: Some(fingerprint("second")), ..run("Bob", "lane", 4000) });
        let first = |edition| {
            let key = BoardKey { edition, ..BoardKey::scoring("Lane".parse().unwrap()) };
            world.public.get::<Board>(&key.api_path()).map(|board| board.page.rows[0].player.to_string())
        };
        let editions = [
            Edition::Scoring,
            Edition::Number(1),
            Edition::Number(2),
            Edition::Version(fingerprint("second").id().short()),
        ];
        assert_eq!(editions.map(|edition| first(edition).unwrap()), ["Ann", "Ann", "Bob", "Bob"]);
        assert_eq!(first(Edition::Number(3)).unwrap_err().to_string(), "lane has no board 3; its newest is 2");
    });
}
