//! The tables of the mapper's page are the declarations.

use std::fs;

use jump_mapfile::{ClassGroup, Mset, Msets, Role};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/mapping.md");
const MARK: &str =
    "<!-- The rest comes from mapfile/src. To rewrite it: JUMP_WRITE_DOCS=1 cargo test -p jump-mapfile docs -->\n";

#[test]
fn the_mapping_page_matches_the_declarations() {
    let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (prose, _) = page.split_once(MARK).expect("the page has its mark");
    let expected = format!("{prose}{MARK}{}{}", mset_table(), class_tables());
    if std::env::var_os("JUMP_WRITE_DOCS").is_some() {
        return fs::write(PAGE, expected).unwrap();
    }
    assert!(page == expected, "docs/mapping.md is out of date. {MARK}");
}

fn mset_table() -> String {
    let row = |mset: &Mset| {
        let (names, default) = (code_list(mset.spellings()), mset.value(&Msets::default()));
        let counts = if mset.affects_play { "yes" } else { "" };
        format!("| {names} | {} | {default} | {counts} | {} |\n", mset.kind, mset.help)
    };
    let rows: String = Mset::ALL.iter().map(row).collect();
    format!(
        "\n## Map settings\n\n| Mset | Values | Default | In the fingerprint | Effect |\n|---|---|---|---|---|\n{rows}"
    )
}

fn class_tables() -> String {
    let table = |groups: &[ClassGroup]| {
        let rows: String = groups.iter().map(class_row).collect();
        format!(
            "\n## {}\n\n| Class | What it does | Keys | Spawn flags |\n|---|---|---|---|\n{rows}",
            groups[0].section
        )
    };
    ClassGroup::ALL.chunk_by(|a, b| a.section == b.section).map(table).collect()
}

fn class_row(group: &ClassGroup) -> String {
    let names = code_list(group.classes.iter().map(|class| class.name()));
    let shape = if group.role == Role::Brush { " (brush)" } else { "" };
    let keys: Vec<_> = group.keys.iter().map(|(key, help)| format!("`{key}` {help}")).collect();
    let flags: Vec<_> = group.flags.iter().map(|(bit, help)| format!("{bit} {help}")).collect();
    format!("| {names}{shape} | {} | {} | {} |\n", group.help, keys.join("<br>"), flags.join("<br>"))
}

fn code_list(names: impl Iterator<Item = &'static str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
