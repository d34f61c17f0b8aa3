//! What is happening now: servers, records and chat.

use serde::{Deserialize, Serialize};

use super::LoginId;
use crate::{Fingerprint, MapName, PlayerName, RunId, RunTime};

/// The longest chat message, in game characters.
pub const MAX_CHAT: usize = 150;

/// `POST /heartbeat`: a game server says how it is, and hears the news.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Heartbeat {
    /// The server's `hostname`.
    pub title: String,
    /// Where players connect, if the operator publishes it.
    pub address: String,
    pub map: Option<MapName>,
    pub players: Vec<Visitor>,
    /// The `cursor` of the last [`News`]. Without one, only later events are sent.
    pub cursor: Option<u64>,
}

/// A player on a game server. Addresses stay there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Visitor {
    pub name: PlayerName,
    pub login: Option<LoginId>,
}

/// The answer to a [`Heartbeat`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct News {
    /// The caller's name at the service.
    pub server: String,
    pub cursor: u64,
    pub events: Vec<Event>,
    /// The version of the caller's map that scores.
    pub canonical: Option<Fingerprint>,
    /// Changes whenever a board of the caller's map does.
    pub board_revision: u64,
    /// Changes whenever the published overrides do.
    pub overrides_revision: u64,
    /// Runs of the caller's whose replays the service lacks.
    pub wanted_replays: Vec<RunId>,
    /// The visitors whose runs would be held, because their names are claimed.
    pub must_log_in: Vec<PlayerName>,
    /// The visitors' logins that are no longer valid.
    pub revoked: Vec<LoginId>,
}

/// Something that every server hears of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Record(WorldRecord),
    Chat {
        server: String,
        player: PlayerName,
        text: String,
    },
    /// A kind from a later version.
    #[serde(other)]
    Unknown,
}

/// A new fastest time on a scoring board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WorldRecord {
    pub run: RunId,
    pub server: String,
    pub map: MapName,
    pub player: PlayerName,
    #[serde(rename = "time_ms")]
    pub time: RunTime,
    /// The record that it beat.
    #[serde(rename = "previous_ms")]
    pub previous: Option<RunTime>,
}

/// `POST /chat`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ChatMessage {
    #[serde(flatten)]
    pub from: Visitor,
    pub text: String,
}

/// `GET /servers`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Servers {
    pub servers: Vec<LiveServer>,
}

/// A game server that was heard from in the last minute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LiveServer {
    pub name: String,
    pub title: String,
    pub address: String,
    pub map: Option<MapName>,
    /// All but those who hide their presence.
    pub players: Vec<PlayerName>,
}
