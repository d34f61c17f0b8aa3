//! How a player's name is typed, in the game and on the website.

use std::fmt::Write;
use std::str::FromStr;

use crate::{InvalidPlayerName, PlayerName, text};

/// Words that some command takes for something else than a name.
const KEYWORDS: [&str; 7] = ["self", "me", "all", "yes", "no", "now", "*"];

/// What somebody typed for a name. No name holds a backslash, so `\xe1` can stand for any byte, and a word with a
/// backslash is never a number or a keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling(pub PlayerName);

/// How well a [`Spelling`] fits a name, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// But for letter case.
    Exact,
    /// But for colour and padding, or with `_` for a space.
    Alike,
    Part,
}

/// Several names fit equally well.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("That fits several players: {}", .0.join(", "))]
pub struct Ambiguous(Vec<String>);

impl Spelling {
    /// A word that means this name and nothing else, and that a client's console passes on as it is.
    pub fn of(name: PlayerName) -> String {
        let is_keyword = KEYWORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(name.as_bytes()));
        let mut word = String::from(if is_keyword || name.as_bytes()[0] == b'#' { "\\" } else { "" });
        for &byte in name.as_bytes() {
            match byte {
                b'"' | b';' | b'$' | b'/' | b'%' | b'\\' | ..=b' ' | 0x7f.. => _ = write!(word, "\\x{byte:02x}"),
                _ => word.push(char::from(byte)),
            }
        }
        word
    }

    /// The number that a word of the form `#3` gives. Such a word is never a name.
    pub fn marked_number(word: &str) -> Option<u32> {
        word.strip_prefix('#').and_then(Self::bare_number)
    }

    /// The number that a word of digits gives, unless somebody has it as a name.
    pub fn bare_number(word: &str) -> Option<u32> {
        word.parse().ok().filter(|_| word.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// How well it fits a name, if at all.
    pub fn fit(self, name: PlayerName) -> Option<Fit> {
        if self.0.same_player(&name) {
            return Some(Fit::Exact);
        }
        let loose = |text: String| text.to_ascii_lowercase().replace(' ', "_");
        let (typed, whole) = (loose(text::plain(self.0.as_bytes())), loose(text::plain(name.as_bytes())));
        if typed == whole || self.0.looks_like(&name) {
            Some(Fit::Alike)
        } else {
            whole.contains(&typed).then_some(Fit::Part)
        }
    }

    /// The one of `candidates` whose name fits best, and no worse than `loosest`.
    pub fn choose<T>(
        self,
        candidates: impl IntoIterator<Item = (PlayerName, T)>,
        loosest: Fit,
    ) -> Result<Option<(PlayerName, T)>, Ambiguous> {
        let fitted = candidates.into_iter().filter_map(|candidate| Some((self.fit(candidate.0)?, candidate)));
        let mut fitting: Vec<_> = fitted.filter(|(fit, _)| *fit <= loosest).collect();
        let best = fitting.iter().map(|(fit, _)| *fit).min();
        fitting.retain(|(fit, _)| Some(*fit) == best);
        match fitting.len() {
            0 | 1 => Ok(fitting.pop().map(|(_, candidate)| candidate)),
            _ => Err(Ambiguous(fitting.iter().take(8).map(|(_, (name, _))| Self::of(*name)).collect())),
        }
    }
}

impl FromStr for Spelling {
    type Err = InvalidPlayerName;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let mut pieces = word.split('\\');
        let mut name = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let code = piece.strip_prefix('x').and_then(|rest| u8::from_str_radix(rest.get(..2)?, 16).ok());
            name.extend(code.map(char::from));
            name.push_str(if code.is_some() { &piece[3..] } else { piece });
        }
        name.parse().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_a_word_that_means_it_alone() {
        let odd = ["self", "#2", "a;b", "x41", "#x41", "Big Al", " "].map(|name| name.parse().unwrap());
        for name in (1..=255).map(|byte| PlayerName::truncated(&[b'a', byte, b'4', b'1'])).chain(odd) {
            let word = Spelling::of(name);
            assert!(word.bytes().all(|byte| byte.is_ascii_graphic() && !b"\";$".contains(&byte)), "{word}");
            assert!(Spelling::marked_number(&word).is_none() && !KEYWORDS.contains(&word.as_str()), "{word}");
            assert_eq!(word.parse(), Ok(Spelling(name)));
        }
    }

    #[test]
    fn the_best_fit_wins_and_a_tie_names_the_rivals() {
        let names = ["Ann", "\u{c1}nn", "Annette", "B\u{ef}b", "Bo\u{e2}", "Big Al", "Zed "];
        let choose = |word: &str| {
            let candidates = names.map(|name| (name.parse().unwrap(), name));
            let chosen = word.parse::<Spelling>().unwrap().choose(candidates, Fit::Part);
            chosen.map_or_else(|tie| tie.to_string(), |found| found.map_or("", |(_, name)| name).to_owned())
        };
        let typed = ["ANN", "\\xc1nn", "nette", "big_al", "zed", "Cy"];
        assert_eq!(typed.map(choose), ["Ann", "\u{c1}nn", "Annette", "Big Al", "Zed ", ""]);
        assert_eq!(choose("bob"), "That fits several players: B\\xefb, Bo\\xe2");
    }
}
