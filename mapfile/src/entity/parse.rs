//! Reads entity text. A fault costs the key or the entity that it is in, never the rest of the file.

use std::iter::Peekable;

use super::keys::{self, Form};
use super::tokens::{Token, Tokens};
use super::{Entity, Source};
use crate::warning::{FileWarnings, quoted};

/// Far more than the game reads; it bounds the work that one block of junk can cause.
pub(super) const MOST_KEYS: usize = 256;

/// Every entity of `text` that has a class name.
pub(crate) fn parse(text: &str, source: Source, warnings: &mut FileWarnings) -> Vec<Entity> {
    let mut parser = Parser { tokens: Tokens::new(text).peekable(), source, warnings };
    let mut entities = Vec::new();
    while let Some(&(line, token)) = parser.tokens.peek() {
        match token {
            Token::Open => {
                parser.tokens.next();
                entities.extend(parser.entity(line));
            }
            Token::Quoted(word) | Token::Bare(word) => {
                parser.skip_to_next_entity(line, &quoted(word));
            }
            Token::Close => parser.skip_to_next_entity(line, "}"),
        }
    }
    entities
}

struct Parser<'a, 'w, 'f> {
    tokens: Peekable<Tokens<'a>>,
    source: Source,
    warnings: &'w mut FileWarnings<'f>,
}

impl Parser<'_, '_, '_> {
    fn skip_to_next_entity(&mut self, line: u32, found: &str) {
        self.warnings.at(line, format!("{found} is outside any entity and is ignored; an entity starts with {{"));
        while self.tokens.next_if(|&(_, token)| token != Token::Open).is_some() {}
    }

    fn entity(&mut self, line: u32) -> Option<Entity> {
        let mut entity = Entity { pairs: Vec::new(), source: self.source, line };
        loop {
            match self.tokens.next_if(|&(_, token)| token != Token::Open) {
                Some((_, Token::Close)) => break,
                Some((line, Token::Quoted(key) | Token::Bare(key))) => self.pair(&mut entity, line, key.trim()),
                _ => {
                    self.warnings.at(line, "this entity is never closed; add a } after its last key");
                    break;
                }
            }
        }
        if entity.classname().is_empty() {
            if !entity.pairs.is_empty() {
                self.warnings.at(line, "this entity has no \"classname\" and is left out");
            }
            return None;
        }
        Some(entity)
    }

    fn pair(&mut self, entity: &mut Entity, line: u32, key: &str) {
        let key = key.to_ascii_lowercase();
        let Some(mut value) = self.value(line, &key) else {
            self.warnings.at(line, format!("{} has no value; write \"key\" \"value\" on one line", quoted(&key)));
            return;
        };
        // A compiled map keeps its case: it was played, and its records set, without the miswritten entity.
        if self.source != Source::Bsp {
            if key == "classname" {
                value = value.trim().to_ascii_lowercase();
            }
            if let Some(fault) = keys::fault(&key, &value, self.source) {
                self.warnings.at(line, fault);
            }
        }
        if entity.pairs.len() < MOST_KEYS {
            entity.insert(&key, value);
        }
    }

    fn value(&mut self, key_line: u32, key: &str) -> Option<String> {
        let &(line, token) = self.tokens.peek()?;
        // On a later line, a word with another after it is the next key.
        if line != key_line && self.starts_pair(line) {
            return None;
        }
        match token {
            Token::Open | Token::Close => None,
            Token::Quoted(value) => self.tokens.next().map(|_| value.to_owned()),
            Token::Bare(_) => Some(self.unquoted_value(line, key)),
        }
    }

    fn starts_pair(&self, line: u32) -> bool {
        matches!(self.tokens.clone().nth(1), Some((next, Token::Quoted(_) | Token::Bare(_))) if next == line)
    }

    /// Without quotes, only the key tells how many words belong to it.
    fn unquoted_value(&mut self, line: u32, key: &str) -> String {
        let most = match key {
            "message" | "mset" => usize::MAX,
            _ if keys::form_of(key) == Some(Form::Vector) => 3,
            _ => 1,
        };
        let mut words = Vec::new();
        while words.len() < most
            && let Some(&(next, Token::Bare(word))) = self.tokens.peek()
            && next == line
        {
            words.push(word);
            self.tokens.next();
        }
        words.join(" ")
    }
}
