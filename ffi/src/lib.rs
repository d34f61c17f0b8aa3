//! The Quake 2 game ABI behind a safe interface: implement [`Game`], name it in [`export_game!`], and reach the
//! server through [`Engine`].
//!
//! An error inside an engine import shuts the game down and `longjmp`s over whatever called it, so every argument is
//! checked or cut here first. A request that cannot be met does nothing.

pub mod abi;
mod bounds;
mod constants;
mod edicts;
mod engine;
pub mod exports;
mod game;
mod guard;
mod library;
mod message;
mod state;
mod text;
pub mod units;
mod workers;

pub use bounds::Bounds;
pub use constants::*;
pub use edicts::{EntityId, Slot};
pub use engine::{Cvar, Engine, LayerId, MoveResult, StateMut, Touched, Trace, Viewers};
pub use game::{Call, Game};
pub use guard::guard;
pub use library::library_path;
pub use message::{Beam, Burst, Impact, Message, Sound, TempEntity};
pub use state::*;
pub use workers::{spawn_worker, yield_to_game};
