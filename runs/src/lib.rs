//! Names, times, ranking, the replay format and the API's types. Nothing here does I/O.

pub mod api;
mod board_key;
pub mod classic;
mod extras;
mod fingerprint;
pub mod league;
mod map_name;
mod player_name;
pub mod rank;
pub mod replay;
pub mod review;
mod rules;
mod run;
pub mod scene;
pub mod score;
mod spelling;
pub mod text;
mod time;
mod verdict;
pub mod verifying;

pub use board_key::{BoardKey, Edition};
pub use extras::{Extras, Field, GUEST, RECALLS, WORLD, WorldKind};
pub use fingerprint::{Digest, Fingerprint, FingerprintPart, InvalidDigest};
pub use map_name::{InvalidMapName, MapName};
pub use player_name::{InvalidPlayerName, PlayerName};
pub use rules::{Rules, UnknownRules};
pub use run::{Clock, InvalidRunId, Run, RunId, Team, UnknownWord, Unranked};
pub use spelling::{Ambiguous, Fit, Spelling};
pub use time::{Gap, InvalidRunTime, RunTime, Timestamp};
pub use verdict::Verdict;
