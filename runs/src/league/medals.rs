//! The four times to aim for on a map.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::RunTime;

/// From the easiest to the hardest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Medal {
    Bronze,
    Silver,
    Gold,
    Platinum,
}

impl Medal {
    pub const ALL: [Self; 4] = [Self::Bronze, Self::Silver, Self::Gold, Self::Platinum];

    /// How many players must have finished a map before it gives this medal. Otherwise whoever came first would keep
    /// platinum for a stroll.
    pub const fn finishers_needed(self) -> u32 {
        self as u32 + 1
    }

    /// A run wins it within this percentage of the record, or among this percentage of the board.
    const fn rule(self) -> (u64, usize) {
        [(175, 80), (130, 50), (110, 20), (102, 5)][self as usize]
    }
}

impl fmt::Display for Medal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Bronze", "Silver", "Gold", "Platinum"][*self as usize])
    }
}

/// The slowest time that wins each medal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MedalTimes {
    /// Bronze first.
    pub times: [RunTime; 4],
    /// How many of them can be won yet, counted from bronze.
    pub open: u32,
}

impl MedalTimes {
    /// What a board gives, with its fastest time first. An empty one has no medals.
    pub fn of_board(board: &[RunTime]) -> Option<Self> {
        let record = u64::from(board.first()?.ms());
        let times = Medal::ALL.map(|medal| {
            let (of_record, of_board) = medal.rule();
            let near_the_record = RunTime::from_ms((record * of_record / 100).try_into().unwrap_or(u32::MAX));
            near_the_record.max(board[(board.len() * of_board).div_ceil(100) - 1])
        });
        Some(Self { times, open: board.len().min(times.len()) as u32 })
    }

    /// A moderator's own times, bronze first. They are all open.
    pub fn chosen(times: [RunTime; 4]) -> Result<Self, &'static str> {
        if times.is_sorted_by(|slower, faster| slower > faster) && times[3] > RunTime::ZERO {
            Ok(Self { times, open: times.len() as u32 })
        } else {
            Err("give the times of bronze, silver, gold and platinum, each faster than the one before")
        }
    }

    pub fn time(&self, medal: Medal) -> RunTime {
        self.times[medal as usize]
    }

    pub fn is_open(&self, medal: Medal) -> bool {
        medal.finishers_needed() <= self.open
    }

    /// The best medal that a time wins.
    pub fn won_by(&self, time: RunTime) -> Option<Medal> {
        Medal::ALL.into_iter().rev().find(|&medal| self.is_open(medal) && time <= self.time(medal))
    }

    /// The medal to aim for after the one held, whether it is open or not.
    pub fn next_after(held: Option<Medal>) -> Option<Medal> {
        Medal::ALL.into_iter().find(|&medal| Some(medal) > held)
    }
}
