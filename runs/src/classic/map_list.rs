//! `maplist.ini`, as either earlier mod or a person writes it.

use super::Row;
use super::words::{self, Word};
use crate::MapName;

/// An entry of the map list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedMap {
    pub name: MapName,
    /// 0 unless the file counts plays.
    pub plays: u32,
}

/// Reads the maps in order, repeats included.
///
/// Under the classic mod's `[maplist]` line a name may start with `#`. Without that line, `#` starts a comment.
pub fn read_map_list(file: &[u8]) -> Vec<Row<ListedMap>> {
    let file = words::original(file);
    let words = words::split(&file);
    let counts_plays = words.iter().any(|word| word.is("[JumpMod067]"));
    let is_classic = counts_plays || words.iter().any(|word| word.is("[maplist]"));
    let starts_comment = |word: &Word| match word.bytes {
        [b';', ..] | [b'/', b'/', ..] | [b'#'] => true,
        [b'#', ..] => !is_classic,
        _ => false,
    };
    let mut entries = words::lines(&words)
        .flat_map(|line| line.iter().take_while(|word| !starts_comment(word)))
        .take_while(|word| !word.is("###"))
        .filter(|word| !matches!(word.bytes, [b'[', .., b']']))
        .peekable();
    let mut rows = Vec::new();
    while let Some(word) = entries.next() {
        let plays = entries.next_if(|next| counts_plays && next.parse::<i64>().is_some()).and_then(Word::parse);
        let name = MapName::new(bare(word.bytes)).map_err(|error| format!("{}: {error}", words::quote(&[*word])));
        rows.push(word.row(name.map(|name| ListedMap { name, plays: plays.unwrap_or(0) })));
    }
    rows
}

/// Writes a list that this mod and both earlier ones read.
pub fn write_map_list(maps: &[MapName]) -> Vec<u8> {
    let names: String = maps.iter().map(|map| format!("{map}\n")).collect();
    format!("[maplist]\n{names}###\n").into_bytes()
}

/// The name without quotes or `.bsp`.
fn bare(word: &[u8]) -> &[u8] {
    let name = word.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(word);
    match name.split_last_chunk::<4>() {
        Some((stem, extension)) if extension.eq_ignore_ascii_case(b".bsp") => stem,
        _ => name,
    }
}
