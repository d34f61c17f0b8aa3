//! Turns bytes into text, and evens out the ways in which editors save a file.

pub(crate) use jump_runs::text::{from_bytes, to_bytes_lossy as to_bytes};

use crate::warning::FileWarnings;

/// The text of a file that a person saved: no byte order mark, LF line ends, plain quotes and spaces.
pub fn from_saved_file(bytes: &[u8]) -> String {
    let text = from_bytes(&jump_runs::text::decode_file(bytes));
    // Marks can stand anywhere, since files get joined. Windows tools may end a file with Ctrl-Z.
    const TYPOGRAPHY: [(&str, &str); 7] = [
        ("\u{feff}", ""),
        ("\u{200b}", ""),
        ("\u{201c}", "\""),
        ("\u{201d}", "\""),
        ("\u{a0}", " "),
        ("\u{2212}", "-"),
        ("\u{1a}", ""),
    ];
    let plain = |text: String, (from, to): &(&str, &str)| text.replace(&from_bytes(from.as_bytes()), to);
    TYPOGRAPHY.iter().fold(text, plain).replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether the engine counts `c` as space between words.
pub(crate) fn is_blank(c: char) -> bool {
    c <= ' '
}

/// The numbered lines that say something, trimmed and without their comments.
pub(crate) fn statements(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let mut in_block_comment = false;
    (1..).zip(text.lines()).filter_map(move |(number, line)| {
        let mut line = line.trim_matches(is_blank);
        if in_block_comment || line.starts_with("/*") {
            let after = line.split_once("*/");
            in_block_comment = after.is_none();
            line = after?.1;
        }
        let line = before_comment(line).trim_matches(is_blank);
        (!line.is_empty()).then_some((number, line))
    })
}

/// The same, with a warning if a comment hides the rest of the file.
pub(crate) fn checked_statements<'a>(
    text: &'a str,
    warnings: &mut FileWarnings,
) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
    let opening = (1..).zip(text.lines()).fold(None, |opening, (number, line)| match line.contains("*/") {
        true => None,
        false => opening.or(line.trim_matches(is_blank).starts_with("/*").then_some(number)),
    });
    if let Some(line) = opening {
        warnings.at(line, "this comment has no */, so the rest of the file is ignored");
    }
    statements(text)
}

/// Puts `new` in place of each statement that `is_old`, or at the end if none is. Comments stay.
pub(crate) fn with_statement(text: &str, new: &str, is_old: impl Fn(&str) -> bool) -> String {
    let (mut edited, mut copied) = (String::new(), 0);
    for (_, old) in statements(text).filter(|(_, statement)| is_old(statement)) {
        let start = old.as_ptr().addr() - text.as_ptr().addr();
        edited.extend([&text[copied..start], new]);
        copied = start + old.len();
    }
    let addition = (copied == 0).then_some(new);
    edited.push_str(&text[copied..]);
    edited.lines().chain(addition).flat_map(|line| [line, "\n"]).collect()
}

fn before_comment(line: &str) -> &str {
    let mut in_quotes = false;
    for (at, c) in line.char_indices() {
        in_quotes ^= c == '"';
        if !in_quotes && (starts_line_comment(&line[at..]) || line[at..].starts_with("/*")) {
            return &line[..at];
        }
    }
    line
}

/// Whether `text` begins with any of the marks that admins use for a comment.
pub(crate) fn starts_line_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with([';', '#'])
}
