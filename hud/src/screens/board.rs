use super::centered;
use crate::{Layout, X, Y, green};

const ROW_HEIGHT: i16 = 10;
const MAX_ROWS: usize = 16;
/// Stands in for the page number while pages are measured.
const WIDEST_PAGE_NOTE: &str = " (999/999)";

/// A table of text, split into as many pages as the size of a layout demands.
#[derive(Clone, Debug, Default)]
pub struct Board {
    pub title: String,
    /// The columns' names. Its length centres the table.
    pub heading: String,
    pub rows: Vec<String>,
    pub footer: String,
}

impl Board {
    /// Draws every page; there is at least one.
    pub fn pages(&self) -> Vec<Layout> {
        let mut starts = vec![0];
        let mut next = self.page(0, usize::MAX, WIDEST_PAGE_NOTE).1.max(1);
        while next < self.rows.len() {
            starts.push(next);
            next += self.page(next, usize::MAX, WIDEST_PAGE_NOTE).1.max(1);
        }
        let count = starts.len();
        let ends = starts.iter().skip(1).copied().chain([self.rows.len()]);
        let pages = starts.iter().zip(ends).enumerate().map(|(index, (&start, end))| {
            let note = if count > 1 { format!(" ({}/{count})", index + 1) } else { String::new() };
            self.page(start, end - start, &note).0
        });
        pages.collect()
    }

    /// A page from row `first` on, and how many rows it holds.
    fn page(&self, first: usize, most: usize, note: &str) -> (Layout, usize) {
        let left = X::Middle(160 - self.heading.chars().count().min(80) as i16 * 4);
        let rows = self.rows.iter().skip(first).take(most.min(MAX_ROWS));
        let mut layout = Layout::default();
        layout.row(|row| {
            centered(row, 0, &green(format_args!("{}{note}", self.title)));
            centered(row, 34 + ROW_HEIGHT * rows.len().max(1) as i16, &self.footer);
            row.at(left, Y::Middle(16)).text(&green(&self.heading));
        });
        let drawn = rows.zip((28..).step_by(ROW_HEIGHT as usize)).take_while(|&(text, y)| {
            layout.row(|row| {
                row.at(left, Y::Middle(y)).text(text);
            })
        });
        let count = drawn.count();
        (layout, count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_on_exactly_one_page() {
        let rows: Vec<String> = (0..64).map(|number| format!("<{number:02}>{}", "x".repeat(50))).collect();
        let board = Board { title: "Players".into(), heading: "h".repeat(54), rows, footer: "f".repeat(40) };
        let pages = board.pages();
        let text: String = pages.iter().map(|page| page.as_bytes().escape_ascii().to_string()).collect();
        assert!(pages.len() > 4);
        assert!(board.rows.iter().all(|row| text.matches(row.as_str()).count() == 1));
        assert_eq!(Board::default().pages().len(), 1);
    }
}
