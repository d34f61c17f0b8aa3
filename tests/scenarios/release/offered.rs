//! The names that players, operators and mappers type.

use std::fs;
use std::path::Path;

use jump_testbed::release::{Release, assert_still_offered};
use q2jump::command::{self, Handler};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn released_commands_are_still_offered() {
    let offers = command::all().flat_map(|command| {
        let callers: &[&str] = match command.handler {
            Handler::Player(_) => &[""],
            Handler::Anyone(_) => &["", "sv "],
            Handler::Console(_) => &["sv "],
        };
        callers.iter().flat_map(|caller| command.names.iter().map(move |name| format!("{caller}{name}")))
    });
    assert_still_offered("commands", offers);
}

/// Other tests keep these pages equal to the declarations.
#[test]
fn released_cvars_hud_elements_msets_and_classes_are_still_offered() {
    assert_still_offered("cvars", names_in("commands.md", "| Cvar |"));
    assert_still_offered("hud-elements", names_in("commands.md", "| Element |"));
    assert_still_offered("msets", names_in("mapping.md", "| Mset |"));
    assert_still_offered("classes", names_in("mapping.md", "| Class |"));
}

/// A script cannot list its flags, and most cannot be run here. So the words that it took must still be in its text.
#[test]
fn released_scripts_still_have_their_flags() {
    for release in Release::all() {
        let offers = release.list("scripts");
        assert!(!offers.is_empty());
        for offer in offers {
            let mut words = offer.split(' ');
            let script = words.next().unwrap();
            let text = fs::read_to_string(Path::new(CHECKOUT).join(script));
            let text = text.unwrap_or_else(|error| panic!("{script} was released: {error}"));
            let present: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).collect();
            let gone: Vec<&str> = words.filter(|word| !present.contains(word)).collect();
            assert!(gone.is_empty(), "{script} no longer names {gone:?}");
        }
    }
}

/// What is in backticks in the first column of each table with this heading.
fn names_in(page: &str, heading: &str) -> Vec<String> {
    let page = fs::read_to_string(Path::new(CHECKOUT).join("docs").join(page)).unwrap().replace("\r\n", "\n");
    let rows = page.split("\n\n").filter(|block| block.starts_with(heading)).flat_map(str::lines);
    let cells = rows.filter_map(|row| row.split('|').nth(1));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}
