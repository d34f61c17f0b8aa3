//! What admins do to boards, players and each other.

use jump_runs::{BoardKey, Edition};
use jump_runs::{FingerprintPart, Run, Timestamp};
use jump_sql::Page;
use jump_sql::admins::{AddAdmin, Admin, ChangeAdmin, ListAdmins, LogIn, Password, RemoveAdmin};
use jump_sql::bans::{AddBan, Ban, BanFlags, ListBans, RemoveBan, Target};
use jump_sql::boards::{GetBoard, NewBoard, UndoNewBoard};
use jump_sql::maps::PlayMap;
use jump_sql::players::{Merge, Rename, Visit};
use jump_sql::removals::{ListRemovals, RemoveTimes, RestoreTimes, Scope, WhichRemoval};
use jump_sql::replays::{LoadReplay, Which};

use crate::port::{Port, map, name, recorded, run, version};
use crate::statistics::points;

pub fn remove(scope: Scope) -> RemoveTimes {
    RemoveTimes { map: map("lane"), scope, by: "root".into() }
}

#[test]
fn removing_a_best_moves_up_the_next_with_its_replay_and_can_be_undone() {
    let mut port = Port::new();
    let honest = run("Ann", "lane", 3500);
    port.save(recorded(&run("Ann", "lane", 1000)));
    port.save(recorded(&honest));
    port.save(run("Bob", "lane", 3000));
    let removal = port.ask(remove(Scope::Best(Which::Rank(1))));
    assert_eq!(port.board("lane"), ["Bob 3.000 x1", "Ann 3.500 x1"]);
    assert_eq!(port.ask(ListRemovals(Page::ALL)).rows, [removal]);

    port.settings.replay_retention = Some(std::time::Duration::ZERO);
    port.restart();
    assert_eq!(port.ask(LoadReplay { map: map("lane"), which: Which::Rank(2) }).1.header.run, honest);

    port.ask(RestoreTimes { which: WhichRemoval::Latest(map("lane")), by: "boss".into() });
    assert_eq!(points(&port), ["Ann 25", "Bob 20"]);
    assert!(port.ask(LoadReplay { map: map("lane"), which: Which::Rank(1) }).0.replay_bytes > 0);
    assert_eq!(
        port.refusal(RestoreTimes { which: WhichRemoval::Latest(map("lane")), by: "boss".into() }),
        "no time has been removed from lane"
    );
}

#[test]
fn removing_from_an_empty_board_is_refused_and_leaves_nothing() {
    let port = Port::new();
    assert_eq!(port.refusal(remove(Scope::Board)), "lane has no times");
    assert_eq!(
        port.refusal(RestoreTimes { which: WhichRemoval::Latest(map("lane")), by: "boss".into() }),
        "no time has been removed from lane"
    );
}

#[test]
fn an_edit_keeps_the_times_and_marks_them() {
    let port = Port::new();
    port.save(run("Ann", "lane", 3000));
    assert_eq!(port.ask(PlayMap { map: map("lane"), fingerprint: version("first") }).other_bests, 0);
    let versions = port.ask(PlayMap { map: map("lane"), fingerprint: version("edited") });
    assert_eq!((versions.other_bests, versions.differences), (1, vec![FingerprintPart::Entities]));
    port.save(Run { fingerprint: Some(version("edited")), ..run("Bob", "lane", 3100) });
    let rows = port.ask(GetBoard::new(map("lane"), Page::ALL)).entries.rows;
    assert_eq!(rows.iter().map(|row| row.other_version).collect::<Vec<_>>(), [true, false]);
    assert_eq!(points(&port), ["Ann 25", "Bob 20"]);
}

#[test]
fn a_new_board_scores_instead_and_its_undo_loses_no_run() {
    let port = Port::new();
    port.save(run("Ann", "lane", 3000));
    assert_eq!(port.ask(NewBoard { map: map("lane"), by: "root".into() }), 2);
    port.save(run("Bob", "lane", 5000));
    assert_eq!(points(&port), ["Bob 25"]);
    assert_eq!(port.lines(edition("lane", Edition::Number(1))), ["Ann 3.000 x1"]);
    assert_eq!(port.ask(UndoNewBoard { map: map("lane"), by: "boss".into() }), 1);
    assert_eq!(points(&port), ["Ann 25", "Bob 20"]);
    assert_eq!(port.refusal(UndoNewBoard { map: map("lane"), by: "boss".into() }), "lane has only ever had one board");
}

#[test]
fn players_are_renamed_and_merged() {
    let port = Port::new();
    port.save(run("Ann", "lane", 3000));
    port.save(run("Annie", "lane", 2900));
    let rename = |to| Rename { from: name("Ann"), to: name(to), by: "boss".into() };
    assert_eq!(port.refusal(rename("annie")), "annie has times already; merge the two players instead");
    port.ask(Visit(name("Anna")));
    port.ask(rename("Anna"));
    assert_eq!(port.ask(Merge { from: name("Annie"), into: name("Anna"), by: "boss".into() }), 1);
    assert_eq!(port.board("lane"), ["Anna 2.900 x2"]);
    assert_eq!(points(&port), ["Anna 25"]);
}

#[test]
fn an_admins_password_is_checked_and_never_stored() {
    let mut port = Port::new();
    let password = |text: &str| Password(text.into());
    let admin = Admin { name: "Root".into(), level: 5 };
    port.ask(AddAdmin { admin: admin.clone(), password: password("open sesame") });
    let log_in = |text| LogIn { name: "root".into(), password: password(text) };
    assert_eq!(port.ask(log_in("open sesame")), Some(admin));
    assert_eq!(port.ask(log_in("Open Sesame")), None);

    let change = |old| ChangeAdmin {
        name: "root".into(),
        level: None,
        password: Some(password("new")),
        old_password: Some(password(old)),
    };
    assert_eq!(port.refusal(change("guess")), "wrong name or password");
    port.ask(change("open sesame"));
    assert!(port.ask(log_in("new")).is_some());
    port.restart();
    assert!(!std::fs::read(port.file()).unwrap().windows(6).any(|bytes| bytes == b"sesame"));
    port.ask(RemoveAdmin("ROOT".into()));
    assert_eq!(port.ask(ListAdmins), []);
}

#[test]
fn bans_match_names_and_ranges_until_they_expire() {
    let port = Port::new();
    let ban =
        |target, expires| Ban { target, flags: BanFlags::CONNECT, expires, reason: "spam".into(), by: "root".into() };
    let range = |cidr: &str| ban(Target::Network(cidr.parse().unwrap()), None);
    let first = port.ask(AddBan(ban(Target::Name(name("Eve")), None)));
    port.ask(AddBan(range("192.0.2.0/24")));
    port.ask(AddBan(range("2001:db8::/32")));
    port.ask(AddBan(ban(Target::Name(name("Ann")), Some(Timestamp::from_ms(1)))));
    let banned = |player, address: &str| {
        port.ask(ListBans).iter().any(|(_, ban)| ban.applies(&name(player), address.parse().ok(), Timestamp::now()))
    };
    assert!(banned("EVE", "loopback") && banned("Bob", "::ffff:192.0.2.7") && banned("Bob", "2001:db8::1"));
    assert!(!banned("Ann", "198.51.100.1"));
    port.ask(RemoveBan { id: first, by: "boss".into() });
    assert!(!banned("Eve", "198.51.100.1"));
}

fn edition(on: &str, edition: Edition) -> GetBoard {
    GetBoard { key: BoardKey { edition, ..BoardKey::scoring(map(on)) }, page: Page::ALL, viewer: None }
}

#[test]
fn a_board_is_found_by_the_version_that_its_runs_were_set_on() {
    let port = Port::new();
    port.save(run("Ann", "lane", 3000));
    port.ask(NewBoard { map: map("lane"), by: "boss".into() });
    port.save(jump_runs::Run { fingerprint: Some(crate::port::version("second")), ..run("Bob", "lane", 4000) });
    let of = |name| edition("lane", Edition::Version(crate::port::version(name).id().short().to_uppercase()));
    assert_eq!([port.lines(of("first")), port.lines(of("second"))], [["Ann 3.000 x1"], ["Bob 4.000 x1"]]);
    assert!(port.refusal(of("third")).starts_with("no run on lane is of a version that starts with"));
}
