//! A small bitmap font for signs and digit boards.

/// Bytes 32 to 127, sixteen to a band; the last is a pointer.
const SHEET: &str = include_str!("font.txt");
const PER_BAND: i32 = 16;

/// The width of a character's cell, whose last column is blank.
pub(crate) const WIDTH: i32 = 6;
/// The height of a character's cell, whose last row is for descenders.
pub(crate) const HEIGHT: i32 = 8;

/// Whether a pixel of `text`, counted from its top left, is inked.
pub fn is_inked(text: &[u8], x: i32, y: i32) -> bool {
    if x < 0 || !(0..HEIGHT).contains(&y) {
        return false;
    }
    let Some(&character @ 32..=127) = text.get((x / WIDTH) as usize) else {
        return false;
    };
    let glyph = i32::from(character - 32);
    let row = SHEET.lines().nth((glyph / PER_BAND * (HEIGHT + 1) + y) as usize);
    let column = (glyph % PER_BAND * WIDTH + x % WIDTH) as usize;
    row.and_then(|row| row.as_bytes().get(column)) == Some(&b'#')
}
