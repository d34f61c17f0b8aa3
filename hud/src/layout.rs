//! A screen of text and pictures, such as a menu or a scoreboard.

use crate::script::{Script, X, Y};

/// Rows of drawing commands. It never outgrows what clients keep, and never holds half a row.
///
/// ```
/// use jump_hud::{Layout, X, Y};
///
/// let mut layout = Layout::default();
/// assert!(layout.row(|row| {
///     row.at(X::Middle(0), Y::Middle(8)).text("say \"hi\"");
/// }));
/// assert_eq!(layout.as_bytes(), b"xv 0 yv 8 string \"say 'hi'\" ");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Layout(Script);

impl Layout {
    /// Clients keep 1,023 bytes; a little less leaves the packet room for a frame.
    pub(crate) const MAX_BYTES: usize = 1000;

    /// Adds what `draw` draws, if all of it fits.
    pub fn row(&mut self, draw: impl FnOnce(&mut Row<'_>)) -> bool {
        let before = self.0.clone();
        draw(&mut Row(&mut self.0));
        let fits = self.0.bytes.len() <= Self::MAX_BYTES;
        if !fits {
            self.0 = before;
        }
        fits
    }

    /// The text to send.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.bytes
    }
}

/// Part of a [`Layout`] that is kept or cut as one.
pub struct Row<'a>(&'a mut Script);

impl Row<'_> {
    /// Sets the top left corner of what is drawn next.
    pub fn at(&mut self, x: X, y: Y) -> &mut Self {
        self.0.move_to(x, y);
        self
    }

    /// Draws one line of text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.0.quoted("string", text);
        self
    }

    /// Draws a picture from `pics/`.
    pub(crate) fn picture(&mut self, name: &'static str) -> &mut Self {
        self.0.quoted("picn", name);
        self
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_text_stays_text_in_whole_rows_within_the_limit(lines in prop::collection::vec("(?s).{0,200}", 0..40)) {
            let mut layout = Layout::default();
            let kept = lines.iter().filter(|line| layout.row(|row| { row.text(line); })).count();
            let bytes = layout.as_bytes();
            prop_assert!(bytes.len() <= Layout::MAX_BYTES && !bytes.contains(&0) && !bytes.contains(&b'\n'));
            let outside_quotes: Vec<u8> = bytes.split(|&byte| byte == b'"').step_by(2).flatten().copied().collect();
            prop_assert_eq!(outside_quotes, b"string  ".repeat(kept));
        }
    }
}
