//! An import changes no standing that it does not report, and can be undone.

use std::fs;

use jump_runs::{Run, RunTime, Timestamp};
use jump_sql::admins::ListAdmins;
use jump_sql::bans::ListBans;
use jump_sql::finish::SaveRun;
use jump_sql::outbox::{Acknowledge, GetDue};

use crate::folders::{PORT, Scratch};

const TIES: &str = "06/11/19 10.000000 0 1\n05/11/19 10.000000 1 1\n01/01/-30 10.000000 12 1\n";

/// Empties the outbox, and says whose runs were in it.
fn deliver(scratch: &Scratch) -> Vec<String> {
    let mut db = scratch.database(PORT);
    let items = db.run(GetDue { max_rows: 100, max_replay_bytes: usize::MAX }).unwrap().items;
    db.run(Acknowledge(items.iter().map(|item| item.row).collect())).unwrap();
    let undone = |is_undone| if is_undone { " undone" } else { "" };
    items.iter().map(|item| format!("{}{}", item.stored.run.player, undone(item.stored.undone))).collect()
}

fn squeezed(report: &str) -> String {
    report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[test]
fn equal_times_keep_the_files_order_whatever_their_dates() {
    let scratch = Scratch::with_classic();
    scratch.write("old/27910/lane.t", TIES);
    assert!(scratch.import().contains("lane.t line 3: the date is not in the calendar"));
    let names = |board: Vec<String>| board.iter().map(|line| line[..3].to_owned()).collect::<Vec<_>>();
    assert_eq!(names(scratch.board(PORT, "lane")), ["Ann", "Bob", "133"]);
    assert!(scratch.run(&format!("times --dir {PORT} lane")).contains("2019-11-05"));
    deliver(&scratch);
    assert!(scratch.import().contains("No record changes, and nobody's points."));
    assert_eq!(deliver(&scratch), [""; 0]);
}

#[test]
fn a_second_import_mends_the_order_that_the_first_release_gave() {
    let scratch = Scratch::new();
    scratch.write("old/27910/users.t", "0 1 25 Ann\n1 1 20 Bob\n12 1 16 1337\n");
    scratch.write("old/27910/lane.t", TIES);
    let mut db = jump_sql::Database::create(&scratch.path(PORT)).unwrap();
    for (player, day) in [("Bob", 18_205), ("Ann", 18_206)] {
        let (time, date) = (RunTime::from_ms(10_000), Timestamp::from_ms(day * 86_400_000));
        db.run(SaveRun::from(Run::imported(player.parse().unwrap(), "lane".parse().unwrap(), time, date))).unwrap();
    }
    deliver(&scratch);
    assert_eq!(scratch.points(PORT), ["Bob 25", "Ann 20"]);

    assert!(squeezed(&scratch.import()).contains("lane 10.000 by Bob 10.000 by Ann\n"));
    assert_eq!(scratch.points(PORT), ["Ann 25", "Bob 20", "1337 16"]);
    assert_eq!(deliver(&scratch), ["Bob", "1337"]);
    scratch.run(&format!("import --undo --into {PORT}"));
    assert_eq!(scratch.points(PORT), ["Bob 25", "Ann 20"]);
}

#[test]
fn an_older_copy_says_which_records_and_points_it_changes_and_can_be_taken_back() {
    let scratch = Scratch::with_classic();
    assert!(scratch.import().contains("Maps that get a record: 2. Players who get points: 3."));
    deliver(&scratch);
    let state = || {
        let mut db = scratch.database(PORT);
        let (admins, bans) = (db.run(ListAdmins).unwrap().len(), db.run(ListBans).unwrap().len());
        let list = fs::read(scratch.path("new/27910/maplist.ini")).unwrap();
        (scratch.board(PORT, "lane"), scratch.points(PORT), admins, bans, list, scratch.contents("new/ent").len())
    };
    let before = state();
    scratch.write("older/27910/users.t", "0 1 20 Ann\n5 1 25 Cheat\n");
    scratch.write("older/27910/lane.t", "01/01/18 1.000000 5 1\n05/11/19 2.984000 0 9\n");
    scratch.write("older/27910/maplist.ini", "[maplist]\nlane\ndropped\n###\n");
    scratch.write("older/admin.cfg", "Jump039\nfired hunter3 5\n");
    scratch.write("older/jumpbans.ini", "Bans\nPardoned 0 1 0 \n");
    scratch.write("older/ent/dropped.cfg", "fasttele \"1\"\n");

    let changes = "Records that change: 1\nMap Before After\nlane 2.984 by Ann 1.000 by Cheat\n\n\
                   Players whose points change: 4\nName Before After Change\n\
                   1337 16 13 -3\nAnn 45 40 -5\nBob 45 41 -4\nCheat 0 25 +25\n";
    for options in [" --dry-run", ""] {
        assert_eq!(state(), before);
        let report = squeezed(&scratch.run(&format!("import older --into {PORT}{options}")));
        assert!(report.contains(changes), "{report}");
    }
    let after = state();
    deliver(&scratch);
    for options in [" --dry-run", ""] {
        assert_eq!(state(), after);
        let report = squeezed(&scratch.run(&format!("import --undo --into {PORT}{options}")));
        assert!(report.contains("Times: 1. Listed maps: 1. Settings files: 1. Admins: 1. Bans: 1."), "{report}");
        assert!(report.contains("lane 1.000 by Cheat 2.984 by Ann\n"), "{report}");
    }
    assert_eq!((state(), deliver(&scratch)), (before, vec!["Ann".to_owned(), "Cheat undone".to_owned()]));

    scratch.run(&format!("import older --into {PORT}"));
    assert_eq!(state(), after);
    (0..2).for_each(|_| drop(scratch.run(&format!("import --undo --into {PORT}"))));
    assert_eq!(scratch.points(PORT), [""; 0]);
    assert!(scratch.try_run(&format!("import --undo --into {PORT}")).unwrap_err().contains("no import to undo"));
    assert!(scratch.run(&format!("check --dir {PORT}")).starts_with("ok"));
}
