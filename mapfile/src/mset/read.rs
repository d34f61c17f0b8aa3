//! Reads settings from `ent/<map>.cfg` and from the worldspawn key.

use super::{Mset, MsetError, Msets};
use crate::text::{checked_statements, is_blank};
use crate::warning::FileWarnings;

/// Applies lines of `name "value"`.
pub(crate) fn read_file(text: &str, msets: &mut Msets, warnings: &mut FileWarnings) {
    for (line, statement) in checked_statements(text, warnings) {
        let (name, value) = name_and_value(statement);
        if let Err(problem) = apply(msets, name, value) {
            warnings.at(line, problem);
        }
    }
}

fn name_and_value(statement: &str) -> (&str, &str) {
    let (mut name, mut value) = split(statement);
    // A line pasted from the console.
    if name.eq_ignore_ascii_case("mset") || name.eq_ignore_ascii_case("set") {
        (name, value) = split(value);
    }
    (unquote(name), unquote(value))
}

/// Whether a line of a file is about this setting, under any of its names.
pub(crate) fn is_about(statement: &str, mset: &Mset) -> bool {
    named_by_line(statement).is_some_and(|named| named.name == mset.name)
}

/// The setting that a line of a file is about.
pub(crate) fn named_by_line(line: &str) -> Option<&'static Mset> {
    find_or_complete(name_and_value(line.trim_matches(|c: char| !c.is_ascii_graphic())).0).ok()
}

/// Applies `name value name value ...`, written on `line`.
pub(crate) fn read_worldspawn(text: &str, line: u32, msets: &mut Msets, warnings: &mut FileWarnings) {
    for (name, value) in pairs(text) {
        if let Err(problem) = apply(msets, name, value) {
            warnings.at(line, format!("in the worldspawn key \"mset\", {problem}"));
        }
    }
}

/// The settings to which a worldspawn key gives a value, be it the default.
pub(crate) fn set_by_worldspawn(text: &str) -> impl Iterator<Item = &'static Mset> {
    pairs(text).filter(|(_, value)| !value.is_empty()).filter_map(|(name, value)| {
        find_or_complete(name).ok().filter(|mset| (mset.set)(&mut Msets::default(), value).is_some())
    })
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut words = text.split(is_separator).filter(|word| !word.is_empty()).peekable();
    // A missing value must not shift the pairs after it.
    std::iter::from_fn(move || {
        Some((words.next()?, words.next_if(|word| Mset::find(word).is_err()).unwrap_or_default()))
    })
}

/// Files are not held to the ranges, since records were set under whatever they say.
pub(crate) fn apply(msets: &mut Msets, name: &str, value: &str) -> Result<(), String> {
    let mset = find_or_complete(name).map_err(|error| error.to_string())?;
    let refusal = mset.refusal(value);
    if value.is_empty() || (mset.set)(msets, value).is_none() {
        return Err(format!("{refusal}; it stays {}", mset.value(msets)));
    }
    if !mset.kind.allows(value) {
        return Err(format!("{refusal}; {} is used", mset.value(msets)));
    }
    Ok(())
}

/// Classic takes any beginning of a name for the first setting that has it, and files rely on that.
fn find_or_complete(name: &str) -> Result<&'static Mset, MsetError> {
    Mset::find(name).or_else(|unknown| {
        let start = name.to_ascii_lowercase();
        Mset::ALL.iter().find(|mset| start.len() >= 3 && mset.name.starts_with(&start)).ok_or(unknown)
    })
}

pub(crate) fn split(statement: &str) -> (&str, &str) {
    let inside = statement.trim_start_matches('"');
    let (name, rest) = inside.split_at(inside.find(|c| is_separator(c) || c == '"').unwrap_or(inside.len()));
    let name_is_quoted = inside.len() < statement.len();
    let rest = rest.strip_prefix('"').filter(|_| name_is_quoted).unwrap_or(rest);
    (name, rest.trim_start_matches(is_separator))
}

fn is_separator(c: char) -> bool {
    is_blank(c) || matches!(c, '=' | ':')
}

pub(crate) fn unquote(text: &str) -> &str {
    let text = text.strip_prefix('\'').and_then(|inner| inner.strip_suffix('\'')).unwrap_or(text);
    text.trim_matches(|c| c == '"' || is_blank(c))
}
