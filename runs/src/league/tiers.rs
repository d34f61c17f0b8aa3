//! How hard a map is, judged by who has finished it.
//!
//! A map that slow players finish is easy, however few they are. So each player has a pace, and a map's tier follows
//! from how one of its slowest finishers stands among all players.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::RunTime;

/// A smaller board says too little about how fast its record is.
pub const PLAYERS_FOR_A_PACE: usize = 3;
/// Everybody starts with so many maps at this nearness, so that one lucky map makes no expert.
const ASSUMED: (i64, i64) = (3, 500);
/// The percentage of all players that the judged finisher must be ahead of, for tiers 2 to 5.
const STANDINGS: [u64; 4] = [25, 50, 70, 85];

/// From 1, for beginners, to 5.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8")]
pub struct Tier(u8);

impl Tier {
    pub const ALL: [Self; 5] = [Self(1), Self(2), Self(3), Self(4), Self(5)];

    pub const fn number(self) -> u8 {
        self.0
    }

    /// The tier of a map whose [`judged_pace`] is ahead of `slower` among `players`. Each tier above the second needs
    /// one more finisher, or any map that only an expert has tried would be the hardest.
    pub fn estimate(slower: u64, players: u64, finishers: usize) -> Self {
        let passed = STANDINGS.iter().filter(|&&percent| slower > 0 && slower * 100 >= players * percent).count();
        Self(1 + passed.min(finishers) as u8)
    }

    /// The tier to offer a player who has finished maps of these: the one above the highest of which they have five.
    pub fn next_for(finished: &[Self]) -> Self {
        let is_at_home = |tier: &Self| finished.iter().filter(|&other| other >= tier).count() >= 5;
        Self::ALL.into_iter().find(|tier| !is_at_home(tier)).unwrap_or(Self(5))
    }

    /// The tier of a built-in course.
    pub fn of_built_in(map: &crate::MapName) -> Option<Self> {
        ["firstleap", "firststeps"].contains(&map.key().as_str()).then_some(Self(1))
    }
}

impl TryFrom<u8> for Tier {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::ALL.into_iter().find(|tier| tier.0 == number).ok_or("a tier is a number from 1 to 5")
    }
}

impl FromStr for Tier {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        word.parse::<u8>().unwrap_or(0).try_into()
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The record as a share of a time, in thousandths.
pub fn nearness(time: RunTime, record: RunTime) -> i64 {
    i64::from(record.ms()) * 1000 / i64::from(time.ms().max(1))
}

/// A player's mean [`nearness`], from its sum over so many maps.
pub fn pace(nearness: i64, maps: i64) -> i64 {
    (nearness + ASSUMED.0 * ASSUMED.1) / (maps + ASSUMED.0)
}

/// The same as an SQL expression of two others.
pub fn pace_in_sql(nearness: &str, maps: &str) -> String {
    format!("({nearness} + {}) / ({maps} + {})", ASSUMED.0 * ASSUMED.1, ASSUMED.0)
}

/// The pace that a map is judged by: the one that nine in ten of its finishers reach.
pub fn judged_pace(mut paces: Vec<i64>) -> Option<i64> {
    let slow_tenth = paces.len() / 10;
    (!paces.is_empty()).then(|| *paces.select_nth_unstable(slow_tenth).1)
}
