use super::centered;
use crate::{Layout, X, Y, green};

/// The backdrop has room for this many characters.
const COLUMNS: usize = 26;
const ROWS: usize = 18;
const CURSOR: char = '\r';

/// A list to choose from, on the inventory's backdrop.
#[derive(Clone, Debug, Default)]
pub struct Menu {
    pub lines: Vec<MenuLine>,
    /// Which of the choices the cursor is on.
    pub cursor: usize,
}

/// One line of a [`Menu`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MenuLine {
    /// Centred and green.
    Title(String),
    /// Centred.
    Note(String),
    /// A label, and a detail at the right edge.
    Choice(String, String),
    Blank,
}

impl Menu {
    /// Draws the menu.
    pub fn layout(&self) -> Layout {
        let mut layout = Layout::default();
        layout.row(|row| {
            row.at(X::Middle(32), Y::Middle(8)).picture("inventory");
        });
        let mut choices = 0..;
        for (line, y) in self.lines.iter().take(ROWS).zip((32..).step_by(8)) {
            layout.row(|row| match line {
                MenuLine::Title(text) => centered(row, y, &green(format_args!("{text:.COLUMNS$}"))),
                MenuLine::Note(text) => centered(row, y, &format!("{text:.COLUMNS$}")),
                MenuLine::Choice(label, detail) => {
                    let width = (COLUMNS - 3).saturating_sub(detail.chars().count());
                    let text = format!("{label:width$.width$} {detail}");
                    let chosen = choices.next() == Some(self.cursor);
                    let text = if chosen { format!("{CURSOR} {}", green(text)) } else { format!("  {text}") };
                    row.at(X::Middle(56), Y::Middle(y)).text(&text);
                }
                MenuLine::Blank => {}
            });
        }
        layout
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cursor_counts_choices_only() {
        let choice = |label: &str| MenuLine::Choice(label.into(), "2".into());
        let menu = Menu { lines: vec![choice("a"), MenuLine::Blank, choice("b")], cursor: 1 };
        let text = menu.layout().as_bytes().escape_ascii().to_string();
        assert!(text.contains("yv 32 string \\\"  a  ") && text.contains("yv 48 string \\\"\\r \\xe2  "), "{text}");
    }
}
