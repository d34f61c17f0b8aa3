//! The layout language that status bars and layouts share.

use crate::line::game_byte;

/// The original client drops a longer token.
const MAX_TOKEN: usize = 120;

/// A column, in pixels. Characters are 8 wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum X {
    /// From the left edge.
    Left(i16),
    /// Leftward from the right edge.
    Right(i16),
    /// Within a 320 by 240 box in the middle of the screen.
    Middle(i16),
}

/// A row, in pixels. Characters are 8 high.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Y {
    /// From the top edge.
    Top(i16),
    /// Upward from the bottom edge.
    Bottom(i16),
    /// Within a 320 by 240 box in the middle of the screen.
    Middle(i16),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub(crate) bytes: Vec<u8>,
    cursor: (Option<X>, Option<Y>),
}

impl Script {
    /// Moves the cursor, saying only what changes.
    pub(crate) fn move_to(&mut self, x: X, y: Y) {
        if self.cursor.0.replace(x) != Some(x) {
            match x {
                X::Left(pixels) => self.command("xl", &[pixels.into()]),
                X::Right(pixels) => self.command("xr", &[-i32::from(pixels)]),
                X::Middle(pixels) => self.command("xv", &[pixels.into()]),
            }
        }
        if self.cursor.1.replace(y) != Some(y) {
            match y {
                Y::Top(pixels) => self.command("yt", &[pixels.into()]),
                Y::Bottom(pixels) => self.command("yb", &[-i32::from(pixels)]),
                Y::Middle(pixels) => self.command("yv", &[pixels.into()]),
            }
        }
    }

    pub(crate) fn command(&mut self, word: &str, numbers: &[i32]) {
        self.word(word);
        numbers.iter().for_each(|number| self.word(&number.to_string()));
    }

    /// A command with one quoted argument. The language has no escapes, so quotes and line ends are replaced.
    pub(crate) fn quoted(&mut self, word: &str, text: &str) {
        self.word(word);
        self.bytes.push(b'"');
        self.bytes.extend(text.trim_end_matches(' ').chars().take(MAX_TOKEN).map(|c| match game_byte(c) {
            b'"' => b'\'',
            b'\n' => b' ',
            byte => byte,
        }));
        self.bytes.extend(b"\" ");
    }

    /// Ends an `if`. The client may have skipped the block, so the cursor is known only where the block left it alone.
    pub(crate) fn end_block(&mut self, cursor_before: (Option<X>, Option<Y>)) {
        self.word("endif");
        self.cursor.0 = self.cursor.0.filter(|&x| Some(x) == cursor_before.0);
        self.cursor.1 = self.cursor.1.filter(|&y| Some(y) == cursor_before.1);
    }

    pub(crate) fn cursor(&self) -> (Option<X>, Option<Y>) {
        self.cursor
    }

    fn word(&mut self, word: &str) {
        self.bytes.extend(word.as_bytes());
        self.bytes.push(b' ');
    }
}
