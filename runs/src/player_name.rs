use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::text;

const GUEST_MARK: &str = "(guest)";

/// A player's name: 1 to 15 raw bytes, none of them zero.
///
/// `==` compares the exact spelling. Identity ignores ASCII case: see [`Self::key`] and [`Self::same_player`].
/// `Display` is plain ASCII and loses information; serde, [`Self::to_text`] and `parse` are lossless.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerName {
    bytes: [u8; Self::MAX_LEN],
    len: u8,
}

/// Why some text is not a [`PlayerName`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidPlayerName {
    #[error("a player's name cannot be empty")]
    Empty,
    #[error("a player's name has at most 15 characters, and this one has {0}")]
    TooLong(usize),
    #[error("a player's name holds only the game's characters, U+0001 to U+00FF")]
    ForeignCharacter,
}

impl PlayerName {
    /// The most bytes that the game shows of a name.
    pub(crate) const MAX_LEN: usize = 15;

    /// Takes the bytes as they are, or says why it cannot.
    pub fn new(name: impl AsRef<[u8]>) -> Result<Self, InvalidPlayerName> {
        let name = name.as_ref();
        match name.len() {
            0 => Err(InvalidPlayerName::Empty),
            len if len > Self::MAX_LEN => Err(InvalidPlayerName::TooLong(len)),
            _ if name.contains(&0) => Err(InvalidPlayerName::ForeignCharacter),
            _ => Ok(Self::truncated(name)),
        }
    }

    /// Makes a name of whatever a client sent: cut to size, and `unnamed` if nothing is left.
    pub fn truncated(name: &[u8]) -> Self {
        let len = name.iter().take(Self::MAX_LEN).take_while(|&&byte| byte != 0).count();
        if len == 0 {
            return Self::truncated(b"unnamed");
        }
        let mut bytes = [0; Self::MAX_LEN];
        bytes[..len].copy_from_slice(&name[..len]);
        Self { bytes, len: len as u8 }
    }

    /// The raw bytes, as the game prints them.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }

    /// The lossless string for SQL, JSON and URLs; `parse` reads it back.
    pub fn to_text(&self) -> String {
        text::from_bytes(self.as_bytes())
    }

    /// The name with ASCII letters in lower case: equal for all spellings of one player.
    pub fn folded(mut self) -> Self {
        self.bytes.make_ascii_lowercase();
        self
    }

    /// The lossless string that identifies the player, for a unique column or a map key.
    pub fn key(&self) -> String {
        self.folded().to_text()
    }

    /// Whether the names differ in ASCII case at most. High-bit twins are different players.
    pub fn same_player(&self, other: &Self) -> bool {
        self.folded() == other.folded()
    }

    /// What the name looks like on screen, without its case, colour and padding. A space counts as the `_` that the
    /// classic mod stored for it.
    pub fn likeness(&self) -> String {
        let is_padding = |byte: &u8| matches!(byte & 0x7f, 0..=0x0f | 0x1c..=b' ' | 0x7f);
        let bytes = self.as_bytes();
        let start = bytes.iter().position(|byte| !is_padding(byte)).unwrap_or(0);
        let end = bytes.iter().rposition(|byte| !is_padding(byte)).map_or(0, |last| last + 1);
        text::plain(&bytes[start..end]).to_ascii_lowercase().replace(' ', "_")
    }

    /// As the classic mod stored it, with `_` for each space.
    pub fn underscored(&self) -> Self {
        Self::truncated(&Vec::from_iter(self.as_bytes().iter().map(|&byte| if byte == b' ' { b'_' } else { byte })))
    }

    /// What a player goes by who has this name without its owner's login.
    pub fn as_guest(&self) -> Self {
        let kept = self.as_bytes().len().min(Self::MAX_LEN - GUEST_MARK.len());
        Self::truncated(&[&self.as_bytes()[..kept], GUEST_MARK.as_bytes()].concat())
    }

    /// Whether it looks like a name that [`Self::as_guest`] gives. Nobody can claim such a name.
    pub fn is_guests(&self) -> bool {
        self.likeness().ends_with(GUEST_MARK)
    }

    /// Whether the names have one [`Self::likeness`].
    pub fn looks_like(&self, other: &Self) -> bool {
        self.likeness() == other.likeness()
    }
}

impl FromStr for PlayerName {
    type Err = InvalidPlayerName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::new(text::to_bytes(name).ok_or(InvalidPlayerName::ForeignCharacter)?)
    }
}

impl TryFrom<String> for PlayerName {
    type Error = InvalidPlayerName;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl From<PlayerName> for String {
    fn from(name: PlayerName) -> Self {
        name.to_text()
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&text::plain(self.as_bytes()))
    }
}

impl fmt::Debug for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.as_bytes().escape_ascii())
    }
}
