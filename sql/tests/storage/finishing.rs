//! Saving runs and their replays.

use std::time::Duration;

use jump_runs::{PlayerName, Run, RunTime, Team, Timestamp, Unranked, Verdict};
use jump_sql::boards::{GetBest, GetBoard};
use jump_sql::replays::{AppendTail, GetReplayBytes, LoadReplay, Which};
use jump_sql::runs::{GetRun, ListBests, SetVerdict};
use jump_sql::{Health, Page};

use crate::port::{Port, map, name, recorded, replay, run};

#[test]
fn the_reply_holds_what_an_announcement_needs() {
    let port = Port::new();
    let first = port.save(run("Ann", "lane", 3000));
    assert!(first.is_record() && first.previous_record.is_none() && first.scores);

    let second = port.save(run("Bob", "lane", 3200));
    assert!(second.is_best && !second.is_record());
    assert_eq!((second.best.unwrap().rank, second.players), (2, 2));

    let record = port.save(run("BOB", "LANE", 2900));
    assert!(record.is_record());
    assert_eq!(record.previous_best.unwrap().time, RunTime::from_ms(3200));
    assert_eq!(record.previous_record.unwrap().player, name("Ann"));
    assert_eq!(port.board("lane"), ["Bob 2.900 x2", "Ann 3.000 x1"]);
}

#[test]
fn a_run_comes_back_exactly_after_a_restart() {
    let mut port = Port::new();
    let player = PlayerName::new(b"<'\xe1\x01%;--\"").unwrap();
    let run = Run { player, splits: vec![RunTime::from_ms(900)], ..run("Ann", "a#b!_12", 3000) };
    port.save(recorded(&run));
    port.restart();
    assert_eq!(port.ask(GetRun(run.id)).unwrap().run, run);
    assert_eq!(port.ask(LoadReplay { map: run.map.clone(), which: Which::Player(player) }).1, replay(&run, 30));
    assert_eq!(port.storage.status().health, Health::Ready);
    assert!(port.file().exists());
}

#[test]
fn high_bit_twins_are_different_players() {
    let port = Port::new();
    port.save(run("\u{c1}nn", "lane", 3000));
    port.save(run("\u{e1}nn", "lane", 3100));
    assert_eq!(port.save(run("Ann", "lane", 3200)).players, 3);
}

#[test]
fn a_tie_is_no_new_best_even_with_the_clock_set_back() {
    let port = Port::new();
    port.save(run("Ann", "lane", 3000));
    let last_year = |player| Run { date: Timestamp::from_ms(1_000_000), ..run(player, "lane", 3000) };
    assert!(!port.save(last_year("Ann")).is_best);
    assert!(!port.save(last_year("Bob")).is_record());
    assert_eq!(port.board("lane"), ["Ann 3.000 x2", "Bob 3.000 x1"]);
}

#[test]
fn saving_a_run_twice_counts_it_once() {
    let port = Port::new();
    let run = run("Ann", "lane", 3000);
    port.save(run.clone());
    port.save(run);
    assert_eq!(port.board("lane"), ["Ann 3.000 x1"]);
    assert_eq!(port.storage.status().outbox, 1);
}

#[test]
fn practice_and_unranked_runs_are_rows_but_not_on_the_board() {
    let port = Port::new();
    let easy = Run { team: Team::Easy, ..run("Ann", "lane", 1000) };
    let too_fast = Run { unranked: Some(Unranked::FpsTooHigh), ..run("Ann", "lane", 1000) };
    for run in [easy, too_fast] {
        assert_eq!(port.save(run.clone()).best, None);
        assert_eq!(port.ask(GetRun(run.id)).unwrap().run, run);
    }
    assert_eq!(port.board("lane"), [""; 0]);
    assert_eq!(port.storage.status().outbox, 1, "every Hard finish is sent, and no Easy one");
}

#[test]
fn a_read_sees_the_writes_asked_before_it() {
    let port = Port::new();
    port.board("lane");
    drop(port.storage.save(run("Ann", "lane", 3000).into()));
    assert!(port.ask(GetBest { map: map("lane"), player: name("ann") }).is_some());
}

#[test]
fn shutdown_commits_a_burst_that_nobody_waited_for() {
    let mut port = Port::new();
    for ms in 0..200 {
        drop(port.storage.save(run("Ann", "lane", 4000 - ms).into()));
    }
    port.restart();
    assert_eq!(port.board("lane"), ["Ann 3.801 x200"]);
}

#[test]
fn a_board_is_paged_and_shows_the_viewer_wherever_they_rank() {
    let port = Port::new();
    for place in 1..=20 {
        port.save(run(&format!("p{place}"), "lane", 3000 + place));
    }
    let page = |number| GetBoard { viewer: Some(name("P20")), ..GetBoard::new(map("lane"), Page { number, size: 10 }) };
    let first = port.ask(page(1));
    assert_eq!((first.entries.pages, first.entries.total, first.viewer.unwrap().rank), (2, 20, 20));
    let past_the_end = port.ask(page(u32::MAX)).entries;
    assert_eq!((past_the_end.page, past_the_end.rows[0].rank), (2, 11));
}

#[test]
fn the_tail_replaces_only_its_own_replay() {
    let port = Port::new();
    let (best, slower) = (run("Ann", "lane", 3000), run("Ann", "lane", 3500));
    port.save(recorded(&best));
    port.save(recorded(&slower));
    port.ask(AppendTail(replay(&best, 40).into()));
    port.ask(AppendTail(replay(&slower, 50).into()));
    assert_eq!(port.ask(LoadReplay { map: map("lane"), which: Which::Rank(1) }).1, replay(&best, 40));
    assert_eq!(port.refusal(LoadReplay { map: map("lane"), which: Which::Rank(2) }), "lane has no time at rank 2");
}

#[test]
fn only_replays_that_were_never_a_best_expire() {
    let mut port = Port::new();
    let runs = [3000, 3500, 2900].map(|ms| run("Ann", "lane", ms));
    for run in &runs {
        port.save(recorded(run));
    }
    let kept = |port: &Port| runs.each_ref().map(|run| port.ask(GetReplayBytes(run.id)).is_some());
    port.restart();
    assert_eq!(kept(&port), [true, true, true]);
    port.settings.replay_retention = Some(Duration::ZERO);
    port.restart();
    assert_eq!(kept(&port), [true, false, true]);
}

#[test]
fn a_verdict_shows_on_the_board() {
    let port = Port::new();
    let run = run("Ann", "lane", 3000);
    port.save(run.clone());
    assert_eq!(port.ask(ListBests { judged_too: false }), [run.id]);
    port.ask(SetVerdict(run.id, Verdict::Verified));
    assert_eq!(port.ask(ListBests { judged_too: false }), []);
    assert_eq!(port.ask(GetBoard::new(map("lane"), Page::ALL)).record.unwrap().verdict, Some(Verdict::Verified));
}
