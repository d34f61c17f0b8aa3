use jump_runs::api::*;
use serde_json::json;

use crate::fixture::*;

#[test]
fn removing_a_run_moves_the_next_best_and_its_replay_up() {
    on_each_database(|world| {
        let (second, best) = (run("Ann", "lane", 4000), run("Ann", "lane", 2000));
        for run in [&second, &best, &run("Bob", "lane", 3000)] {
            world.submit(with_replay(run));
        }
        let remove = json!({ "action": "remove", "run": best.id });
        assert_eq!(refusal(world.north.post("/moderation", &remove)).0, 401);
        world.moderate(remove);
        assert_eq!((world.times("lane"), world.points()), ("Bob 3.000, Ann 4.000".into(), "Bob 25, Ann 20".into()));
        let row = &world.board("lane").page.rows[1];
        assert_eq!((row.run, row.has_replay), (second.id, true));

        world.north.post::<Done>(&format!("/runs/{}/restore", best.id), &()).unwrap();
        assert_eq!(world.submit(best.clone()).status, RunStatus::Removed, "a server cannot undo a moderator");
        world.moderate(json!({ "action": "restore", "run": best.id }));
        assert_eq!(world.times("lane"), "Ann 2.000, Bob 3.000");
    });
}

#[test]
fn a_ban_can_be_lifted_without_loss() {
    on_each_database(|world| {
        world.submit(run("Ann", "lane", 3000));
        world.submit(run("Bob", "lane", 4000));
        world.moderate(json!({ "action": "ban", "name": "ann", "reason": "macros" }));
        assert_eq!(world.submit(run("Ann", "lane", 2000)).status, RunStatus::Banned);
        assert_eq!(world.points(), "Bob 25");
        world.moderate(json!({ "action": "unban", "name": "Ann" }));
        assert_eq!(world.times("lane"), "Ann 2.000, Bob 4.000");
    });
}

#[test]
fn a_merged_name_keeps_counting_for_the_other() {
    on_each_database(|world| {
        world.submit(run("Ann", "lane", 3000));
        world.submit(run("\u{c1}nn", "lane", 2000));
        world.moderate(json!({ "action": "merge", "from": "\u{c1}nn", "into": "Ann" }));
        world.submit(run("\u{c1}nn", "other", 1000));
        assert_eq!((world.times("lane"), world.points()), ("Ann 2.000".into(), "Ann 50".into()));
    });
}
