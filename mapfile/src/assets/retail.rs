//! Quake 2's own files, which every player has and nobody may pass on.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Folders with a final slash, and files without their extensions.
static NAMES: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let lines = include_str!("retail.txt").lines().filter(|line| !line.starts_with('#'));
    let groups = lines.filter_map(|line| line.split_once(' '));
    let names = groups.flat_map(|(start, ends)| ends.split(' ').map(move |end| format!("{start}{end}")));
    names.flat_map(|name| numbered(&name)).collect()
});

/// Whether a game path is that of a retail file, or of a copy of one in another format.
pub fn is_retail(path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    // A sky's six faces end in two letters each.
    let name = if path.starts_with("env/") { stem.get(..stem.len().saturating_sub(2)).unwrap_or(stem) } else { stem };
    NAMES.contains(name) || path.match_indices('/').any(|(at, _)| NAMES.contains(&path[..=at]))
}

/// `amb[1-3]` stands for `amb1`, `amb2` and `amb3`.
fn numbered(name: &str) -> Vec<String> {
    let expanded = || {
        let (start, rest) = name.split_once('[')?;
        let (range, end) = rest.split_once(']')?;
        let (first, last) = range.split_once('-')?;
        Some((first.parse::<u8>().ok()?..=last.parse().ok()?).map(|number| format!("{start}{number}{end}")).collect())
    };
    expanded().unwrap_or_else(|| vec![name.to_owned()])
}
