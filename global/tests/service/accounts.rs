use jump_client::{Client, Failure};
use jump_runs::api::*;
use jump_runs::{Run, Timestamp};
use serde_json::{Value, json};

use crate::fixture::*;
use crate::moderation::decisions;

fn log_in(server: &Client, player: &str, password: &str) -> Result<Login, Failure> {
    server.post("/logins", &credentials(player, password))
}

#[test]
fn a_run_under_a_claimed_name_is_held_until_its_own_connection_logs_in() {
    on_each_database(|world| {
        let before_the_claim = Run { date: Timestamp::from_ms(1000), ..run("Ann", "lane", 9000) };
        let login = world.register("Ann");
        assert_eq!(submit(&world.south, before_the_claim).status, RunStatus::Ranked);
        assert_eq!(
            world.submit(Submission { login: Some(login), ..run("Ann", "lane", 5000).into() }).status,
            RunStatus::Ranked
        );

        let with_norths_login = Submission { login: Some(login), ..run("Ann", "lane", 3000).into() };
        let stranger = submit(&world.south, run("Ann", "lane", 2000)).id;
        let own = submit(&world.south, with_norths_login);
        assert_eq!(own.status, RunStatus::Held);
        assert_eq!(refusal(world.south.post(&format!("/logins/{login}/resume"), &())).0, 403);
        assert_eq!(world.north.post::<Resumed>(&format!("/logins/{login}/resume"), &()).unwrap().credited, 0);
        assert_eq!(world.times("lane"), "Ann 5.000");

        let south = log_in(&world.south, "ann", PASSWORD).unwrap().token.digest();
        assert_eq!(world.times("lane"), "Ann 5.000");
        let credit =
            |server: &Client, login, runs| server.post::<Credit>(&format!("/logins/{login}/runs"), &OwnRuns { runs });
        assert_eq!(credit(&world.north, login, vec![stranger]).unwrap(), Credit { credited: vec![], held: 2 });
        let undelivered = run("Ann", "other", 1000);
        let both = vec![own.id, undelivered.id];
        assert_eq!(credit(&world.south, south, both.clone()).unwrap(), Credit { credited: both, held: 1 });
        assert_eq!(world.times("lane"), "Ann 3.000");
        assert_eq!(submit(&world.south, undelivered).status, RunStatus::Ranked);
    });
}

#[test]
fn a_claim_covers_new_look_alikes_but_not_existing_twins() {
    on_each_database(|world| {
        world.submit(run("An\u{ee}", "lane", 9000));
        world.register("Ann");
        for twin in ["ANN", " Ann ", "\u{c1}nn", "Ann\u{a0}", "Ann\u{1}"] {
            assert_eq!(refusal(world.south.post("/accounts", &credentials(twin, PASSWORD))).0, 409, "{twin:?}");
            assert_eq!(submit(&world.south, run(twin, "lane", 1000)).status, RunStatus::Held, "{twin:?}");
        }
        assert_eq!(submit(&world.south, run("An\u{ee}", "lane", 8000)).status, RunStatus::Ranked);
        assert_eq!(world.submit(imported("\u{c1}nn", "lane", 7500)).status, RunStatus::Ranked);
        let through_an_earlier_mod = Run { date: run("Ann", "lane", 1).date, ..imported("Ann", "lane", 900) };
        assert_eq!(submit(&world.south, through_an_earlier_mod).status, RunStatus::Held);
        assert_eq!(submit(&world.south, run("Anne", "lane", 7000)).status, RunStatus::Ranked);
    });
}

#[test]
fn wrong_passwords_lock_the_account_on_every_server() {
    on_each_database(|world| {
        world.register("Ann");
        for _ in 0..5 {
            assert_eq!(log_in(&world.north, "Ann", "not the one").unwrap_err().to_string(), "wrong password");
        }
        let locked = log_in(&world.south, "Ann", PASSWORD).unwrap_err();
        assert!(matches!(locked, Failure::Refused { status: 429, retry_after: Some(_), .. }), "{locked:?}");
    });
}

#[test]
fn only_hashes_are_stored() {
    on_each_database(|world| {
        assert_eq!(
            refusal(world.north.post("/accounts", &credentials("Ann", "short"))).1,
            "a password has 8 to 128 characters"
        );
        let login = world.register("Ann");
        let stored = |sql| world.service.database().read(|tx| tx.value::<String>(sql, &[])).unwrap();
        assert!(stored("SELECT password_hash FROM accounts").starts_with("$argon2id$"));
        assert_eq!(stored("SELECT token_hash FROM logins"), login.to_string());
    });
}

#[test]
fn changing_the_password_ends_the_other_logins() {
    on_each_database(|world| {
        let north = world.register("Ann");
        let south = log_in(&world.south, "Ann", PASSWORD).unwrap().token.digest();
        let path = format!("/logins/{north}/password");
        assert_eq!(refusal(world.north.post(&path, &json!({ "old": "not the one", "new": "battery staple" }))).0, 403);
        world.north.post::<Done>(&path, &json!({ "old": PASSWORD, "new": "battery staple" })).unwrap();

        let name = "Ann".parse().unwrap();
        let beat = |login| Heartbeat { players: vec![Visitor { name, login: Some(login) }], ..Heartbeat::default() };
        let (there, here) = (heartbeat(&world.south, beat(south)), heartbeat(&world.north, beat(north)));
        assert_eq!((there.revoked, there.must_log_in), (vec![south], vec![name]));
        assert_eq!((here.revoked, here.must_log_in), (vec![], vec![]));
        assert!(log_in(&world.south, "Ann", "battery staple").is_ok());
    });
}

#[test]
fn a_claim_on_imported_times_waits_for_approval_which_can_be_given_in_bulk() {
    on_each_database(|world| {
        for name in ["Ann", "Bob"] {
            world.submit(imported(name, "lane", 3000));
            assert!(world.north.post::<Registration>("/accounts", &credentials(name, PASSWORD)).unwrap().pending);
        }
        assert!(log_in(&world.north, "Ann", PASSWORD).unwrap_err().to_string().contains("must approve"));
        assert_eq!(world.submit(run("Ann", "lane", 2000)).status, RunStatus::Held);
        assert_eq!(world.queue().claims.len(), 2);

        assert_eq!(world.moderate(json!({ "action": "approve", "all": true })), "Approved \"Ann\", \"Bob\"");
        assert_eq!(world.submit(run("Bob", "lane", 1000)).status, RunStatus::Held);
        assert!(log_in(&world.north, "Bob", PASSWORD).is_ok());
        assert_eq!(world.times("lane"), "Ann 3.000, Bob 3.000");
    });
}

#[test]
fn settings_follow_the_account_until_it_is_deleted() {
    on_each_database(|world| {
        let login = world.register("Ann");
        let change = |change: Value| world.north.post::<Value>(&format!("/logins/{login}/account"), &change);
        change(json!({ "settings": { "hud": "lean" } })).unwrap();
        change(json!({ "settings": { "jumpers": "0" }, "hidden": true })).unwrap();
        assert_eq!(refusal(change(json!({ "settings": { "big": "x".repeat(9000) } }))).0, 413);
        let account = log_in(&world.south, "Ann", PASSWORD).unwrap().account;
        assert_eq!((account.hidden, json!(account.settings)), (true, json!({ "hud": "lean", "jumpers": "0" })));

        world.north.post::<Done>(&format!("/logins/{login}/delete-account"), &json!({ "password": PASSWORD })).unwrap();
        assert_eq!(refusal(change(json!({}))).0, 403);
        assert_eq!(world.submit(run("Ann", "lane", 1000)).status, RunStatus::Ranked);
    });
}

#[test]
fn old_times_that_arrive_after_a_claim_make_it_wait_for_approval_once() {
    on_each_database(|world| {
        let resume = |login| world.north.post::<Value>(&format!("/logins/{login}/resume"), &());
        let login = world.register("Ann");
        world.submit(imported("Ann", "lane", 3000));
        assert_eq!((refusal(resume(login)).0, world.queue().claims.len()), (403, 1));

        world.moderate(json!({ "action": "approve", "names": ["Ann"] }));
        let login = log_in(&world.north, "Ann", PASSWORD).unwrap().token.digest();
        world.submit(imported("Ann", "other", 3000));
        assert!(resume(login).is_ok());
    });
}

#[test]
fn a_look_alike_is_no_way_around_approval() {
    on_each_database(|world| {
        world.submit(imported("Ann", "lane", 3000));
        let register = |name| world.north.post::<Value>("/accounts", &credentials(name, PASSWORD));
        assert_eq!(register("Ann\u{a0}").unwrap()["pending"], true);
        assert_eq!(refusal(register("\u{c1}nn")).0, 409);
        assert_eq!(register("Ann").unwrap()["pending"], true);
    });
}

#[test]
fn a_rejected_claim_lets_the_runs_count_that_it_held() {
    on_each_database(|world| {
        world.submit(imported("Ann", "lane", 3000));
        world.north.post::<Registration>("/accounts", &credentials("Ann", PASSWORD)).unwrap();
        let held = world.submit(run("Ann ", "lane", 2000));
        assert_eq!(held.status, RunStatus::Held);
        world.moderate(json!({ "action": "reject", "name": "Ann" }));
        assert_eq!(world.times("lane"), "Ann 2.000");
        assert_eq!(decisions(world), [Decision::Held { run: held.id }, Decision::Credited { run: held.id }]);

        let as_guest = |name| {
            let mut extras = jump_runs::Extras::default();
            extras.set(jump_runs::GUEST, true);
            let submissions = vec![WithExtras { base: Submission::from(run(name, "lane", 1000)), extras }];
            world.north.post::<Receipts>("/runs", &Submissions { submissions }).unwrap().receipts[0].status
        };
        assert_eq!(as_guest("Ann"), RunStatus::Ranked, "its server had yet to hear of the rejection");
        assert_eq!(as_guest("Bob"), RunStatus::Held, "a restore has lost that claim");
    });
}

#[test]
fn stray_spaces_lock_nobody_out() {
    on_each_database(|world| {
        let register = |name| world.north.post::<Registration>("/accounts", &credentials(name, PASSWORD));
        assert_eq!(register("Zed ").unwrap().login.unwrap().account.name.to_text(), "Zed");
        world.submit(run("Yan ", "lane", 3000));
        register("Yan ").unwrap();
        for (typed, account) in [("Zed", "Zed"), ("Zed ", "Zed"), ("yan", "Yan ")] {
            assert_eq!(log_in(&world.south, typed, PASSWORD).unwrap().account.name.to_text(), account);
        }
        assert!(register("Al(guest)").unwrap_err().to_string().contains("cannot be registered"));
    });
}

#[test]
fn a_login_vouches_for_what_was_run_before_it_ended_and_nothing_after() {
    on_each_database(|world| {
        let login = world.register("Ann");
        let before = Run { date: Timestamp::now(), ..run("Ann", "lane", 3000) };
        while Timestamp::now() <= before.date {}
        world.north.post::<Done>(&format!("/logins/{login}/end"), &()).unwrap();
        let status = |run: Run| world.submit(Submission { login: Some(login), ..run.into() }).status;
        assert_eq!([before, run("Ann", "lane", 2000)].map(status), [RunStatus::Ranked, RunStatus::Held]);
    });
}

#[test]
fn servers_get_the_claims_with_their_merged_names_and_free_twins() {
    on_each_database(|world| {
        for name in ["An\u{ee}", "Annie", "Bob"] {
            world.submit(run(name, "lane", 3000));
        }
        world.register("Ann");
        world.moderate(json!({ "action": "merge", "from": "Annie", "into": "Ann" }));
        let list = |revision| world.south.post::<ClaimList>("/claims", &KnownClaims { revision }).unwrap();
        let first = list(None);
        let owners = [("Annie", Some("Ann")), ("Ann", Some("Ann")), ("An\u{ee}", None)];
        assert_eq!(json!(first.names), json!(owners.map(|(name, owner)| json!({ "name": name, "owner": owner }))));
        assert_eq!(list(Some(first.revision)).names, None);
        world.register("Bob");
        assert_eq!(list(Some(first.revision)).names.unwrap().len(), 4);
    });
}
