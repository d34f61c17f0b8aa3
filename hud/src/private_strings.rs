//! Configstrings that differ from client to client.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use crate::{Line, slots};

const DIGESTS: usize = 32;

/// One client's own configstrings: what it should have, and which of them it has yet to be sent.
#[derive(Clone, Debug, Default)]
pub struct PrivateStrings {
    /// In order of index.
    entries: Vec<Entry>,
    /// By [`Entry::text`]. They lie apart, so that a search or a flush reads little memory.
    texts: Vec<Text>,
    /// Most values are set again in every frame and do not change. These say so without a search: each is the hash of
    /// the latest index and value that fell to its place.
    digests: [u64; DIGESTS],
    has_unsent: bool,
    /// The strings that the client must lose before it is sent its next status bar.
    erasures: Vec<u16>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    index: u16,
    text: u16,
    is_unsent: bool,
}

#[derive(Clone, Debug, Default)]
struct Text {
    wanted: Line,
    sent: Option<Line>,
}

impl PrivateStrings {
    /// Says what a configstring should hold. Only the latest value is sent, and only if it differs from the last.
    pub fn set(&mut self, index: u16, wanted: Line) {
        // Most lines are empty most of the time, and text takes longer to hash.
        let text = wanted.as_bytes();
        let is_new = if text.is_empty() { self.is_new(index, ()) } else { self.is_new(index, text) };
        if is_new {
            self.change(index, wanted);
        }
    }

    /// Whether a configstring may have been set from anything but `origin` last. If so, call [`Self::change`].
    pub(crate) fn is_new(&mut self, index: u16, origin: impl Hash) -> bool {
        let digest = FixedState::default().hash_one((index, origin));
        std::mem::replace(&mut self.digests[usize::from(index) % DIGESTS], digest) != digest
    }

    pub(crate) fn change(&mut self, index: u16, wanted: Line) {
        self.has_unsent = true;
        let place = self.entries.binary_search_by_key(&index, |entry| entry.index).unwrap_or_else(|place| {
            self.entries.insert(place, Entry { index, text: self.texts.len() as u16, is_unsent: true });
            self.texts.push(Text::default());
            place
        });
        let entry = &mut self.entries[place];
        entry.is_unsent = true;
        self.texts[usize::from(entry.text)].wanted = wanted;
    }

    /// What a configstring should hold, if it has been set.
    pub fn get(&self, index: u16) -> Option<&[u8]> {
        let place = self.entries.binary_search_by_key(&index, |entry| entry.index).ok()?;
        Some(self.texts[usize::from(self.entries[place].text)].wanted.as_bytes())
    }

    /// Empties a configstring, and has that sent by [`Self::flush_erasures`] whatever it is set to meanwhile.
    pub(crate) fn erase(&mut self, index: u16) {
        self.set(index, Line::default());
        if !self.erasures.contains(&index) {
            self.erasures.push(index);
        }
    }

    /// Offers `send` each string to empty, and says whether all have gone.
    pub fn flush_erasures(&mut self, mut send: impl FnMut(u16) -> bool) -> bool {
        self.erasures.retain(|&index| {
            let Some(entry) = self.entries.iter_mut().find(|entry| entry.index == index) else { return false };
            let sent = self.texts[usize::from(entry.text)].sent.get_or_insert_default();
            let is_waiting = !sent.as_bytes().is_empty() && !send(index);
            if !is_waiting {
                (*sent, entry.is_unsent, self.has_unsent) = (Line::default(), true, true);
            }
            is_waiting
        });
        self.erasures.is_empty()
    }

    /// Has a configstring sent again, whatever the client is thought to have.
    pub fn resend(&mut self, index: u16) {
        if let Ok(place) = self.entries.binary_search_by_key(&index, |entry| entry.index) {
            let entry = &mut self.entries[place];
            (self.texts[usize::from(entry.text)].sent, entry.is_unsent, self.has_unsent) = (None, true, true);
        }
    }

    /// Has the status lines sent again.
    pub fn resend_status_lines(&mut self) {
        slots::STATUS.into_iter().for_each(|slot| self.resend(slots::text_string(slot)));
    }

    /// Offers each unsent value to `send`, which says whether it went.
    pub fn flush(&mut self, mut send: impl FnMut(u16, &[u8]) -> bool) {
        if !std::mem::take(&mut self.has_unsent) {
            return;
        }
        for entry in self.entries.iter_mut().filter(|entry| entry.is_unsent) {
            let text = &mut self.texts[usize::from(entry.text)];
            entry.is_unsent = text.sent.as_ref() != Some(&text.wanted) && !send(entry.index, text.wanted.as_bytes());
            if !entry.is_unsent {
                text.sent = Some(text.wanted.clone());
            }
            self.has_unsent |= entry.is_unsent;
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
    }

    #[test]
    fn a_value_that_comes_back_is_sent_unless_the_client_still_has_it() {
        let mut strings = PrivateStrings::default();
        for (values, sent) in [(&["a"][..], &["7 a"][..]), (&["b", "a"], &[]), (&["b"], &["7 b"]), (&["a"], &["7 a"])] {
            values.iter().for_each(|&value| strings.set(7, value.into()));
            assert_eq!(flushed(&mut strings, true), sent);
        }
        strings.set(7 + DIGESTS as u16, "a".into());
        assert_eq!(flushed(&mut strings, true), ["39 a"]);
    }
}
