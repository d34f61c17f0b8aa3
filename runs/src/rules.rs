//! The versions of the game's rules.

use std::fmt;

/// A version of the rules. A new one begins whenever the same inputs may give another path or time.
///
/// Servers play by [`Self::CURRENT`]. Every earlier version stays in the game, because a run is verified by the rules
/// that it was set under. Versions are ordered, so that code can say from which one a rule holds:
/// `rules >= Rules::V2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rules {
    /// Those of the first release.
    V1 = 1,
    /// Starts, shots, power-ups and teleports as in classic. `docs/rules.md` lists the changes.
    V2 = 2,
}

/// A replay names a version of the rules that this build does not have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it was set under version {0} of the rules, and this q2jump knows versions 1 to {last}", last = Rules::CURRENT)]
pub struct UnknownRules(pub u16);

impl Rules {
    /// Every version, oldest first.
    pub const ALL: [Self; 2] = [Self::V1, Self::V2];
    /// What new runs are set under.
    pub const CURRENT: Self = Self::ALL[Self::ALL.len() - 1];

    /// The number that a replay's header holds.
    pub const fn number(self) -> u16 {
        self as u16
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::CURRENT
    }
}

impl TryFrom<u16> for Rules {
    type Error = UnknownRules;

    fn try_from(number: u16) -> Result<Self, UnknownRules> {
        Self::ALL.into_iter().find(|rules| rules.number() == number).ok_or(UnknownRules(number))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl crate::replay::Setup {
    /// The rules that the run was set under.
    pub fn rules(&self) -> Result<Rules, UnknownRules> {
        self.rules_version.try_into()
    }
}
