//! Splits a file into words as the classic mod does, after undoing what Windows may have done to it.

use std::borrow::Cow;
use std::str::FromStr;

use super::Row;
use crate::text;

/// A run of bytes between white space.
#[derive(Debug, Clone, Copy)]
pub(super) struct Word<'a> {
    pub bytes: &'a [u8],
    pub line: u32,
}

impl Word<'_> {
    pub fn parse<T: FromStr>(&self) -> Option<T> {
        str::from_utf8(self.bytes).ok()?.parse().ok()
    }

    pub fn is(&self, marker: &str) -> bool {
        self.bytes.eq_ignore_ascii_case(marker.as_bytes())
    }

    pub fn row<T>(&self, value: Result<T, String>) -> Row<T> {
        Row { line: self.line, value }
    }
}

pub(super) fn split(file: &[u8]) -> Vec<Word<'_>> {
    let line_end = if file.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = (1..).zip(file.split(|&byte| byte == line_end));
    let words =
        lines.flat_map(|(line, bytes)| bytes.split(|&byte| is_space(byte)).map(move |bytes| Word { bytes, line }));
    words.filter(|word| !word.bytes.is_empty()).collect()
}

pub(super) fn lines<'a, 'b>(words: &'a [Word<'b>]) -> impl Iterator<Item = &'a [Word<'b>]> {
    words.chunk_by(|a, b| a.line == b.line)
}

/// Like [`split`], without lines that start with a comment mark and a space. The classic mod has no comments, but people
/// write them.
pub(super) fn split_uncommented(file: &[u8]) -> Vec<Word<'_>> {
    let is_comment = |line: &&[Word]| matches!(line[0].bytes, b"#" | b";" | b"//");
    lines(&split(file)).filter(|line| !is_comment(line)).flatten().copied().collect()
}

/// C's white space, and the zeros that a crash can leave at the end of a file.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, 0 | b'\t'..=b'\r' | b' ')
}

/// The words for a message: short, and safe on a terminal.
pub(super) fn quote(words: &[Word]) -> String {
    const LONGEST: usize = 60;
    let bytes = words.iter().flat_map(|word| [b" ", word.bytes]).flatten().skip(1);
    let bytes: Vec<u8> = bytes.copied().take(LONGEST + 1).collect();
    let more = if bytes.len() > LONGEST { "..." } else { "" };
    format!("\"{}{more}\"", text::plain(&bytes[..bytes.len().min(LONGEST)]))
}

/// The bytes that a file had before an editor saved it as Unicode or a copy ended it with Ctrl-Z.
pub(super) fn original(file: &[u8]) -> Cow<'_, [u8]> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        Cow::Owned(narrow(&String::from_utf16_lossy(&units)))
    };
    match file {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => utf16(file, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => utf16(file, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => str::from_utf8(rest).map_or(rest.into(), |text| narrow(text).into()),
        // Anywhere else, that byte is a digit of the game's font.
        [rest @ .., b'\n', 0x1a] => file[..=rest.len()].into(),
        _ => file.into(),
    }
}

/// What Windows reads bytes 0x80 to 0x9f as. It reads all others as the code point of the same number.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

fn narrow(text: &str) -> Vec<u8> {
    let byte = |c: char| u8::try_from(c).ok().or_else(|| Some(0x80 + WINDOWS_1252.chars().position(|w| w == c)? as u8));
    text.chars().filter(|&c| c != '\u{feff}').map(|c| byte(c).unwrap_or(b'?')).collect()
}
