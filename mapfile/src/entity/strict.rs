//! Entity text as the original game's `ED_ParseEdict` reads it, which forgives nothing.

use super::{Entity, Source, parse::MOST_KEYS};

/// The entities before the first fault, and that fault's line.
pub(crate) fn parse_strictly(text: &str, source: Source) -> (Vec<Entity>, Option<u32>) {
    let mut words = Words { rest: text.split('\0').next().unwrap_or_default(), line: 1 };
    let mut entities = Vec::new();
    while let Some(opening) = words.next() {
        let line = words.line;
        match opening.starts_with('{').then(|| words.entity(source)).flatten() {
            Some(entity) if entity.classname().is_empty() => {}
            Some(entity) => entities.push(entity),
            None => return (entities, Some(line)),
        }
    }
    (entities, None)
}

struct Words<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Words<'a> {
    fn entity(&mut self, source: Source) -> Option<Entity> {
        let mut entity = Entity { pairs: Vec::new(), source, line: self.line };
        loop {
            let key = self.next()?;
            if key.starts_with('}') {
                return Some(entity);
            }
            let value = self.next().filter(|value| !value.starts_with('}'))?;
            if entity.pairs.len() < MOST_KEYS {
                entity.insert(key, value.to_owned());
            }
        }
    }

    /// As `COM_Parse`, to which a byte above 127 is negative and so counts as space.
    fn next(&mut self) -> Option<&'a str> {
        let is_space = |c: char| c <= ' ' || !c.is_ascii();
        self.take_until(|c| !is_space(c));
        while self.rest.starts_with("//") {
            self.take_until(|c| c == '\n');
            self.take_until(|c| !is_space(c));
        }
        let Some(quoted) = self.rest.strip_prefix('"') else {
            return Some(self.take_until(is_space)).filter(|word| !word.is_empty());
        };
        self.rest = quoted;
        let word = self.take_until(|c| c == '"');
        self.rest = self.rest.get(1..).unwrap_or_default();
        Some(word)
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        (self.rest, self.line) = (rest, self.line.saturating_add(taken.matches('\n').count() as u32));
        taken
    }
}
