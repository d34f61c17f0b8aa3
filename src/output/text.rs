//! Shaping text for a line of the console.

const MAX_CHARACTERS: usize = 150;

/// Text that cannot forge a line of its own; `None` if nothing is left.
pub fn one_line(text: &str) -> Option<String> {
    let is_line_end = |c: char| matches!(c as u32 & 0x7f, 0x0a | 0x0d);
    let text: String = text.chars().filter(|&c| !is_line_end(c)).take(MAX_CHARACTERS).collect();
    Some(text.trim_matches(' ').to_owned()).filter(|text| !text.is_empty())
}

/// A length of time in its two largest units.
pub fn spell_duration(seconds: u64) -> String {
    let parts = [(seconds / 86400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "min"), (seconds % 60, "s")];
    let first = parts.iter().position(|&(count, _)| count > 0).unwrap_or(parts.len() - 1);
    parts[first..].iter().take(2).map(|(count, unit)| format!("{count} {unit}")).collect::<Vec<_>>().join(" ")
}
