//! `jumpctl export`.

use serde_json::Value;

use crate::folders::{PORT, Scratch, tally};

#[test]
fn import_export_and_import_again_give_equal_boards() {
    let scratch = Scratch::with_classic();
    scratch.write("old/27910/users.t", b"0 2 45 Ann\n1 2 45 ANN\n12 1 16 \xb1\x0137\n");
    scratch.write("old/27910/ties.t", "01/01/20 7.000000 12 1\n01/01/20 7.000000 0 3\n01/01/20 7.000000 1 3\n");
    scratch.import();
    let written = scratch.run(&format!("export --dir {PORT} --format classic --to back"));
    assert_eq!(written, "Wrote 4 users, 8 times and 3 demos to back.\n");
    assert!(!scratch.run("import back --into again/27910").contains("skipped:"));

    let boards = |port: &str| scratch.run(&format!("export --dir {port}"));
    assert_eq!(boards("again/27910"), boards(PORT));
    assert_eq!(scratch.board("again/27910", "lane"), scratch.board(PORT, "lane"));
    assert_eq!(scratch.points("again/27910"), scratch.points(PORT));
    assert_eq!(
        scratch.contents("back/jumpbans.ini").into_values().next(),
        scratch.contents("old/jumpbans.ini").into_values().next()
    );
}

#[test]
fn our_own_times_do_not_double_when_they_come_back() {
    let scratch = Scratch::new();
    scratch.finish("Big Al", 3100);
    scratch.finish("Ann", 3000);
    scratch.run(&format!("export --dir {PORT} --format classic --to old"));
    assert!(scratch.try_run(&format!("export --dir {PORT} --format classic --to old")).unwrap_err().contains("exists"));
    assert_eq!(std::fs::read(scratch.path("old/27910/users.t")).unwrap(), b"0 1 25 Ann\n1 1 20 Big_Al\n");
    assert_eq!(tally(&scratch.import(), "times"), [2, 0, 2, 0]);
    assert_eq!(scratch.board(PORT, "lane"), ["Ann 3000 x1", "Big Al 3100 x1"]);
}

#[test]
fn no_name_is_a_formula_in_csv_and_every_name_is_exact_in_json() {
    let scratch = Scratch::new();
    let names = ["=1+1", " @x", "a;-2", "\u{bd}1,\"\t"];
    for (ms, name) in (3000..).zip(names) {
        scratch.finish(name, ms);
    }
    let csv = scratch.run(&format!("export --dir {PORT}"));
    let cells: Vec<_> =
        csv::Reader::from_reader(csv.as_bytes()).records().map(|row| row.unwrap()[1].to_owned()).collect();
    assert_eq!(cells, ["'=1+1", "' @x", "a;'-2", "'=1,\"."]);

    let json: Vec<Value> = serde_json::from_str(&scratch.run(&format!("export --dir {PORT} --format json"))).unwrap();
    assert_eq!(json.iter().map(|line| line["name"].as_str().unwrap()).collect::<Vec<_>>(), names);
}

#[test]
fn all_runs_includes_those_that_are_no_best() {
    let scratch = Scratch::new();
    scratch.database(PORT);
    let all = |format: &str| scratch.run(&format!("export --dir {PORT} --all-runs --format {format}"));
    assert_eq!(all("json"), "[]\n");
    scratch.finish("Ann", 3000);
    scratch.finish("Ann", 3500);
    assert_eq!(serde_json::from_str::<Value>(&all("json")).unwrap()[1]["time_ms"], 3500);
    assert!(all("csv").lines().nth(2).unwrap().ends_with(",hard,,false,3.500,3.500"));
}
