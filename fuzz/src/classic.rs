//! The classic mod's data files. What was imported must come through an export unchanged.

use std::collections::HashSet;

use jump_runs::classic::*;
use jump_runs::{PlayerName, RunTime, Timestamp};

/// The first byte chooses the file.
pub fn check(input: &[u8]) {
    match input {
        [b't', file @ ..] => check_times(file),
        [b'u', file @ ..] => check_users(file),
        [b'b', file @ ..] => check_bans(file),
        [b's', file @ ..] => {
            let visits = understood(read_last_seen(file));
            assert!(understood(read_last_seen(&write_last_seen(&visits))).len() <= visits.len());
        }
        [b'o', file @ ..] => assert!(understood(read_oldest_times(file)).iter().all(|row| row.time > RunTime::ZERO)),
        [b'a', file @ ..] => assert!(understood(read_admins(file)).iter().all(|admin| !admin.password.is_empty())),
        _ => {}
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let name = |name| PlayerName::new(name).unwrap();
    let time = |uid| Time { date: Some(UNDATED), time: RunTime::from_ms(4312), uid, completions: 2 };
    let user = |(uid, who)| User { uid, maps: 1, points: 25, name: name(who) };
    let ban = |who| Ban { who, flags: 3, expires: Some(Timestamp::from_ms(1_700_000_000_000)) };
    let range = Banned::Addresses { first: [10, 1, 0, 0].into(), octets: 2 };
    let files = [
        (b't', write_times(&[time(0), time(1)])),
        (b't', b"Jump067 lane 1\nJUMPMOD067ALLTIMES\n01/02/03 4,312 0 1\n".into()),
        (b'u', write_users(&[(0, "Ann"), (1, "ann"), (2, "7")].map(user))),
        (b'u', b"JumpMod084\n0 1 0 0 0 0 0 0 25 Ann\n".into()),
        (b'b', write_bans(&[ban(Banned::Name(name("Bo"))), ban(range)])),
        (b's', write_last_seen(&[(0, UNDATED), (1, UNDATED)])),
        (b'o', b"Jump020 lane\n4.312 weapon_railgun Ann 01/02/03\n".into()),
        (b'a', b"Jump039\nAnn secret 5\n".into()),
    ];
    files.map(|(kind, file)| [vec![kind], file].concat()).into()
}

fn understood<T>(rows: Vec<Row<T>>) -> Vec<T> {
    assert!(rows.is_sorted_by_key(|row| row.line));
    rows.iter().filter_map(|row| row.value.as_ref().err()).for_each(crate::assert_printable);
    readable(rows)
}

fn check_times(file: &[u8]) {
    let times = understood(read_times(file));
    let again = understood(read_times(&write_times(&times)));
    let undated = |time: &Time| Time { date: None, ..*time };
    assert!(again.iter().map(undated).eq(times.iter().map(undated)));

    let names = Roster::default().names_on(&times);
    assert_eq!(names.values().map(|name| name.folded()).collect::<HashSet<_>>().len(), names.len());
}

fn check_users(file: &[u8]) {
    let names: Vec<_> = understood(read_users(file)).iter().map(|user| user.name).collect();
    let user = |(uid, name)| User { uid, maps: 1, points: 25, name };
    let users: Vec<_> = (0..).zip(storable_names(&names)).map(user).collect();
    assert_eq!(understood(read_users(&write_users(&users))), users);
}

fn check_bans(file: &[u8]) {
    let bans = understood(read_bans(file));
    assert_eq!(understood(read_bans(&write_bans(&bans))), bans);
}
