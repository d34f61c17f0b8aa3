//! Keeps `docs/commands.md` equal to the declarations. `JUMP_WRITE_DOCS=1 cargo test --lib manual` rewrites it.

use crate::command::{self, Command, Handler};
use crate::{FEATURES, display};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");
const INTRODUCTION: &str = "\
# Commands and cvars

This page is made from the declarations that `help` reads. Names ignore letter case, and `<...>` must be given while
`[...]` may be. [Old commands](old-commands.md) maps those of the earlier mods to these. A name shown with `cmd` in
front is one that some clients keep for themselves; typed that way, it reaches the server from any client.
";

#[test]
fn the_manual_lists_every_command_cvar_and_hud_element() {
    let page = page();
    if std::env::var_os("JUMP_WRITE_DOCS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    let stored = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(stored == page, "docs/commands.md is out of date: run this test with JUMP_WRITE_DOCS=1");
}

fn page() -> String {
    let for_console = |command: &Command| matches!(command.handler, Handler::Console(_));
    let mut elements: Vec<[String; 2]> =
        display::all_widgets().map(|widget| [format!("`{}`", widget.name), widget.help.into()]).collect();
    elements.sort_by(|first, second| first[0].cmp(&second[0]));
    elements.dedup_by(|later, earlier| later[0] == earlier[0]);
    let cvars = FEATURES.iter().flat_map(|feature| feature.cvars());
    let cvars = cvars.map(|cvar| [format!("`{}`", cvar.name), code(cvar.default), cvar.help.into()]);
    [
        INTRODUCTION.to_owned(),
        section(
            "Players",
            "A `*` marks those that also work at the server's console, after `sv`.",
            ["Command", "What it does", "Also"],
            commands(|command| command.level == 0 && !for_console(command)).map(row),
        ),
        section(
            "Admins",
            "The levels are defaults; see [admin](admin.md). A `*` marks those that work at the console and over rcon.",
            ["Level", "Command", "What it does", "Also"],
            commands(|command| command.level > 0 && !for_console(command)).map(|command| {
                let [synopsis, help, aliases] = row(command);
                [command.level.to_string(), synopsis, help, aliases]
            }),
        ),
        section(
            "The console",
            "Type these after `sv`.",
            ["Command", "What it does", "Also"],
            commands(for_console).map(row),
        ),
        section("HUD elements", "`hud <element>` switches one.", ["Element", "What it shows"], elements.into_iter()),
        section("Cvars", "Set them in the server's config or with `+set`.", ["Cvar", "Default", "Meaning"], cvars),
    ]
    .join("\n")
}

fn commands(wanted: impl Fn(&Command) -> bool) -> impl Iterator<Item = &'static Command> {
    let mut commands: Vec<&Command> =
        command::all().filter(|command| !command.help.is_empty() && wanted(command)).collect();
    commands.sort_by_key(|command| (command.level, command.name()));
    commands.into_iter()
}

fn row(command: &Command) -> [String; 3] {
    let mark = if matches!(command.handler, Handler::Anyone(_)) { " *" } else { "" };
    let aliases: Vec<String> = command.names[1..].iter().map(|alias| code(&command::as_typed(alias))).collect();
    [code(&command.synopsis()) + mark, command.help.to_owned(), aliases.join(" ")]
}

fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{text}`") }
}

fn section<const N: usize>(
    title: &str,
    note: &str,
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: String =
        rows.map(|row| format!("| {} |\n", row.map(|cell| cell.replace('|', "\\|")).join(" | "))).collect();
    format!("## {title}\n\n{note}\n\n| {} |\n{}|\n{rows}", heading.join(" | "), "|---".repeat(N))
}
