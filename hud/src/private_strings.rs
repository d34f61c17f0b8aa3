//! Configstrings that differ from client to client.

use crate::Line;

/// One client's own configstrings: what it should have, and which of them it has yet to be sent.
#[derive(Clone, Debug, Default)]
pub struct PrivateStrings {
    /// In order of index.
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    index: u16,
    wanted: Line,
    sent: Option<Line>,
}

impl PrivateStrings {
    /// Says what a configstring should hold. Only the latest value is sent, and only if it differs from the last.
    pub fn set(&mut self, index: u16, wanted: Line) {
        match self.entries.binary_search_by_key(&index, |entry| entry.index) {
            Ok(found) => self.entries[found].wanted = wanted,
            Err(place) => self.entries.insert(place, Entry { index, wanted, sent: None }),
        }
    }

    /// The server overwrote a configstring for everyone, so this client needs its own value again.
    pub fn overwritten(&mut self, index: u16) {
        self.entries.iter_mut().filter(|entry| entry.index == index).for_each(|entry| entry.sent = None);
    }

    /// Stops keeping a configstring.
    pub fn forget(&mut self, index: u16) {
        self.entries.retain(|entry| entry.index != index);
    }

    /// Offers each unsent value to `send`, which says whether it went.
    pub fn flush(&mut self, mut send: impl FnMut(u16, &[u8]) -> bool) {
        for entry in &mut self.entries {
            if entry.sent.as_ref() != Some(&entry.wanted) && send(entry.index, entry.wanted.as_bytes()) {
                entry.sent = Some(entry.wanted.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flushed(strings: &mut PrivateStrings, accept: bool) -> Vec<String> {
        let mut offered = Vec::new();
        strings.flush(|index, text| {
            offered.push(format!("{index} {}", text.escape_ascii()));
            accept
        });
        offered
    }

    #[test]
    fn only_changes_are_sent_and_a_refused_one_is_offered_again() {
        let mut strings = PrivateStrings::default();
        strings.set(7, "old".into());
        strings.set(7, "new".into());
        assert_eq!(flushed(&mut strings, false), ["7 new"]);
        assert_eq!(flushed(&mut strings, true), ["7 new"]);
        strings.set(7, "new".into());
        assert!(flushed(&mut strings, true).is_empty());
        strings.overwritten(7);
        assert_eq!(flushed(&mut strings, true), ["7 new"]);
    }
}
