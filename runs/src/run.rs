use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::api::RunJson;
use crate::{Digest, Fingerprint, MapName, PlayerName, RunTime, Timestamp};

/// One finish. It never changes once made. These are the fields of the first release: later ones are [`crate::Extras`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "RunJson", into = "RunJson")]
pub struct Run {
    pub id: RunId,
    pub player: PlayerName,
    pub map: MapName,
    /// `None` for an imported run, whose map version nobody recorded.
    pub fingerprint: Option<Fingerprint>,
    pub team: Team,
    /// The sum of the commands' durations. `None` for an imported run.
    pub command_time: Option<RunTime>,
    /// The server's monotonic clock from start to finish.
    pub wall_time: RunTime,
    /// The time that ranks and is shown.
    pub time: RunTime,
    /// Where [`Self::time`] came from.
    pub clock: Clock,
    /// Why the run stays off the boards, if it does.
    pub unranked: Option<Unranked>,
    pub date: Timestamp,
    /// The timer at each checkpoint, in the order taken.
    pub splits: Vec<RunTime>,
}

impl Run {
    /// A best from an earlier mod. Its id follows from its contents, so importing it twice gives one run.
    pub fn imported(player: PlayerName, map: MapName, time: RunTime, date: Timestamp) -> Self {
        let identity = format!("{}\0{}\0{}", player.key(), map.key(), time.ms());
        Self {
            id: RunId::derived(identity.as_bytes()),
            player,
            map,
            fingerprint: None,
            team: Team::Hard,
            command_time: None,
            wall_time: time,
            time,
            clock: Clock::Imported,
            unranked: None,
            date,
            splits: Vec::new(),
        }
    }

    /// Whether the run belongs on a board.
    pub fn is_ranked(&self) -> bool {
        self.team == Team::Hard && self.unranked.is_none()
    }

    /// Whether the time that ranks is what [`Self::clock`] says it is. No clock gives less than the commands took.
    pub fn follows_its_clock(&self) -> bool {
        let covers_its_commands = self.command_time.is_some_and(|commands| commands <= self.time);
        match self.clock {
            Clock::Command => self.command_time == Some(self.time),
            Clock::Charged => covers_its_commands,
            Clock::Wall => covers_its_commands && self.time == self.wall_time,
            Clock::Imported => self.time == self.wall_time,
        }
    }

    /// Sorts a board, by [`crate::rank`].
    pub fn rank_key(&self) -> (RunTime, Timestamp) {
        crate::rank::key(self.time, self.date)
    }
}

/// A run's unique id, which makes a resend harmless. As text, a hyphenated UUID.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RunId(Uuid);

/// Text that is not a [`RunId`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a run's id is a UUID, such as 67e55044-10b1-426f-9247-bb680e5fe0c8")]
pub struct InvalidRunId;

impl RunId {
    /// A fresh id from the system's random source.
    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }

    /// As many fresh ids.
    pub fn several<const N: usize>() -> [Self; N] {
        std::array::from_fn(|_| Self::random())
    }

    /// The same id whenever it is given the same bytes.
    pub(crate) fn derived(identity: &[u8]) -> Self {
        Self(uuid::Builder::from_custom_bytes(Digest::of(identity).0).into_uuid())
    }

    /// Undoes [`Self::to_bytes`].
    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(Uuid::from_bytes(bytes))
    }

    /// The id's 16 bytes.
    pub const fn to_bytes(self) -> [u8; 16] {
        self.0.into_bytes()
    }
}

impl FromStr for RunId {
    type Err = InvalidRunId;

    fn from_str(id: &str) -> Result<Self, Self::Err> {
        id.parse().map(Self).or(Err(InvalidRunId))
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A word that names none of an enum's values.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" is not one of: {}", .word.escape_default(), .known.join(", "))]
pub struct UnknownWord {
    word: String,
    known: &'static [&'static str],
}

/// Declares an enum whose values are spelled the same in SQL, JSON, replays and logs.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident = $word:tt,)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        pub enum $name {
            $($(#[$value_doc])* #[serde(rename = $word)] $value,)+
        }

        impl $name {
            /// The permanent lower-case word; `parse` reads it back.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$value => $word,)+
                }
            }
        }

        impl FromStr for $name {
            type Err = UnknownWord;

            fn from_str(word: &str) -> Result<Self, UnknownWord> {
                match word.to_ascii_lowercase().as_str() {
                    $($word => Ok(Self::$value),)+
                    _ => Err(UnknownWord { word: word.to_owned(), known: &[$($word),+] }),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

words! {
    /// The teams that play. A spectator has none.
    Team {
        /// Practice: never ranked.
        Easy = "easy",
        Hard = "hard",
    }
}

words! {
    /// Which clock gave a run its time.
    Clock {
        /// The sum of the commands' durations.
        Command = "command",
        /// The command clock, plus server frames that passed while commands lagged behind a mover or projectile.
        Charged = "charged",
        /// The server's clock, because the commands' ran slow.
        Wall = "wall",
        /// An earlier mod's wall clock.
        Imported = "imported",
    }
}

words! {
    /// Why a finish stays off the boards.
    Unranked {
        Practice = "practice",
        FpsTooHigh = "fps_too_high",
        FpsTooLow = "fps_too_low",
        /// The server has `cheats` on.
        Cheats = "cheats",
    }
}

impl Unranked {
    /// The reason as a player reads it, to follow "not ranked: ".
    pub const fn explanation(self) -> &'static str {
        match self {
            Self::Practice => "it was a practice run",
            Self::FpsTooHigh => "the frame rate stayed above 120 fps",
            Self::FpsTooLow => "the frame rate stayed below 20 fps",
            Self::Cheats => "the server has cheats on",
        }
    }
}
