use jump_global::db::Json;
use jump_runs::api::*;
use serde_json::json;

use crate::fixture::*;

/// What the feed tells game servers of runs and players, in order.
pub fn decisions(world: &World) -> Vec<Decision> {
    let sql = "SELECT body FROM feed WHERE subject IS NOT NULL ORDER BY id";
    let rulings = world.service.database().read(|tx| tx.column::<Json<Ruling>>(sql, &[])).unwrap();
    rulings
        .into_iter()
        .map(|ruling| ruling.0.decision)
        .filter(|decision| !matches!(decision, Decision::Canonical { .. }))
        .collect()
}

fn told(world: &World) -> Vec<String> {
    decisions(world).iter().map(ToString::to_string).collect()
}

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

#[test]
fn a_merge_has_a_preview_and_an_undo_and_takes_no_typo() {
    on_each_database(|world| {
        for (name, map, ms) in [("A", "lane", 1000), ("B", "lane", 3000), ("C", "lane", 2000), ("B", "other", 1000)] {
            world.submit(run(name, map, ms));
        }
        let merge = |action, from, into| json!({ "action": action, "from": from, "into": into });
        assert_eq!(refusal(world.moderator.post("/moderation", &merge("merge", "A", "Bb"))).0, 404);
        assert!(world.moderate(merge("preview-merge", "A", "B")).ends_with("in common: 1. Points after the merge: 50"));
        assert_eq!(world.points(), "B 41, A 25, C 20");

        world.moderate(merge("merge", "A", "B"));
        assert_eq!(world.points(), "B 50, C 20");
        world.moderate(merge("merge", "B", "C"));
        world.moderate(json!({ "action": "rename", "from": "C", "to": "D" }));
        world.submit(run("a", "third", 1000));
        assert_eq!(world.points(), "D 75");
        for (name, points) in [("B", "B 75, D 20"), ("C", "B 75, C 20"), ("A", "A 50, B 41, C 20")] {
            world.moderate(json!({ "action": "unmerge", "name": name }));
            assert_eq!(world.points(), points);
        }
        assert_eq!(
            told(world).join(", "),
            "the merge of A into B, the merge of B into C, the renaming of C to D, \
             the parting of B from D, the parting of C from D, the parting of A from B"
        );
    });
}

#[test]
fn a_ban_follows_its_player_into_a_merge_and_a_look_alike() {
    on_each_database(|world| {
        world.submit(run("P\u{e5}st Al", "lane", 1000));
        world.submit(run("Angel", "lane", 2000));
        world.moderate(json!({ "action": "ban", "name": "pest_al", "reason": "macros" }));
        let message = json!({ "name": " Pest Al", "text": "hi" });
        assert_eq!(refusal(world.north.post("/chat", &message)).0, 403);
        assert_eq!(refusal(world.north.post("/accounts", &credentials("Pest Al", PASSWORD))).0, 403);
        assert_eq!(world.submit(run("Pest Al ", "lane", 500)).status, RunStatus::Banned);

        world.moderate(json!({ "action": "merge", "from": "P\u{e5}st Al", "into": "Angel" }));
        assert_eq!(world.times("lane"), "");
        world.moderate(json!({ "action": "unmerge", "name": "P\u{e5}st Al" }));
        assert_eq!(world.times("lane"), "Angel 2.000");
        world.moderate(json!({ "action": "unban", "name": "P\u{e5}st Al" }));
        assert_eq!(world.times("lane"), "Pest Al  0.500, Pest Al 1.000, Angel 2.000");
        assert_eq!(
            told(world),
            [
                "the ban on Pest Al (macros)",
                "the ban on Pest Al  (macros)",
                "the merge of Pest Al into Angel",
                "the ban on Angel (macros)",
                "the parting of Pest Al from Angel",
                "the end of the ban on Angel",
                "the end of the ban on Pest Al",
                "the end of the ban on Pest Al ",
            ]
        );
    });
}
