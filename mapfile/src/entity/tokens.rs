//! Splits entity text into braces and words.

use crate::text::{is_blank, starts_line_comment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Open,
    Close,
    Quoted(&'a str),
    Bare(&'a str),
}

/// Yields each token with its line.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn advance(&mut self, len: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(len);
        self.line += taken.matches('\n').count() as u32;
        self.rest = rest;
        taken
    }

    fn len_until(&self, end: impl Fn(char) -> bool) -> usize {
        self.rest.find(end).unwrap_or(self.rest.len())
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            self.advance(self.len_until(|c| !is_blank(c)));
            if starts_line_comment(self.rest) {
                self.advance(self.len_until(|c| c == '\n'));
            } else if self.rest.starts_with("/*") {
                self.advance(self.rest.find("*/").map_or(self.rest.len(), |end| end + 2));
            } else {
                return;
            }
        }
    }

    fn quoted(&mut self) -> &'a str {
        self.advance(1);
        let len = self.len_until(|c| c == '"');
        if self.lacks_closing_quote(len) {
            return self.advance(self.len_until(|c| c == '\n')).trim_end_matches(is_blank);
        }
        let value = self.advance(len);
        self.advance(1);
        value
    }

    /// Messages may span lines, but a quote that begins a word on a later line opens the next key.
    fn lacks_closing_quote(&self, len: usize) -> bool {
        let (value, after) = self.rest.split_at(len);
        let Some(after) = after.strip_prefix('"') else {
            return true;
        };
        let starts_a_line =
            value.rsplit_once('\n').is_some_and(|(_, last)| last.chars().all(|c| is_blank(c) || c == '{'));
        starts_a_line && after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    fn bare(&mut self) -> &'a str {
        let len = self.len_until(|c| is_blank(c) || matches!(c, '"' | '{' | '}'));
        let len = self.rest[..len].find("//").unwrap_or(len);
        let word = self.advance(len);
        // A closing quote whose opening one is missing.
        if self.rest.strip_prefix('"').is_some_and(|after| after.chars().next().is_none_or(is_blank)) {
            self.advance(1);
        }
        word
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (u32, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_blanks_and_comments();
        let line = self.line;
        let token = match self.rest.chars().next()? {
            '"' => Token::Quoted(self.quoted()),
            brace @ ('{' | '}') => {
                self.advance(1);
                if brace == '{' { Token::Open } else { Token::Close }
            }
            _ => Token::Bare(self.bare()),
        };
        Some((line, token))
    }
}
