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
/// Under the classic mod's `[maplist]` line a name that stands alone may start with `#` or hold a comma. Elsewhere `#`
/// starts a comment, and a comma ends a name.
pub fn read_map_list(file: &[u8]) -> Vec<Row<ListedMap>> {
    let file = words::original(file);
    let words = words::split(&file);
    let counts_plays = words.iter().any(|word| word.is("[JumpMod067]"));
    let is_classic = counts_plays || words.iter().any(|word| word.is("[maplist]"));
    let mut rows: Vec<Row<ListedMap>> = Vec::new();
    let mut awaits_count = false;
    for line in words::lines(&words).take_while(|line| !line[0].is("###")) {
        let stands_alone = is_classic && line[1..].iter().all(|word| word.parse::<i64>().is_some());
        for (index, word) in names(line, stands_alone).enumerate() {
            match (word.parse::<i64>(), rows.last_mut()) {
                (Some(plays), Some(last)) if awaits_count && (counts_plays || index > 0) => {
                    last.value.iter_mut().for_each(|map| map.plays = u32::try_from(plays).unwrap_or(0));
                    awaits_count = false;
                }
                _ => {
                    let name = MapName::new(bare(word.bytes));
                    let name = name.map_err(|error| format!("{} is left out: {error}", words::quote(&[word])));
                    rows.push(word.row(name.map(|name| ListedMap { name, plays: 0 })));
                    awaits_count = true;
                }
            }
        }
    }
    rows
}

/// Writes a list that this mod and both earlier ones read.
pub fn write_map_list(maps: &[MapName]) -> Vec<u8> {
    let names: String = maps.iter().map(|map| entry(map) + "\n").collect();
    format!("[maplist]\n{names}###\n").into_bytes()
}

/// A name that would be taken for a comment, a heading, the list's end or a file's name is written as its file's.
fn entry(map: &MapName) -> String {
    let is_mistakable =
        matches!(map.as_str().as_bytes(), b"#" | b"###" | [b'[', .., b']'] | [.., b',']) || map.key().ends_with(".bsp");
    if is_mistakable { format!("{map}.bsp") } else { map.to_string() }
}

/// A line's words up to its comment, without section headings or the punctuation of a pasted list.
fn names<'a>(line: &[Word<'a>], stands_alone: bool) -> impl Iterator<Item = Word<'a>> {
    let is_comment = move |word: &&Word| match word.bytes {
        [b';', ..] | [b'/', b'/', ..] | [b'#'] => true,
        [b'#', ..] => !stands_alone,
        _ => false,
    };
    let is_punctuation = move |byte: &u8| b"\";".contains(byte) || *byte == b',' && !stands_alone;
    line.iter()
        .take_while(move |word| !is_comment(word))
        .flat_map(move |word| {
            word.bytes
                .split(is_punctuation)
                .map(|bytes| Word { bytes: bytes.strip_suffix(b",").unwrap_or(bytes), ..*word })
        })
        .filter(|word| !matches!(word.bytes, [] | [b'[', .., b']']))
}

/// People paste the output of `ls`.
fn bare(word: &[u8]) -> &[u8] {
    let name = word.strip_prefix(b"maps/").unwrap_or(word);
    match name.split_last_chunk::<4>() {
        Some((stem, extension)) if extension.eq_ignore_ascii_case(b".bsp") => stem,
        _ => name,
    }
}
