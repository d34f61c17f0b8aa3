//! Runs a real engine and plays on it without a window.
//!
//! [`Engine`] finds a dedicated server, a [`Sandbox`] is a throwaway Quake 2 folder to run it in, and [`Process`] is
//! the running server with its console. A [`Player`] joins over UDP and keeps what it is sent in an [`Inbox`].

mod engine;
mod error;
mod inbox;
mod input;
mod player;
pub mod text;
pub mod wire;

pub use engine::{Engine, EngineKind, Port, Process, Sandbox, confined};
pub use error::{Error, Result};
pub use inbox::Inbox;
pub use input::Input;
pub use player::{Link, Player};
