//! What is remembered for each player besides times.

use jump_runs::{Run, RunTime, Timestamp};
use jump_sql::Page;
use jump_sql::documents::{DeleteDocument, GetDocument, Key, PutDocument};
use jump_sql::heats::{Entrant, HeatResult, ListHeats, SaveHeat};
use jump_sql::players::{GetPreferences, ListSeen, SetPreference, Visit};
use jump_sql::progress::{AddEffort, Effort, GetEffort, GetSplits};
use jump_sql::stores::{GetStores, MAX_NAMED_STORES, SetStore};

use crate::port::{Port, map, name, run};

#[test]
fn visits_are_found_by_part_of_a_name() {
    let port = Port::new();
    for player in ["ann", "Joanna", "Bob", "Ann"] {
        port.ask(Visit(name(player)));
    }
    let seen = port.ask(ListSeen { containing: Some(name("ANN")), page: Page::ALL }).rows;
    assert_eq!(seen.iter().map(|seen| seen.player).collect::<Vec<_>>(), [name("Ann"), name("Joanna")]);
}

#[test]
fn preferences_are_set_and_forgotten() {
    let port = Port::new();
    let set = |key: &str, value: Option<&str>| SetPreference {
        player: name("Ann"),
        name: key.into(),
        value: value.map(Into::into),
    };
    for request in [set("hud", Some("0")), set("hud", Some("1")), set("jumpers", Some("0")), set("jumpers", None)] {
        port.ask(request);
    }
    assert_eq!(port.ask(GetPreferences(name("ANN"))), [("hud".into(), "1".into())].into());
}

#[test]
fn named_stores_are_their_owners_and_bounded() {
    let port = Port::new();
    let store = |label: String| SetStore { player: name("Ann"), map: map("lane"), name: label, state: Some(vec![7]) };
    for index in 0..MAX_NAMED_STORES {
        port.ask(store(format!("s{index}")));
    }
    port.ask(store("S0".into()));
    assert!(port.refusal(store("more".into())).contains("32 named stores"));
    let count = |player| port.ask(GetStores { player: name(player), map: map("lane") }).len();
    assert_eq!((count("ann"), count("Bob")), (32, 0));
}

#[test]
fn effort_adds_up_by_map_and_in_total() {
    let port = Port::new();
    for on in ["lane", "lane", "pit"] {
        port.ask(AddEffort { player: name("Ann"), map: map(on), effort: Effort { attempts: 2, played_ms: 500 } });
    }
    assert_eq!(
        port.ask(GetEffort { player: name("Ann"), map: Some(map("LANE")) }),
        Effort { attempts: 4, played_ms: 1000 }
    );
    assert_eq!(port.ask(GetEffort { player: name("Ann"), map: None }).attempts, 6);
}

#[test]
fn best_segments_come_from_different_runs() {
    let port = Port::new();
    for (split, ms) in [(1000, 3000), (900, 3500), (1500, 3200)] {
        port.save(Run { splits: vec![RunTime::from_ms(split)], ..run("Ann", "lane", ms) });
    }
    let splits = port.ask(GetSplits { player: name("Ann"), map: map("lane") });
    assert_eq!(splits.best_segments, [900, 1700].map(RunTime::from_ms));
    assert_eq!(splits.best.unwrap().time, RunTime::from_ms(3000));
}

#[test]
fn a_heat_result_comes_back_in_order() {
    let port = Port::new();
    let winner = Entrant { player: name("Zed"), place: Some(1), time: Some(RunTime::from_ms(3000)), wins: 2 };
    let entrants = vec![winner, Entrant { player: name("Ann"), place: None, time: None, wins: 0 }];
    let heat = HeatResult { map: map("lane"), date: Timestamp::now(), rounds: 3, entrants };
    port.ask(SaveHeat(heat.clone()));
    assert_eq!(port.ask(ListHeats { map: map("lane"), limit: 5 }), [heat]);
}

#[test]
fn a_full_shelf_drops_its_oldest_document() {
    let port = Port::new();
    let key = |key: &str| Key { shelf: "boards", key: key.into() };
    for label in ["a", "b", "a", "c"] {
        port.ask(PutDocument { key: key(label), value: label.into(), capacity: 2 });
    }
    port.ask(DeleteDocument(key("c")));
    assert_eq!(["a", "b", "c"].map(|label| port.ask(GetDocument(key(label))).is_some()), [true, false, false]);
}
