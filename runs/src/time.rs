use std::{fmt, ops::Sub, str::FromStr, time::SystemTime};

use chrono::{DateTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};

/// A length of time in whole milliseconds. Prints as `s.mmm`; `a - b` is a signed [`Gap`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RunTime(u32);

/// Text that is not a number of seconds.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" is not a time: give seconds, such as 12.345", .0.escape_default())]
pub struct InvalidRunTime(String);

impl RunTime {
    /// No time at all.
    pub const ZERO: Self = Self(0);

    /// A time of that many milliseconds.
    pub const fn from_ms(ms: u32) -> Self {
        Self(ms)
    }

    /// Rounds to the nearest millisecond. `None` for a negative, endless or absurd number.
    pub fn from_seconds(seconds: f64) -> Option<Self> {
        let ms = (seconds * 1000.0).round();
        (0.0..=f64::from(u32::MAX)).contains(&ms).then_some(Self(ms as u32))
    }

    /// The time in milliseconds.
    pub const fn ms(self) -> u32 {
        self.0
    }

    /// The time in seconds, for charts and foreign formats.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / 1000.0
    }
}

impl FromStr for RunTime {
    type Err = InvalidRunTime;

    fn from_str(seconds: &str) -> Result<Self, Self::Err> {
        let time = seconds.parse().ok().and_then(Self::from_seconds);
        time.ok_or_else(|| InvalidRunTime(seconds.to_owned()))
    }
}

impl fmt::Display for RunTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        pad(f, format_args!("{}.{:03}", self.0 / 1000, self.0 % 1000))
    }
}

/// A racer's HUD prints a time in every frame, so only padding may allocate.
fn pad(f: &mut fmt::Formatter<'_>, text: fmt::Arguments<'_>) -> fmt::Result {
    if f.width().is_none() && f.precision().is_none() { f.write_fmt(text) } else { f.pad(&text.to_string()) }
}

impl Sub for RunTime {
    type Output = Gap;

    fn sub(self, other: Self) -> Gap {
        Gap(i64::from(self.0) - i64::from(other.0))
    }
}

/// How much slower (`+0.120`) or faster (`-0.016`) one time is than another. A tie is `+0.000`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Gap(i64);

impl Gap {
    /// A gap of that many milliseconds; negative is faster.
    pub const fn from_ms(ms: i64) -> Self {
        Self(ms)
    }

    /// The gap in milliseconds; negative is faster.
    pub const fn ms(self) -> i64 {
        self.0
    }

    /// Whether it is strictly faster: a tie is not.
    pub const fn is_faster(self) -> bool {
        self.0 < 0
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_faster() { '-' } else { '+' };
        let ms = self.0.unsigned_abs();
        pad(f, format_args!("{sign}{}.{:03}", ms / 1000, ms % 1000))
    }
}

/// A moment, in milliseconds since 1970 UTC. Prints as RFC 3339, to the second.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Timestamp(i64);

impl Timestamp {
    /// The system clock's present.
    pub fn now() -> Self {
        let now = SystemTime::now();
        let since_1970 =
            now.duration_since(SystemTime::UNIX_EPOCH).ok().and_then(|age| age.as_millis().try_into().ok());
        since_1970.map_or_else(|| DateTime::<Utc>::from(now).into(), Self)
    }

    /// The moment that many milliseconds after 1970 began.
    pub const fn from_ms(unix_ms: i64) -> Self {
        Self(unix_ms)
    }

    /// Milliseconds since 1970 began.
    pub const fn ms(self) -> i64 {
        self.0
    }

    /// The moment so many milliseconds after this one, or before it.
    pub const fn later_by(self, ms: i64) -> Self {
        Self(self.0.saturating_add(ms))
    }

    /// The calendar date and time; 1970 for a value beyond any calendar.
    pub fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default()
    }

    /// The UTC day, as `2026-12-25`.
    pub fn day(self) -> String {
        self.utc().date_naive().to_string()
    }
}

impl From<DateTime<Utc>> for Timestamp {
    fn from(moment: DateTime<Utc>) -> Self {
        Self(moment.timestamp_millis())
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.utc().to_rfc3339_opts(SecondsFormat::Secs, true))
    }
}
