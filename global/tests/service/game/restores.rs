//! Either side comes back from a backup.

use jump_global::db::Database;
use jump_runs::api::{Board, RunDetail, RunStatus};
use jump_runs::replay::Replay;
use jump_sql::finish::SaveRun;
use jump_testbed::Team;
use serde_json::json;

use super::community::{Community, equal, lines};
use super::*;
use crate::fixture::{PASSWORD, imported, run};
use crate::mock::answer;

fn board(all: &Community) -> Board {
    all.service.as_ref().unwrap().client().get("/maps/lane/board").unwrap()
}

#[test]
fn a_restored_service_gets_back_runs_with_their_replays_and_owners_and_its_own_decisions() {
    let (mut all, _folder) = Community::on_sqlite(1);
    let ann = all.ports[0].join("Ann", Team::Hard);
    assert_has(ask(&mut all.ports[0], ann, &format!("register \"{PASSWORD}\" \"{PASSWORD}\"")), "Logged in as Ann");
    all.finish(0, "Bob", 100);
    all.agree();
    let (backup, bobs) = (all.back_up_service(), board(&all).page.rows[0].run);

    all.ports[0].run_to_finish(ann);
    all.ports[0].wait(1200);
    all.ports[0].disconnect(ann);
    all.finish(0, "Cheat", 200);
    all.agree();
    all.moderate(json!({ "action": "remove", "run": bobs })).unwrap();
    all.moderate(json!({ "action": "ban", "name": "Cheat", "reason": "a bot" })).unwrap();
    all.moderate(json!({ "action": "retire", "map": "lane" })).unwrap();
    all.moderate(json!({ "action": "list", "map": "lane" })).unwrap();
    all.agree();
    assert_eq!(all.port_board(0, "lane"), lines("ann 2984"));

    all.serve(Some(backup));
    all.agree();
    assert_eq!((all.service_board("lane"), all.service_runs().len()), (lines("ann 2984"), 3));
    assert!(board(&all).page.rows[0].has_replay && all.requests().is_empty());
    // It is the moderator's removal still, so the port's admin has to ask.
    all.ports[0].sv("restoretime");
    all.await_requests(1);
    all.eventually("the answer", |all| {
        equal(all.ports[0].sv("requests").concat().contains("waits for a moderator"), true)
    });

    all.mend();
    all.eventually("a quiet spell", |all| equal(all.proxy.count("/sync ") >= 5, true));
    assert_eq!(all.proxy.count("/runs") + all.proxy.count("/sync/"), 0);
    assert!(all.proxy.requests().iter().all(|request| request.body.len() < 1000));
}

#[test]
fn a_restored_port_gets_back_its_runs_and_decisions_and_replays_no_old_removal() {
    let (mut all, _folder) = Community::on_sqlite(1);
    all.finish(0, "Ann", 100);
    all.agree();
    all.proxy.hang_up();
    all.ports[0].sv("remtime Ann");
    let backup = all.back_up_port(0);
    all.mend();
    all.agree();
    assert_eq!(all.service_board("lane"), []);
    all.ports[0].sv("restoretime");
    all.finish(0, "Bob", 0);
    all.finish(0, "Cy", 200);
    all.ports[0].sv("remtime Cy");
    all.ports[0].sv("changename Ann Anna");
    all.await_requests(1);
    all.eventually("the removal", |all| equal(all.service_board("lane").len(), 2));
    let before = (all.runs_of(0), all.port_board(0, "lane"), all.service_board("lane"));

    all.restore_port(0, &backup);
    all.eventually("its runs", |all| {
        equal(&(all.runs_of(0), all.port_board(0, "lane"), all.service_board("lane")), &before)
    });
    let viewer = all.ports[0].connect("Dee");
    assert_has(ask(&mut all.ports[0], viewer, "replay"), "Replaying Bob, 2.984");
    all.check_databases();
}

#[test]
fn a_new_service_is_filled_by_the_ports_and_asked_about_the_old_ones_decisions() {
    let (mut all, folder) = Community::on_sqlite(1);
    let (gone, kept) = (imported("Gone", "lane", 2000), imported("Kept", "lane", 2500));
    all.import(0, &[gone.clone(), kept, imported("Cheat", "lane", 1000)]);
    all.agree();
    all.moderate(json!({ "action": "remove", "run": gone.id })).unwrap();
    all.moderate(json!({ "action": "ban", "name": "Cheat", "reason": "a bot" })).unwrap();
    all.agree();

    let fresh = folder.path().join("fresh.sqlite3").to_str().unwrap().to_owned();
    let token = crate::program::output(&fresh, &["add-server", "renamed"]).unwrap();
    all.serve(Some(fresh));
    all.ports[0].sandbox().write(all.ports[0].sandbox().port_dir().join("global_token"), token).unwrap();
    all.ports[0].gamemap("lane");
    let request = all.await_requests(1).remove(0);
    assert_has(request.to_string(), "the ban on Cheat (a bot) (an earlier service on renamed");
    all.moderate(json!({ "action": "accept", "request": request.number })).unwrap();
    all.agree();
    assert_eq!(all.service_board("lane"), lines("kept 2500"));
    let detail: RunDetail = all.service.as_ref().unwrap().client().get(&format!("/runs/{}", gone.id)).unwrap();
    assert_eq!(detail.status, RunStatus::Removed);
}

#[test]
fn a_large_replay_that_meets_an_error_is_shown_in_the_status_and_sent_again() {
    let network = Network::start();
    let (setup, service, long) = (network.setup("east"), network.world.service.address(), run("Ann", "moon", 3000));
    let mut random = fastrand::Rng::with_seed(1);
    let demo: Vec<u8> = (0..7 * 70_000).flat_map(|_| f32::from(random.i16(-4000..4000)).to_le_bytes()).collect();
    let replay = Some(Replay::from_classic(long.clone(), &demo).unwrap());
    let save = SaveRun::from(jump_sql::finish::Finish { replay, ..long.into() });
    assert!(save.replay.as_ref().unwrap().len() > 512 << 10);
    jump_sql::Database::create(&setup.sandbox().port_dir()).unwrap().run(save).unwrap();
    setup.sandbox().hand_over().unwrap();
    network.proxy.behave(move |request| {
        Some(if request.head[0].contains("/replay") { answer("503 No", "") } else { request.pass_to(service) })
    });

    let mut server = setup.start();
    await_status(&mut server, "replays: 1 to be sent again: the service answered with HTTP status 503");
    network.mend();
    eventually(&mut server, "the replay", |server| {
        network.world.board("moon").page.rows[0].has_replay && !server.status().join("\n").contains("replays:")
    });
}

#[test]
fn a_wrong_clock_is_shown_in_the_status() {
    let network = Network::start();
    let service = network.world.service.address();
    network.proxy.behave(move |request| {
        let response = request.pass_to(service);
        let mut feed = crate::release::exchange::Exchange::of(request, &response).answer;
        let Some(now) = feed["now_ms"].as_i64().filter(|_| request.is_for("/sync ")) else { return Some(response) };
        feed["now_ms"] = json!(now - 2 * 3_600_000 - 20_000);
        Some(answer("200 OK", &feed.to_string()))
    });
    await_status(&mut network.server("east"), "clock: 120 min ahead of the service's");
}

#[test]
fn a_copy_on_the_other_kind_of_database_carries_on_where_the_service_left_off() {
    crate::fixture::at_each_location(|location| {
        let (mut all, _folder) = Community::on_sqlite(1);
        all.finish(0, "Ann", 100);
        all.agree();
        all.database.copy_to(&Database::open(location).unwrap()).unwrap();
        all.finish(0, "Bob", 0);
        all.ports[0].sv("remtime Ann");
        all.agree();

        all.serve(Some(location.to_owned()));
        all.agree();
        assert_eq!((all.service_board("lane"), all.requests()), (lines("bob 2984"), vec![]));
    });
}
