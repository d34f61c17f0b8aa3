//! `maplist.ini`, as either earlier mod or a person writes it.

use std::collections::{HashMap, HashSet};

use super::Row;
use super::words::{self, Word};
use crate::MapName;

const END: &str = "###";

/// An entry of the map list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedMap {
    pub name: MapName,
    /// 0 unless the file counts plays.
    pub plays: u32,
}

/// A map list with all of its lines, so that an edit keeps what people wrote.
pub struct MapListFile {
    lines: Vec<Line>,
    counts_plays: bool,
    is_classic: bool,
}

struct Line {
    number: u32,
    text: Vec<u8>,
    /// Its maps, and what is wrong with its other words.
    entries: Vec<Result<ListedMap, String>>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    End,
    /// The play count of the map on the line before.
    Count,
}

/// Reads another mod's list as far as that mod does, repeats included.
pub fn read_map_list(file: &[u8]) -> Vec<Row<ListedMap>> {
    MapListFile::read(file, |_| false).rows_to_end()
}

/// Writes a list that this mod and both earlier ones read.
pub fn write_map_list(maps: &[MapName]) -> Vec<u8> {
    MapListFile::read(b"", |_| false).with_maps(maps)
}

impl MapListFile {
    /// Under the classic mod's `[maplist]` line a name that stands alone may start with `#` or hold a comma. Elsewhere
    /// `#` starts a comment, and a comma ends a name.
    ///
    /// Plain words after a line's first name are a remark, as in `1337 by Ann`, unless each of them `is_map`.
    pub fn read(file: &[u8], is_map: impl Fn(&MapName) -> bool) -> Self {
        let file = words::original(if file.trim_ascii().is_empty() { b"[maplist]\n###" } else { file });
        let has = |heading| words::split(&file).iter().any(|word| word.is(heading));
        let counts_plays = has("[JumpMod067]");
        let mut list = Self { lines: Vec::new(), counts_plays, is_classic: counts_plays || has("[maplist]") };
        let mut awaits_count = false;
        for (number, text) in words::numbered_lines(file.trim_ascii_end()) {
            let words = words::split(text);
            let mut line =
                Line { number, text: text.trim_ascii_end().to_vec(), entries: Vec::new(), kind: Kind::Plain };
            match words.as_slice() {
                [first, ..] if first.is(END) => line.kind = Kind::End,
                [count] if counts_plays && awaits_count && count.parse::<i64>().is_some() => {
                    let earlier = list.lines.iter_mut().rev().find_map(|line| line.entries.last_mut());
                    earlier.into_iter().flatten().for_each(|map| map.plays = count.parse().unwrap_or(0));
                    (line.kind, awaits_count) = (Kind::Count, false);
                }
                [] => {}
                words => {
                    line.entries = list.entries(words, &is_map);
                    awaits_count = words.len() == 1 && !line.entries.is_empty();
                }
            }
            list.lines.push(line);
        }
        list
    }

    /// Every map in order, repeats and those after `###` included, and whatever was not understood.
    pub fn rows(&self) -> impl Iterator<Item = Row<ListedMap>> {
        self.lines
            .iter()
            .flat_map(|line| line.entries.iter().map(|entry| Row { line: line.number, value: entry.clone() }))
    }

    /// The same, but what follows `###` is left out with that reason.
    pub fn rows_to_end(&self) -> Vec<Row<ListedMap>> {
        let end = self.end().unwrap_or(u32::MAX);
        let cut = |row: Row<ListedMap>| match row.value {
            Ok(map) if row.line > end => Row {
                value: Err(format!("{} is left out: it stands after the {END} that ends the list", map.name)),
                ..row
            },
            _ => row,
        };
        self.rows().map(cut).collect()
    }

    /// The line at which the classic mod stops reading.
    pub fn end(&self) -> Option<u32> {
        self.lines.iter().find(|line| line.kind == Kind::End).map(|line| line.number)
    }

    /// The file with these maps in this order. A map that stays keeps its line, and a line without one keeps its place.
    pub fn with_maps(&self, maps: &[MapName]) -> Vec<u8> {
        let wanted: HashSet<String> = maps.iter().map(MapName::key).collect();
        let mut lines_of: HashMap<String, Vec<u8>> = HashMap::new();
        // `None` is a place for a map.
        let mut places: Vec<Option<Vec<u8>>> = Vec::new();
        let mut end = None;
        for (index, line) in self.lines.iter().enumerate() {
            let listed: Vec<&ListedMap> = line.entries.iter().flatten().collect();
            let has_count_below = self.lines.get(index + 1).is_some_and(|next| next.kind == Kind::Count);
            match (line.kind, listed.len()) {
                (Kind::Count, _) => {}
                (Kind::End, _) if end.is_none() && line.text.trim_ascii() == END.as_bytes() => end = Some(END),
                (Kind::End, _) => {
                    end = Some(END);
                    places.push(Some([b"// ", &line.text[..]].concat()));
                }
                (_, 0) => places.push(Some(line.text.clone())),
                (_, 1) => {}
                // Its maps get a line each, and it stays as a comment for whatever else it says.
                _ => places.push(Some([b"// ", &line.text[..]].concat())),
            }
            for map in listed.iter().filter(|map| wanted.contains(&map.name.key())) {
                let is_whole = listed.len() == 1 && !has_count_below;
                let text = if is_whole { line.text.clone() } else { self.entry(&map.name, map.plays) };
                match lines_of.contains_key(&map.name.key()) {
                    true => places.push(Some([b"// ", &text[..]].concat())),
                    false => {
                        lines_of.insert(map.name.key(), text);
                        places.push(None);
                    }
                }
            }
        }
        let mut entries = maps.iter().map(|map| lines_of.remove(&map.key()).unwrap_or_else(|| self.entry(map, 0)));
        let mut lines: Vec<Vec<u8>> = places.into_iter().filter_map(|place| place.or_else(|| entries.next())).collect();
        lines.extend(entries.chain(end.map(Vec::from)));
        lines.into_iter().flat_map(|line| line.into_iter().chain([b'\n'])).collect()
    }

    fn entries(&self, line: &[Word], is_map: impl Fn(&MapName) -> bool) -> Vec<Result<ListedMap, String>> {
        let is_number = |word: &Word| word.parse::<i64>().is_some();
        let stands_alone = self.is_classic && line[1..].iter().all(is_number);
        let names: Vec<Word> = names(line, stands_alone).collect();
        let is_pasted = names.len() > 1 && line[0].bytes.iter().any(|byte| b",;\"".contains(byte));
        let is_sure = |word: &Word| {
            is_number(word) || bare(word.bytes) != word.bytes || MapName::new(word.bytes).is_ok_and(|map| is_map(&map))
        };
        let before_remark = match names.as_slice() {
            [_, rest @ ..] if is_pasted || rest.iter().all(is_sure) => names.len(),
            [_, count, ..] if is_number(count) => 2,
            _ => names.len().min(1),
        };
        let (names, remark) = names.split_at(before_remark);
        let mut entries: Vec<Result<ListedMap, String>> = Vec::new();
        let mut awaits_count = false;
        for word in names {
            if awaits_count && is_number(word) {
                entries.last_mut().into_iter().flatten().for_each(|map| map.plays = word.parse().unwrap_or(0));
                awaits_count = false;
            } else {
                let name = MapName::new(bare(word.bytes)).map(|name| ListedMap { name, plays: 0 });
                entries.push(name.map_err(|error| format!("{} is left out: {error}", words::quote(&[*word]))));
                awaits_count = true;
            }
        }
        if !remark.is_empty() {
            let remark = words::quote(remark);
            entries.push(Err(format!("{remark} is taken as a remark: put // before it, or give each map a line")));
        }
        entries
    }

    /// A name that would be taken for a comment, a heading, the list's end or a file's name is written as its file's.
    fn entry(&self, map: &MapName, plays: u32) -> Vec<u8> {
        let name = match map.as_str().as_bytes() {
            [b'#', ..] if !self.is_classic => format!("maps/{map}.bsp"),
            b"#" | b"###" | [b'[', .., b']'] | [.., b','] => format!("{map}.bsp"),
            _ if map.key().ends_with(".bsp") => format!("{map}.bsp"),
            _ => map.to_string(),
        };
        if self.counts_plays { format!("{name} {plays}") } else { name }.into_bytes()
    }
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
