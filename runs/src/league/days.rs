//! The map of the day, and the seasons that days add up to. Both follow UTC.

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, Months, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::{Digest, MapName, Timestamp, score};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;
/// A run counts for its day if it arrives within so many hours after that day's end.
pub const LATE_HOURS: i64 = 24;
/// What any finish on the map of the day is worth.
const FOR_FINISHING: u32 = 5;

/// A day, written as `2026-12-25`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Day(i64);

impl Day {
    pub fn of(moment: Timestamp) -> Self {
        Self(moment.ms().div_euclid(DAY_MS))
    }

    /// So many days after 1970 began.
    pub const fn from_number(number: i64) -> Self {
        Self(number)
    }

    pub const fn number(self) -> i64 {
        self.0
    }

    pub const fn plus(self, days: i64) -> Self {
        Self(self.0 + days)
    }

    pub const fn start(self) -> Timestamp {
        Timestamp::from_ms(self.0 * DAY_MS)
    }

    pub const fn end(self) -> Timestamp {
        self.plus(1).start()
    }

    /// From when no more runs are taken for it.
    pub const fn closes(self) -> Timestamp {
        Timestamp::from_ms(self.end().ms() + LATE_HOURS * 60 * 60 * 1000)
    }

    pub fn season(self) -> Season {
        Season(self.plus(-i64::from(self.date().day0())))
    }

    fn date(self) -> NaiveDate {
        self.start().utc().date_naive()
    }

    fn of_date(date: NaiveDate) -> Self {
        Self::of(date.and_time(Default::default()).and_utc().into())
    }
}

/// A calendar month, written as `2026-12`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Season(Day);

impl Season {
    pub fn first_day(self) -> Day {
        self.0
    }

    pub fn last_day(self) -> Day {
        Day::of_date(self.0.date() + Months::new(1)).plus(-1)
    }

    /// As in `December 2026`.
    pub fn title(self) -> String {
        self.0.date().format("%B %Y").to_string()
    }
}

impl FromStr for Day {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let date = text.parse().ok().filter(|date: &NaiveDate| (1970..=9999).contains(&date.year()));
        date.map(Self::of_date).ok_or("write a day as 2026-12-25")
    }
}

impl FromStr for Season {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        format!("{text}-01").parse().map(Self).or(Err("write a season as 2026-12"))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.start().day())
    }
}

impl fmt::Display for Season {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.date().format("%Y-%m").to_string())
    }
}

macro_rules! sent_as_text {
    ($($type:ty),+) => {$(
        impl TryFrom<String> for $type {
            type Error = &'static str;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }

        impl From<$type> for String {
            fn from(value: $type) -> Self {
                value.to_string()
            }
        }
    )+};
}

sent_as_text!(Day, Season);

/// What a place on a day's board adds to the season: classic's points, and five for finishing.
pub fn points(place: u32) -> u32 {
    score::points(place) + FOR_FINISHING
}

/// A listed map that a day could get.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub map: MapName,
    /// Whether anybody has shown that it can be finished.
    pub is_finished: bool,
    pub last_day: Option<Day>,
}

/// Draws a day's map. Every map has its turn before any comes again, and then only from the half that has waited
/// longest. The same day and maps give the same draw, so a service that is restored from a backup draws as it did.
pub fn draw(day: Day, mut maps: Vec<Candidate>) -> Option<MapName> {
    /// A map that nobody has finished may have no finish. It is still better than a repeat within so many days.
    const REST: i64 = 30;
    let is_fit = |map: &Candidate| map.is_finished && map.last_day.is_none_or(|last| last.plus(REST) <= day);
    if maps.iter().any(is_fit) {
        maps.retain(is_fit);
    }
    maps.sort_by_key(|map| map.last_day);
    let fresh = maps.iter().take_while(|map| map.last_day.is_none()).count();
    maps.truncate(if fresh > 0 { fresh } else { maps.len().div_ceil(2) });
    maps.into_iter().map(|map| map.map).min_by_key(|map| Digest::of(format!("{day} {}", map.key()).as_bytes()).0)
}

/// For how many days in a row somebody has finished the map of the day, from their days, latest first. Today is not
/// over, so a streak that reaches yesterday still stands.
pub fn streak(days: &[Day], today: Day) -> u32 {
    let Some(&latest) = days.first().filter(|&&latest| latest >= today.plus(-1)) else { return 0 };
    (0..).zip(days).take_while(|&(back, &day)| day == latest.plus(-back)).count() as u32
}
