//! The classic mod's text files.

use std::collections::HashSet;

use jump_runs::classic::{self, Ban, Banned, Roster, Row, Time, UNDATED, User, readable};
use jump_runs::{MapName, PlayerName, RunTime, Timestamp};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

const DAY_MS: i64 = 86_400_000;

fn user(uid: u32, name: &[u8]) -> User {
    User { uid, maps: 3, points: 41, name: PlayerName::new(name).unwrap() }
}

fn problems<T>(rows: &[Row<T>]) -> Vec<String> {
    rows.iter().filter_map(|row| Some(format!("{}: {}", row.line, row.value.as_ref().err()?))).collect()
}

fn times(file: &str) -> Vec<String> {
    let line = |time: Time| format!("{} {} {} {}", time.date.unwrap().day(), time.time, time.uid, time.completions);
    readable(classic::read_times(file.as_bytes())).into_iter().map(line).collect()
}

/// The old layouts, on one line, with `filler` numbers between the maps and the points.
fn old_users(users: &[User], header: &str, filler: usize) -> Vec<u8> {
    let entry = |user: &User| {
        let numbers = format!(" {} {} {}{} ", user.uid, user.maps, "0 ".repeat(filler), user.points);
        [numbers.as_bytes(), user.name.as_bytes()].concat()
    };
    header.bytes().chain(users.iter().flat_map(entry)).collect()
}

#[test]
fn a_user_without_a_name_does_not_shift_the_rest() {
    let rows = classic::read_users(
        b" 0 3 0 0 0 0 0 0 41 Ann 1 3 0 0 0 0 0 0 41 \x0b 2 3 0 0 0 0 0 0 41 1337 3 3 0 0 0 0 0 0 41 Cy 4 3 0",
    );
    assert_eq!(problems(&rows), ["1: user 1 has no name", "1: \"4 3 0\" is not 9 numbers and a name"]);
    assert_eq!(readable(rows), [user(0, b"Ann"), user(2, b"1337"), user(3, b"Cy")]);
}

#[test]
fn users_saved_as_unicode_get_their_bytes_back() {
    let text = "\u{feff}0 3 41 \u{c1}nn\u{20ac}\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [text.as_bytes(), &utf16, b"0 3 41 \xc1nn\x80\r\n\x1a"] {
        assert_eq!(classic::read_users(file), [Row { line: 1, value: Ok(user(0, b"\xc1nn\x80")) }]);
    }
}

#[test]
fn names_that_differ_in_case_are_one_player_who_keeps_both_places() {
    let roster = Roster::new(&[user(7, b"ANN"), user(2, b"Ann"), user(9, b"ann~2"), user(3, b"\xc1nn")]);
    assert_eq!([2, 3, 7, 50].map(|uid| roster.name(uid).to_text()), ["Ann", "\u{c1}nn", "Ann", "user~50"]);
    let names = roster.names_on(&readable(classic::read_times(b"01/02/03 9.6 2 1\n01/02/03 9.5 7 1\n")));
    assert_eq!([7, 2].map(|uid| names[&uid].to_text()), ["Ann", "Ann~1~2"]);
}

#[test]
fn seconds_are_rounded_and_a_bad_row_costs_only_itself() {
    let file = "05/11/19 3.528999 17 3\r\n05/11/19 oops 2 1\r\n4.0 3 1\r\n06/11/19 12.3 4 0\r\n07/11/19 13.000000 1";
    assert_eq!(times(file), ["2019-11-05 3.529 17 3", "2019-11-06 12.300 4 1"]);
    assert_eq!(
        problems(&classic::read_times(file.as_bytes())),
        [
            "2: \"oops\" is not a time in seconds above zero",
            "3: \"4.0 3 1\" is not a date, seconds, a uid and completions",
            "5: the file ends in the middle of \"07/11/19 13.000000 1\"",
        ]
    );
}

#[test]
fn the_older_layouts_of_times_are_read() {
    let file = "Jump067\n1234\n1.2.3\nJUMPMOD067TOP10TIMES\n 01/02/03 9.5 4\nJUMPMOD067ALLTIMES\n 02/02/03 11.0 5 2 01/02/03 9.5 4 7";
    assert_eq!(times(file), ["2003-02-01 9.500 4 1", "2003-02-02 11.000 5 2", "2003-02-01 9.500 4 7"]);

    for (file, day) in [("Jump020 lane 9.5 Railgun 42 01/02/03", "2003-02-01"), ("9.5 Railgun 42", &UNDATED.day())] {
        let time = readable(classic::read_oldest_times(file.as_bytes()))[0];
        assert_eq!((time.time.ms(), time.player.to_text(), time.date.unwrap().day()), (9500, "42".into(), day.into()));
    }
}

#[test]
fn equal_times_of_one_day_keep_their_order() {
    let rows = readable(classic::read_times(b"01/02/03 9.5 8 1\n01/02/03 9.5 2 1\n31/02/03 9.5 3 1\n"));
    assert!(rows[0].date < rows[1].date);
    assert_eq!(rows[2].date, None);
}

#[test]
fn every_kind_of_map_list_is_read() {
    let read = |file: &str| {
        let maps = readable(classic::read_map_list(file.as_bytes()));
        maps.iter().map(|map| format!("{} {}", map.name, map.plays)).collect::<Vec<_>>()
    };
    assert_eq!(read("[JumpMod067]\n[maplist]\n#go! 4\n[ctf]\n2024 17\n###\nafter 1"), ["#go! 4", "2024 17"]);
    assert_eq!(read("\u{feff}#old\r\nlane.BSP // fast\r\n\r\n2024"), ["lane 0", "2024 0"]);
    assert_eq!(read("[maplist]\n#new this week\n\"lane\", maps/pit.bsp 3"), ["lane 0", "pit 3"]);
    assert_eq!(
        problems(&classic::read_map_list(b"lane\n../x")),
        ["2: \"../x\" is left out: a map's name cannot hold '/'"]
    );
}

#[test]
fn words_after_a_maps_name_are_maps_only_if_they_all_are() {
    let read = |file: &str| {
        let list = classic::MapListFile::read(file.as_bytes(), |map| ["pit", "by"].contains(&map.as_str()));
        readable(list.rows().collect()).iter().map(|map| map.name.to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(read("1337 by Ann\nlane pit\nhall 3 is hard\na.bsp b.bsp\nc, d"), "1337 lane pit hall a b c d");
    assert_eq!(
        problems(&classic::read_map_list(b"[maplist]\n###\nbeta2")),
        ["3: beta2 is left out: it stands after the ### that ends the list"]
    );
}

#[test]
fn an_edit_of_the_map_list_keeps_every_other_line() {
    let edit = |file: &str, maps: &str| {
        let maps: Vec<MapName> = maps.split(' ').map(|name| name.parse().unwrap()).collect();
        String::from_utf8(classic::MapListFile::read(file.as_bytes(), |_| false).with_maps(&maps)).unwrap()
    };
    assert_eq!(edit("# ours\r\nb // hard\r\n../x\r\na\r\nc", "a b #go"), "# ours\na\n../x\nb // hard\nmaps/#go.bsp\n");
    assert_eq!(edit("[JumpMod067]\na 7\nb\n2\n###\nc", "a b c d"), "[JumpMod067]\na 7\nb 2\nc\nd 0\n###\n");
    assert_eq!(edit("a, b ; two\nA", "a"), "// a, b ; two\na\n// A\n");
}

#[test]
fn maps_named_like_a_lists_own_marks_survive_being_listed() {
    let maps =
        ["#", "###", "[ctf]", "[JumpMod067]", "lane.BSP", "7", "a,b", "c,"].map(|name| MapName::new(name).unwrap());
    let read = readable(classic::read_map_list(&classic::write_map_list(&maps)));
    assert_eq!(read.into_iter().map(|map| map.name).collect::<Vec<_>>(), maps);
}

#[test]
fn admins_and_bans_are_read() {
    let admins = classic::read_admins(b"Jump039\r\n# retired 5\r\nbroken secret\r\nroot hunter2 5");
    assert_eq!(problems(&admins), ["3: it is not a name, a password and a level"]);
    assert_eq!(readable(admins)[0].password, b"hunter2");

    let bans = [
        Ban { who: Banned::Addresses { first: [192, 0, 0, 0].into(), octets: 2 }, flags: 1, expires: None },
        Ban { who: Banned::Name(user(0, b"Eve").name), flags: 2, expires: Some(Timestamp::from_ms(5000)) },
    ];
    assert_eq!(classic::write_bans(&bans), b"Bans\n192.0.256.256 1 1 0 \nEve 0 2 5 \n");
    assert_eq!(readable(classic::read_bans(&classic::write_bans(&bans))), bans);
    assert!(problems(&classic::read_bans(b"Bans\n192.256.2.1 1 1 0"))[0].contains("no address range"));
    for seconds in [9_000_000_000_000, i64::MAX] {
        assert_eq!(readable(classic::read_bans(format!("Eve 0 1 {seconds}").as_bytes()))[0].expires, None);
    }
}

fn any_name() -> impl Strategy<Value = PlayerName> {
    let byte = prop_oneof![1 => 1..=8_u8, 1 => 14..=31_u8, 8 => 33..=255_u8];
    prop_oneof![vec(byte, 1..=15), vec(b'0'..=b'9', 1..=4), vec(prop_oneof![Just(b'a'), Just(b'A')], 1..=2)]
        .prop_map(|bytes| PlayerName::new(bytes).unwrap())
}

fn any_users() -> impl Strategy<Value = Vec<User>> {
    btree_map(0..2048_u32, (0..3000_u32, 0..50_000_u32, any_name()), 1..30).prop_map(|users| {
        users.into_iter().map(|(uid, (maps, points, name))| User { uid, maps, points, name }).collect()
    })
}

fn any_times() -> impl Strategy<Value = Vec<Time>> {
    let time = |(ms, (day, uid, completions)): (u32, (i64, u32, u32))| Time {
        date: Some(Timestamp::from_ms(day * DAY_MS)),
        time: RunTime::from_ms(ms),
        uid,
        completions,
    };
    btree_map(1..8_000_000_u32, (11_000..30_000_i64, 0..2048_u32, 1..9999_u32), 0..20)
        .prop_map(move |times| times.into_iter().map(time).collect())
}

/// Bytes, with enough of the formats' own words to get past their first checks.
fn any_file() -> impl Strategy<Value = Vec<u8>> {
    let words =
        ["Jump067", "Jump020", "JumpMod084", "[JumpMod067]", "01/02/03", "9.5", "7", "-1", "1e99", "256.1.1.1", "\n"];
    let word = proptest::sample::select(words.to_vec()).prop_map(|word| format!("{word} ").into_bytes());
    vec(prop_oneof![4 => word, 1 => vec(any::<u8>(), 0..6)], 0..40).prop_map(|parts| parts.concat())
}

proptest! {
    #[test]
    fn users_survive_every_layout(users in any_users()) {
        let today = classic::write_users(&users);
        let on_one_line = today.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).collect();
        let old = [("JumpMod084", 6), ("", 6), ("JumpMod067", 5), ("", 5)].map(|(header, filler)| old_users(&users, header, filler));
        for file in [today, on_one_line].iter().chain(&old) {
            prop_assert_eq!(&readable(classic::read_users(file)), &users, "{}", file.escape_ascii());
        }
    }

    #[test]
    fn every_uid_on_a_board_gets_a_name_of_its_own(users in any_users()) {
        let uids: HashSet<_> = users.iter().map(|user| user.uid).chain(0..20).collect();
        let board: Vec<_> = uids.iter().map(|&uid| Time { date: None, time: RunTime::ZERO, uid, completions: 1 }).collect();
        let names: HashSet<_> = Roster::new(&users).names_on(&board).values().map(|name| name.folded()).collect();
        prop_assert_eq!(names.len(), uids.len());
    }

    #[test]
    fn exported_names_stay_different(names in proptest::collection::hash_set("[a_ %]{1,3}", 1..20)) {
        let names: Vec<PlayerName> = names.iter().map(|name| name.parse().unwrap()).collect();
        let stored: HashSet<_> = classic::storable_names(&names).into_iter().collect();
        prop_assert_eq!(stored.len(), names.len());
        prop_assert!(stored.iter().all(|name| !name.as_bytes().iter().any(|byte| b" %".contains(byte))));
    }

    #[test]
    fn a_time_survives_the_classic_mods_float(ms in 1..8_000_000_u32) {
        let file = format!("01/02/03 {:.6} 1 1\n", ms as f32 / 1000.0);
        prop_assert_eq!(readable(classic::read_times(file.as_bytes()))[0].time.ms(), ms);
    }

    #[test]
    fn a_cut_file_gives_only_times_that_were_in_it(times in any_times(), kept in 0.0..1.0) {
        let file = classic::write_times(&times);
        prop_assert_eq!(&readable(classic::read_times(&file)), &times);
        let cut = &file[..(file.len() as f64 * kept) as usize];
        let read = readable(classic::read_times(cut));
        prop_assert!(read.len() >= cut.iter().filter(|&&byte| byte == b'\n').count());
        for (read, written) in read.iter().zip(&times) {
            prop_assert_eq!((read.time, read.uid), (written.time, written.uid));
        }
    }

    #[test]
    fn visits_survive(visits in vec((0..2048_u32, 1_000_000..2_000_000_000_i64), 0..20)) {
        let visits: Vec<_> = visits.into_iter().map(|(uid, seconds)| (uid, Timestamp::from_ms(seconds * 1000))).collect();
        prop_assert_eq!(readable(classic::read_last_seen(&classic::write_last_seen(&visits))), visits);
    }

    #[test]
    fn map_lists_survive(names in vec("[a-z0-9#!_-]{4,20}", 0..20)) {
        let maps: Vec<MapName> = names.iter().map(|name| name.parse().unwrap()).collect();
        let read = readable(classic::read_map_list(&classic::write_map_list(&maps)));
        prop_assert_eq!(read.into_iter().map(|map| map.name).collect::<Vec<_>>(), maps);
    }

    #[test]
    fn any_bytes_give_rows_with_printable_reasons(file in any_file()) {
        let reasons = [
            problems(&classic::read_users(&file)),
            problems(&classic::read_times(&file)),
            problems(&classic::read_oldest_times(&file)),
            problems(&classic::read_last_seen(&file)),
            problems(&classic::read_map_list(&file)),
            problems(&classic::read_admins(&file)),
            problems(&classic::read_bans(&file)),
        ];
        prop_assert!(reasons.iter().flatten().all(|reason| !reason.contains(char::is_control)));
    }
}
