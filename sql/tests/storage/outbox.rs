//! The outbox as the uplink sees it.

use jump_runs::api::Decision;
use jump_sql::Page;
use jump_sql::finish::Finish;
use jump_sql::outbox::{Acknowledge, Delivery, GetDelivery, GetDue, Item, ListOutbox, Park, Retry};
use jump_sql::removals::{RestoreTimes, Scope, WhichRemoval};
use jump_sql::replays::AppendTail;
use jump_sql::sync::GetOwed;

use crate::moderation::remove;
use crate::port::{PATIENCE, Port, map, recorded, replay, run};

pub fn due(port: &Port) -> Vec<Item> {
    port.ask(GetDue { max_rows: 100, max_replay_bytes: usize::MAX }).items
}

#[test]
fn a_row_stays_until_it_is_acknowledged() {
    let mut port = Port::new();
    let run = run("Ann", "lane", 3000);
    port.save(Finish { login: Some("token".into()), ..run.clone().into() });
    port.storage.outbox().bell().recv_timeout(PATIENCE).unwrap();
    port.restart();
    let item = due(&port).remove(0);
    assert_eq!((&item.stored.run, item.login.as_deref()), (&run, Some("token")));
    assert_eq!(port.ask(GetDelivery(run.id)), Some(Delivery::Waiting));
    port.ask(Acknowledge(vec![item.row]));
    assert_eq!((port.ask(GetDelivery(run.id)), port.storage.status().outbox), (Some(Delivery::Delivered), 0));
}

#[test]
fn only_a_best_goes_with_its_replay_and_that_is_the_whole_one() {
    let port = Port::new();
    let best = run("Ann", "lane", 3000);
    port.save(recorded(&best));
    port.save(recorded(&run("Ann", "lane", 3500)));
    port.ask(AppendTail(replay(&best, 40).into()));
    let replays: Vec<_> = due(&port).into_iter().map(|item| item.replay).collect();
    assert_eq!(replays, [Some(replay(&best, 40).encode()), None]);
}

#[test]
fn a_row_whose_tail_never_comes_is_due_when_it_said() {
    let port = Port::new();
    port.save(recorded(&run("Ann", "lane", 3000)));
    std::thread::sleep(port.ask(GetDue { max_rows: 1, max_replay_bytes: 0 }).next_in.unwrap_or_default());
    assert!(due(&port)[0].replay.is_some());
}

#[test]
fn a_clock_set_back_holds_no_row() {
    let port = Port::new();
    port.save(recorded(&run("Ann", "lane", 3000)));
    rusqlite::Connection::open(port.file())
        .unwrap()
        .execute("UPDATE outbox SET tail_due = tail_due + 3600000", [])
        .unwrap();
    assert_eq!(due(&port).len(), 1);
}

#[test]
fn a_parked_row_blocks_nothing_and_can_be_retried() {
    let port = Port::new();
    let (refused, next) = (run("Ann", "lane", 3000), run("Bob", "lane", 3100));
    port.save(refused.clone());
    port.save(next.clone());
    port.ask(Park { row: due(&port)[0].row, reason: "banned".into() });
    assert_eq!(due(&port)[0].stored.run, next);
    assert_eq!(port.ask(GetDelivery(refused.id)), Some(Delivery::Parked("banned".into())));
    assert_eq!(port.ask(ListOutbox { parked: true, page: Page::ALL }).rows[0].stored.run, refused);
    assert_eq!((port.storage.status().outbox, port.storage.status().parked), (1, 1));
    assert_eq!(port.ask(Retry(None)), 1);
    assert_eq!(due(&port)[0].stored.run, refused);
}

#[test]
fn removals_and_restorations_follow_their_run() {
    let port = Port::new();
    port.save(run("Ann", "lane", 3000));
    port.ask(remove(Scope::Board));
    port.ask(RestoreTimes { which: WhichRemoval::Latest(map("lane")), by: "boss".into() });
    assert_eq!((port.ask(GetOwed).deeds, port.storage.status().outbox), (vec![], 3));
    let Item { row, stored, .. } = due(&port).remove(0);
    port.ask(Acknowledge(vec![row]));
    let (run, deeds) = (stored.run.id, port.ask(GetOwed).deeds.into_iter().map(|deed| deed.decision));
    assert_eq!(deeds.collect::<Vec<_>>(), [Decision::Removed { run }, Decision::Restored { run }]);
}
