//! Decisions on either side, and what admins are told of them.

use jump_runs::api::VerificationReport;
use jump_runs::{Run, Verdict};
use jump_testbed::release::Release;
use serde_json::{Value, json};

use super::community::{Community, equal, lines};
use super::*;
use crate::fixture::imported;
use crate::mock::{Request, answer};

fn old_times() -> Vec<Run> {
    [("Old", "lane", 2000), ("Older", "lane", 2500), ("Old", "moon", 9000)]
        .map(|(player, map, ms)| imported(player, map, ms))
        .to_vec()
}

fn await_console(all: &mut Community, port: usize, line: &str) {
    all.eventually(line, |all| {
        let console = all.ports[port].console_lines();
        if console.iter().any(|printed| printed.contains(line)) { Ok(()) } else { Err(console.join("\n")) }
    });
}

fn answer_request(all: &mut Community, action: &str, what: &str) {
    let request = all.await_requests(1).remove(0);
    assert_eq!(request.what, what);
    all.moderate(json!({ "action": action, "request": request.number })).unwrap();
    all.agree();
}

#[test]
fn every_kind_of_ruling_reaches_each_port_that_has_not_opted_out() {
    let (mut all, _folder) = Community::on_sqlite(2);
    all.import(0, &old_times());
    all.import(1, &old_times());
    all.finish(0, "Ann", 0);
    all.agree();
    let old = old_times()[0].id;
    for (action, expected) in [
        (json!({ "action": "remove", "run": old }), "older 2500, ann 2984"),
        (json!({ "action": "restore", "run": old }), "old 2000, older 2500, ann 2984"),
        (json!({ "action": "merge", "from": "Old", "into": "Ann" }), "ann 2000, older 2500"),
        (json!({ "action": "unmerge", "name": "Old" }), "old 2000, older 2500, ann 2984"),
        (json!({ "action": "rename", "from": "Ann", "to": "Anna" }), "old 2000, older 2500, anna 2984"),
        (json!({ "action": "new-board", "map": "lane" }), ""),
        (json!({ "action": "old-board", "map": "lane" }), "old 2000, older 2500, anna 2984"),
        (json!({ "action": "ban", "name": "Old", "reason": "a bot" }), "older 2500, anna 2984"),
    ] {
        all.moderate(action).unwrap();
        all.agree();
        assert_eq!(all.port_board(0, "lane"), lines(expected));
    }
    all.eventually("the ban", |all| equal(all.ports[1].sv("banlist").join("\n").contains("global"), true));
    assert_has(all.ports[1].try_connect("\\name\\old ", "10.0.0.1:1").unwrap_err(), "banned for good (a bot)");
    all.finish(1, "Ann", 100);
    assert_eq!(all.port_board(1, "lane")[1].0, "anna");

    let sql = "SELECT uid FROM runs WHERE clock <> 'imported'";
    let anns = all.rows::<_, Vec<_>>(0, sql, |row| row.get(0).map(jump_runs::RunId::from_bytes))[0];
    let report = VerificationReport { verdict: Verdict::Verified, flags: Vec::new() };
    all.database.write(|tx| jump_global::verification::report(tx, anns, &report)).unwrap();
    let sql = "SELECT verdict FROM runs WHERE verdict NOTNULL";
    all.eventually("the verdict", |all| equal(all.rows::<String, Vec<_>>(0, sql, |row| row.get(0)).len(), 1));

    all.ports[1].set_cvar("jump_global_follow", 0);
    all.ports[1].gamemap("lane");
    all.moderate(json!({ "action": "remove", "run": old_times()[1].id })).unwrap();
    all.ports[1].sv("remalltimes moon");
    await_status(&mut all.ports[1], "sync: in step (decisions are not followed)");
    all.ports[1].sv("remalltimes moon");
    await_console(&mut all, 1, "Global: the removal of 9.000 by Old on moon: holds on this server alone.");
    all.eventually("the removal", |all| equal(all.port_board(0, "lane"), lines("anna 2984")));
    assert_eq!((&all.port_board(1, "lane")[..2], all.requests()), (&lines("old 2000, older 2500")[..], vec![]));
    all.ports[1].set_cvar("jump_global_follow", 1);
    all.ports[1].gamemap("lane");
    all.agree();
}

#[test]
fn a_ports_decisions_are_put_to_a_moderator_and_its_admin_is_told_what_came_of_them() {
    let (mut all, _folder) = Community::on_sqlite(2);
    all.import(0, &old_times());
    all.agree();
    all.import(1, &old_times());
    all.finish(1, "Old", 0);
    all.agree();
    all.ports[1].sv("addadmin boss hunter2 5");
    let boss = all.ports[1].connect("Boss");
    all.ports[1].command(boss, "admin boss hunter2");

    all.ports[1].command(boss, "remtime Old");
    await_line(&mut all.ports[1], boss, "Global: the removal of 2.000 by Old on lane: waits for a moderator.");
    assert_eq!((all.port_board(1, "lane")[0].1, all.service_board("lane")[0].1), (2500, 2000));
    all.ports[1].disconnect(boss);
    answer_request(&mut all, "decline", "the removal of 2.000 by Old on lane");
    let boss = all.ports[1].connect("Boss");
    all.ports[1].command(boss, "admin boss hunter2");
    await_line(&mut all.ports[1], boss, "on lane: declined by a moderator, and undone here.");
    assert_eq!(all.port_board(1, "lane"), lines("old 2000, older 2500"));

    assert_has(ask(&mut all.ports[1], boss, "remplayer old a bot"), "Removed 2.000 by Old and 2 more on all maps;");
    await_line(&mut all.ports[1], boss, "Global: the removal of 2.984 by Old on lane: done.");
    let asked: Vec<_> = all.await_requests(2).into_iter().map(|request| request.what).collect();
    assert_eq!(asked, ["the removal of 2.000 by Old on lane, and 1 more", "the ban on Old (a bot)"]);
    assert_eq!((all.port_board(1, "lane"), all.port_board(1, "moon")), (lines("older 2500"), vec![]));
    assert_has(ask(&mut all.ports[1], boss, "restoretime"), "Restored 2.000 by Old and 2 more on all maps.");
    all.await_requests(0);
    all.agree();

    all.ports[1].sv("mergeplayers Older Old");
    answer_request(&mut all, "decline", "the merge of Older into Old");
    all.ports[1].sv("changename Older Elder");
    answer_request(&mut all, "accept", "the renaming of Older to Elder");
    await_console(&mut all, 1, "Global: the renaming of Older to Elder: accepted by a moderator.");
    assert_eq!(all.port_board(0, "lane"), lines("old 2000, elder 2500"));
    all.ports[1].sv("newboard moon");
    answer_request(&mut all, "accept", "a new board on moon");
    assert_eq!(all.port_board(0, "moon"), []);
    all.ports[1].sv("addban name Elder forever rude");
    answer_request(&mut all, "accept", "the ban on Elder (rude)");
    assert_eq!(all.port_board(0, "lane"), lines("old 2000"));
    assert_has(all.ports[1].sv("requests").join("\n"), "the merge of Older into Old: declined by a moderator");

    all.proxy.hang_up();
    all.ports[0].sv("remtime 1");
    await_console(&mut all, 0, "by Old on lane: not sent yet, since the service is away.");
}

/// Has the service look like a release's: it knows only that release's routes, and its fields of a delivery.
fn as_released(release: &Release, service: std::net::SocketAddr) -> impl Fn(&Request) -> Option<Vec<u8>> + use<> {
    let document: Value = serde_json::from_str(&release.text("service/openapi.json")).unwrap();
    let facts = crate::schema::facts(&document);
    assert!(facts.iter().all(|fact| !fact.contains("/sync")));
    move |request| {
        if request.is_for("/sync") {
            return Some(answer("404 No", r#"{"error": "no_route", "message": "the API has no POST /sync"}"#));
        }
        if !request.is_for("/runs ") {
            return Some(request.pass_to(service));
        }
        let mut submissions = serde_json::from_slice::<Value>(&request.body).unwrap()["submissions"].take();
        for submission in submissions.as_array_mut().unwrap() {
            let is_known = |name: &String| facts.contains(&format!("post /runs body.submissions[].{name}"));
            submission.as_object_mut().unwrap().retain(|name, _| is_known(name));
        }
        let mut body = json!({ "submissions": submissions }).to_string().into_bytes();
        body.resize(request.body.len(), b' ');
        Some(Request { body, ..request.clone() }.pass_to(service))
    }
}

#[test]
fn a_port_works_with_a_service_of_the_first_release_and_catches_up_when_that_is_upgraded() {
    let (mut all, _folder) = Community::on_sqlite(1);
    all.proxy.behave(as_released(&Release::all()[0], all.service.as_ref().unwrap().address));
    all.import(0, &old_times());
    all.finish(0, "Ann", 0);
    all.finish(0, "Bob", 100);
    all.ports[0].sv("remtime Bob");
    all.ports[0].sv("changename Ann Anna");
    await_console(&mut all, 0, "by Bob on lane: done.");
    await_console(&mut all, 0, "Ann to Anna: holds on this server alone until the service is upgraded.");
    for status in ["outbox: 0 waiting, 0 parked", "last error: none", "sync: off, since the service is of 0.1.0"] {
        await_status(&mut all.ports[0], status);
    }
    assert_eq!(all.service_board("lane"), lines("old 2000, older 2500, ann 2984"));
    assert!(all.undo_import(0));
    await_status(&mut all.ports[0], "outbox: 0 waiting, 3 parked");

    all.mend();
    answer_request(&mut all, "accept", "the renaming of Ann to Anna");
    assert_eq!(all.service_board("lane"), lines("anna 2984"));
}

#[test]
fn a_global_ban_keeps_out_the_names_that_were_merged_into_it() {
    let (mut all, _folder) = Community::on_sqlite(1);
    all.import(0, &old_times());
    all.agree();
    all.moderate(json!({ "action": "merge", "from": "Older", "into": "Old" })).unwrap();
    all.moderate(json!({ "action": "ban", "name": "Old", "reason": "a bot" })).unwrap();
    all.eventually("the ban", |all| equal(all.ports[0].sv("banlist").join("\n").contains("Older"), true));
    assert_has(all.ports[0].try_connect("\\name\\Older", "10.0.0.1:1").unwrap_err(), "a bot");
}

#[test]
fn a_declined_merge_or_renaming_leaves_a_player_their_stores() {
    let (mut all, _folder) = Community::on_sqlite(1);
    all.import(0, &old_times());
    let old = all.ports[0].join("Old", jump_testbed::Team::Easy);
    all.ports[0].command(old, "store ledge");
    all.ports[0].disconnect(old);
    all.agree();
    for (command, what) in [
        ("mergeplayers Old Older", "the merge of Old into Older"),
        ("changename Old New", "the renaming of Old to New"),
    ] {
        all.ports[0].sv(command);
        answer_request(&mut all, "decline", what);
        let old = all.ports[0].join("Old", jump_testbed::Team::Easy);
        assert_has(ask(&mut all.ports[0], old, "stores"), "ledge");
        all.ports[0].disconnect(old);
    }
}

#[test]
fn lifting_a_ban_withdraws_its_request() {
    let (mut all, _folder) = Community::on_sqlite(1);
    all.ports[0].sv("addban name Pest forever");
    all.await_requests(1);
    all.ports[0].sv("remban 1");
    all.await_requests(0);
}
