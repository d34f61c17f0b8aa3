//! Paged lists for a console of 80 columns.

use jump_hud::green;
use jump_sql::{Page, Paged};

use crate::command::{Args, Refusal};

/// Of a list at the console.
pub const FIRST_PAGE: Page = Page::first(20);

/// The page that an argument asks for; the first if it is missing.
pub fn page_at(args: &Args, index: usize) -> Result<Page, Refusal> {
    let marked = args.get(index).and_then(jump_runs::Spelling::marked_number);
    let number = if marked.is_some() { marked } else { args.optional(index)? };
    Ok(Page { number: number.unwrap_or(1).max(1), ..FIRST_PAGE })
}

/// Words in as many indented lines as they need.
pub fn wrap(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        let word = word.as_ref();
        match lines.last_mut().filter(|line| line.len() + word.len() < Table::COLUMNS) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!(" {word}")),
        }
    }
    lines.join("\n")
}

/// A title, column names, rows and notes.
pub struct Table {
    lines: Vec<String>,
}

impl Table {
    /// A console of 80 columns wraps after this many.
    pub const COLUMNS: usize = 78;

    /// Begins a list.
    pub fn new(title: impl Into<String>, heading: impl AsRef<str>) -> Self {
        Self { lines: vec![title.into(), green(heading.as_ref().trim_end())] }
    }

    /// Adds a line.
    pub fn row(&mut self, row: impl AsRef<str>) {
        self.lines.push(row.as_ref().trim_end().to_owned());
    }

    /// Adds a line, which stands out if it is the reader's own.
    pub fn row_of(&mut self, is_own: bool, row: String) {
        self.row(if is_own { green(row.trim_end()) } else { row });
    }

    /// Adds the page number and, if there are more pages, how `command` shows the next.
    pub fn page<T>(&mut self, paged: &Paged<T>, noun: &str, command: &str) {
        let Paged { page, pages, total, .. } = paged;
        let plural = if *total == 1 { "" } else { "s" };
        let next = if page < pages { format!(" Next: {command} {}", page + 1) } else { String::new() };
        self.row(format!("Page {page} of {pages} ({total} {noun}{plural}).{next}"));
    }

    /// The lines to print.
    pub fn text(&self) -> String {
        self.lines.join("\n")
    }
}
