use super::centered;
use crate::{Layout, X, Y, green};

const ROW_HEIGHT: i16 = 10;
const MAX_ROWS: usize = 16;
/// Any wider, and a board would reach the map's clock on a screen 640 wide.
const ROOMY_COLUMNS: usize = 64;
/// Stands in for the page number while pages are measured.
const WIDEST_PAGE_NOTE: &str = " (99/99)";

/// A table of text, split into as many pages as the size of a layout demands.
#[derive(Clone, Debug, Default)]
pub struct Board {
    pub title: String,
    pub columns: &'static [Column],
    pub rows: Vec<BoardRow>,
    pub footer: String,
}

/// A column's heading, and the side that its cells keep to. It is as wide as its widest cell.
#[derive(Clone, Copy, Debug)]
pub enum Column {
    Left(&'static str),
    Right(&'static str),
}

/// One line of a [`Board`].
#[derive(Clone, Debug)]
pub struct BoardRow {
    pub cells: Vec<String>,
    /// The viewer's own line is green.
    pub is_own: bool,
}

/// A board's lines, with their columns lined up.
struct Lines {
    heading: String,
    rows: Vec<String>,
    width: usize,
}

impl Board {
    /// Adds to the footer what the marks in the last column mean, for those that appear.
    pub fn with_legend(mut self, marks: &[(char, &str)]) -> Self {
        for &(mark, meaning) in marks {
            if self.rows.iter().filter_map(|row| row.cells.last()).any(|marks| marks.contains(mark)) {
                self.footer += &format!("  {} {meaning}", green(mark));
            }
        }
        self
    }

    /// Draws every page; there is at least one.
    pub fn pages(&self) -> Vec<Layout> {
        let tight = self.pages_of(&self.lines(" "));
        let roomy = ["   ", "  "].into_iter().map(|gap| self.lines(gap)).filter(|lines| lines.width <= ROOMY_COLUMNS);
        // Spaces cost bytes, so columns stand apart only as far as takes no further page.
        roomy.map(|lines| self.pages_of(&lines)).find(|pages| pages.len() == tight.len()).unwrap_or(tight)
    }

    fn pages_of(&self, lines: &Lines) -> Vec<Layout> {
        let (whole, rows) = self.page(lines, &lines.rows, "");
        if rows == self.rows.len() {
            return vec![whole];
        }
        let (mut parts, mut rest) = (Vec::new(), &lines.rows[..]);
        while let Some(part) = rest.split_off(..self.page(lines, rest, WIDEST_PAGE_NOTE).1.max(1)) {
            parts.push(part);
        }
        let note = |number| format!(" ({number}/{})", parts.len());
        (1..).zip(&parts).map(|(number, part)| self.page(lines, part, &note(number)).0).collect()
    }

    fn lines(&self, gap: &str) -> Lines {
        let headings: Vec<String> =
            self.columns.iter().map(|&(Column::Left(name) | Column::Right(name))| name.into()).collect();
        let all = || self.rows.iter().map(|row| &row.cells).chain([&headings]);
        let widest =
            |column| all().filter_map(|cells| cells.get(column)).map(|cell: &String| cell.chars().count()).max();
        let widths: Vec<usize> = (0..headings.len()).filter_map(widest).collect();
        let line = |cells: &[String]| {
            let padded = cells.iter().zip(self.columns).zip(&widths).map(|((cell, column), &width)| match column {
                Column::Left(_) => format!("{cell:<width$}"),
                Column::Right(_) => format!("{cell:>width$}"),
            });
            padded.collect::<Vec<String>>().join(gap)
        };
        let rows = self.rows.iter().map(|row| if row.is_own { green(line(&row.cells)) } else { line(&row.cells) });
        let heading = line(&headings);
        Lines { rows: rows.collect(), width: heading.chars().count(), heading: green(heading) }
    }

    /// A page with as many of `rows` as fit, and how many those are.
    fn page(&self, lines: &Lines, rows: &[String], note: &str) -> (Layout, usize) {
        let left = X::Middle(160 - lines.width.min(80) as i16 * 4);
        let rows = rows.iter().take(MAX_ROWS);
        let mut layout = Layout::default();
        layout.row(|row| {
            centered(row, 0, &green(format_args!("{}{note}", self.title)));
            centered(row, 32 + ROW_HEIGHT * rows.len().max(1) as i16, &self.footer);
            row.at(left, Y::Middle(16)).text(&lines.heading);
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

    fn board(rows: impl Iterator<Item = [String; 2]>) -> Board {
        let rows = rows.map(|cells| BoardRow { cells: cells.into(), is_own: false }).collect();
        let columns = &[Column::Left("Name"), Column::Right("Time")];
        Board { title: "Players".into(), columns, rows, footer: "f".repeat(40) }
    }

    fn text(board: &Board) -> String {
        board.pages().iter().map(|page| page.as_bytes().escape_ascii().to_string()).collect()
    }

    #[test]
    fn every_row_is_on_exactly_one_page() {
        let board = board((0..64).map(|number| [format!("<{number:02}>"), "x".repeat(50)]));
        assert!(board.pages().len() > 4);
        assert!(board.rows.iter().all(|row| text(&board).matches(&row.cells[0]).count() == 1));
        assert_eq!(Board::default().pages().len(), 1);
    }

    #[test]
    fn columns_are_as_wide_as_their_cells_and_never_touch() {
        let rows = [["Ann", "9.000"], ["Roberta", "14.608"]];
        let text = text(&board(rows.into_iter().map(|cells| cells.map(String::from))));
        assert!(text.contains("Ann        9.000") && text.contains("Roberta   14.608"), "{text}");
    }
}
