//! Short text in the game's character set.

use std::fmt;

use arrayvec::ArrayVec;

/// The text in the font's alternate colour.
pub fn green(text: impl fmt::Display) -> String {
    text.to_string().chars().map(|c| if c.is_ascii_graphic() { char::from(c as u8 | 0x80) } else { c }).collect()
}

pub(crate) fn game_byte(character: char) -> u8 {
    u8::try_from(character).ok().filter(|&byte| byte != 0).unwrap_or(b'?')
}

/// As much text as one configstring holds. Writing never fails or allocates: what does not fit is left off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line(ArrayVec<u8, 63>);

impl Line {
    /// Appends text; this is what `write!` calls.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        // Only a broken `Display` can fail, and then the line is just shorter.
        let _ = fmt::write(self, text);
    }

    /// Appends game bytes, none of which is 0.
    pub fn extend(&mut self, bytes: &[u8]) {
        // It is cut to fit.
        let _ = self.0.try_extend_from_slice(&bytes[..bytes.len().min(self.0.remaining_capacity())]);
    }

    /// Appends text in the alternate colour.
    pub fn green(&mut self, text: impl fmt::Display) {
        let start = self.0.len();
        write!(self, "{text}");
        self.0[start..].iter_mut().filter(|byte| byte.is_ascii_graphic()).for_each(|byte| *byte |= 0x80);
    }

    /// Appends a status line: its label, ending in the same column as the others', and its value.
    pub fn labelled(&mut self, label: &str, value: impl fmt::Display) {
        write!(self, "{label:>6}: ");
        self.green(value);
    }

    /// Appends a status line of progress towards a total, if there is one.
    pub fn tally(&mut self, label: &str, counts: impl Into<[u16; 2]>) {
        if let [done, total @ (1..)] = counts.into() {
            self.labelled(label, format_args!("{done}/{total}"));
        }
    }

    /// Pads on the left, so that the text ends at column `width`.
    pub fn align_right(&mut self, width: usize) {
        if !self.0.is_empty() {
            let padding = width.min(self.0.capacity()).saturating_sub(self.0.len());
            self.0.extend(std::iter::repeat_n(b' ', padding));
            self.0.rotate_right(padding);
        }
    }

    /// Cuts the text to so many characters.
    pub fn truncate(&mut self, columns: usize) {
        self.0.truncate(columns);
    }

    /// How many more characters fit.
    pub fn room(&self) -> usize {
        self.0.remaining_capacity()
    }

    /// The game's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend(text.chars().take(self.room()).map(game_byte));
        Ok(())
    }
}

impl From<&str> for Line {
    fn from(text: &str) -> Self {
        let mut line = Self::default();
        write!(line, "{text}");
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_holds_game_bytes_up_to_its_limit() {
        let mut line = Line::from("\u{e9}\u{20ac}\0");
        line.green("a b");
        line.align_right(8);
        assert_eq!(line.as_bytes(), b"  \xe9??\xe1 \xe2");
        assert_eq!(Line::from("x".repeat(100).as_str()).as_bytes().len(), 63);
    }
}
