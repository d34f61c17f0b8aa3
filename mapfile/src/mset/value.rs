//! The values that map settings take.

use std::fmt;

use super::Mset;
use crate::number::leading_int;
use crate::warning::quoted;

/// The values that a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MsetKind {
    /// Off or on.
    Switch,
    /// A whole number from the first to the second.
    Number(i32, i32),
    /// Any text.
    Text,
}

/// Why a setting was not changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MsetError {
    /// No setting has the name.
    #[error("{name} is not a map setting{suggestion}")]
    Unknown { name: String, suggestion: String },
    /// The setting does not take the value.
    #[error("{name} takes {kind}, not {value}")]
    BadValue { name: &'static str, kind: MsetKind, value: String },
}

impl MsetKind {
    /// Whether `text` is exactly one of the values.
    pub(crate) fn allows(self, text: &str) -> bool {
        match self {
            Self::Switch => switch_word(text).is_some() || Self::Number(0, 1).allows(text),
            Self::Number(least, most) => leading_int(text).is_some_and(|(value, rest)| {
                let whole =
                    rest.strip_prefix('.').map_or(rest.is_empty(), |fraction| fraction.bytes().all(|b| b == b'0'));
                whole && (least..=most).contains(&value)
            }),
            Self::Text => true,
        }
    }
}

impl fmt::Display for MsetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch => f.write_str("0 or 1"),
            Self::Number(least, most) => write!(f, "{least} to {most}"),
            Self::Text => f.write_str("text"),
        }
    }
}

impl Mset {
    pub(super) fn refusal(&self, value: &str) -> MsetError {
        MsetError::BadValue { name: self.name, kind: self.kind, value: quoted(value) }
    }
}

/// A setting's value to and from the text of a file.
pub(crate) trait Value: Sized {
    fn read(text: &str) -> Option<Self>;
    fn write(&self) -> String;
}

impl Value for bool {
    fn read(text: &str) -> Option<Self> {
        switch_word(text).or_else(|| i32::read(text).map(|value| value != 0))
    }

    fn write(&self) -> String {
        u8::from(*self).to_string()
    }
}

impl Value for i32 {
    fn read(text: &str) -> Option<Self> {
        leading_int(text).map(|(value, _)| value)
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

const ESCAPES: [(&str, &str); 3] = [("\\n", "\n"), ("\\q", "\""), ("\\d", "$")];

impl Value for String {
    fn read(text: &str) -> Option<Self> {
        Some(ESCAPES.iter().fold(text.replace("\\s", " "), |text, (escape, plain)| text.replace(escape, plain)))
    }

    fn write(&self) -> String {
        let text = ESCAPES.iter().fold(self.replace('\r', ""), |text, (escape, plain)| text.replace(plain, escape));
        // Reading trims a value.
        if text.starts_with(' ') || text.ends_with(' ') { text.replace(' ', "\\s") } else { text }
    }
}

fn switch_word(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "on" | "yes" | "true" => Some(true),
        "off" | "no" | "false" => Some(false),
        _ => None,
    }
}
