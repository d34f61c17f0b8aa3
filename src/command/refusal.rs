//! The error of every command.

/// Why a command did nothing. The caller is told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The arguments do not fit the declaration's usage.
    Usage,
    /// A sentence that names the cause and, if there is one, the remedy.
    Because(String),
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self::Because(reason)
    }
}

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self::Because(reason.to_owned())
    }
}
