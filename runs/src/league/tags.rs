//! What players can say a map is about. The list is fixed, so tags need no moderator and never split by spelling.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How many tags one player can give one map.
pub const MOST_PER_PLAYER: usize = 4;
/// A rating is from 1 to so many stars.
pub const MOST_STARS: u8 = 5;

const WORDS: [&str; 16] = [
    "strafe", "doubles", "ramps", "ladders", "ice", "water", "rockets", "grenades", "bfg", "pads", "precise", "maze",
    "speed", "short", "long", "pretty",
];

/// One word of the list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Tag(usize);

impl Tag {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..WORDS.len()).map(Self)
    }

    pub const fn as_str(self) -> &'static str {
        WORDS[self.0]
    }

    /// A map's tags, from how many players gave each: the most given first, without those that few agree with.
    pub fn agreed(mut given: Vec<(Self, u32)>) -> Vec<Self> {
        given.sort_by_key(|&(tag, players)| (std::cmp::Reverse(players), tag));
        let most = given.first().map_or(0, |&(_, players)| players);
        given.into_iter().filter(|&(_, players)| players * 4 >= most).map(|(tag, _)| tag).take(5).collect()
    }

    /// The words with commas between.
    pub fn list(tags: impl IntoIterator<Item = Self>) -> String {
        tags.into_iter().map(Self::as_str).collect::<Vec<_>>().join(", ")
    }
}

/// In any letter case, and in the singular too.
impl FromStr for Tag {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let is_meant =
            |tag: &Self| tag.as_str().trim_end_matches('s').eq_ignore_ascii_case(word.trim_end_matches(['s', 'S']));
        Self::all().find(is_meant).ok_or_else(|| format!("the tags are {}", Self::list(Self::all())))
    }
}

impl TryFrom<String> for Tag {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

impl From<Tag> for String {
    fn from(tag: Tag) -> Self {
        tag.as_str().to_owned()
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
