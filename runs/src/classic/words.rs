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
    let words = numbered_lines(file)
        .flat_map(|(line, bytes)| bytes.split(|&byte| is_space(byte)).map(move |bytes| Word { bytes, line }));
    words.filter(|word| !word.bytes.is_empty()).collect()
}

pub(super) fn numbered_lines(file: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    let line_end = if file.contains(&b'\n') { b'\n' } else { b'\r' };
    (1..).zip(file.split(move |&byte| byte == line_end))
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
    match (text::decode_file(file), file) {
        (decoded, _) if decoded != file => {
            String::from_utf8(decoded).map_or_else(|raw| raw.into_bytes(), |text| narrow(&text)).into()
        }
        // Anywhere else, that byte is a digit of the game's font.
        (_, [rest @ .., b'\n', 0x1a]) => file[..=rest.len()].into(),
        _ => file.into(),
    }
}

/// The editor had read the bytes as Windows-1252, or as Latin-1.
fn narrow(text: &str) -> Vec<u8> {
    let byte = |c: char| {
        let mut buffer = [0; 4];
        let (bytes, _, is_foreign) = encoding_rs::WINDOWS_1252.encode(c.encode_utf8(&mut buffer));
        u8::try_from(c).unwrap_or(if is_foreign { b'?' } else { bytes[0] })
    };
    text.chars().filter(|&c| c != '\u{feff}').map(byte).collect()
}
