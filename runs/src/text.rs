//! Quake 2 text is bytes. It crosses JSON and SQL as a string in which byte n is code point n.

use std::io::Read;

/// A file that a person saved, without its byte order mark, and in UTF-8 if it was in UTF-16.
/// Any other file comes back as it is, since its bytes may be the game's own.
pub fn decode_file(file: &[u8]) -> Vec<u8> {
    // Settings and old records in UTF-16 without a mark have always been read, and no library looks for that.
    let unmarked = match file {
        [1..=255, 0, 1..=255, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    };
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(unmarked).bom_override(true).utf8_passthru(true).strip_bom(true);
    let mut text = Vec::with_capacity(file.len());
    decoder.build(file).read_to_end(&mut text).expect("a slice can be read");
    // That is what half a character becomes, as when a line end or Ctrl-Z was added to UTF-16.
    if text.ends_with("\u{fffd}".as_bytes()) && text != file {
        text.truncate(text.len() - '\u{fffd}'.len_utf8());
    }
    text
}

/// Carries game bytes in a string without loss.
pub fn from_bytes(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text.to_owned(),
        _ => bytes.iter().copied().map(char::from).collect(),
    }
}

/// Undoes [`from_bytes`]. `None` if a character is above U+00FF, and so never was a game byte.
pub fn to_bytes(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|c| u8::try_from(c).ok()).collect()
}

/// Like [`to_bytes`], with `?` for each character that the game cannot show.
pub fn to_bytes_lossy(text: &str) -> Vec<u8> {
    // With room for the line end that a print adds.
    let mut bytes = Vec::with_capacity(text.len() + 1);
    if text.is_ascii() {
        bytes.extend_from_slice(text.as_bytes());
    } else {
        bytes.extend(text.chars().map(lossy_byte));
    }
    bytes
}

fn lossy_byte(character: char) -> u8 {
    u8::try_from(character).unwrap_or(b'?')
}

/// Printable ASCII of the same length, for display only: distinct texts can look alike.
pub fn plain(bytes: &[u8]) -> String {
    bytes.iter().copied().map(plain_char).collect()
}

/// The same for game text, with its lines kept and each ended.
pub fn plain_lines(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len() + 1);
    for line in text.lines() {
        bytes.extend(line.chars().map(|c| plain_char(lossy_byte(c)) as u8));
        bytes.push(b'\n');
    }
    bytes
}

/// The high bit only colours a glyph; the font has brackets and digits among the control codes.
fn plain_char(byte: u8) -> char {
    match byte & 0x7f {
        0x10 => '[',
        0x11 => ']',
        digit @ 0x12..=0x1b => char::from(b'0' + digit - 0x12),
        printable @ b' '..=b'~' => char::from(printable),
        _ => '.',
    }
}

/// For `#[serde(with = "jump_runs::text::lossless")]` on a `Vec<u8>` of game text.
pub mod lossless {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    /// Writes the bytes as a string.
    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&super::from_bytes(bytes))
    }

    /// Reads a string of characters up to U+00FF.
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        super::to_bytes(&String::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("game text holds only characters up to U+00FF"))
    }
}
