//! The per-port database, its workers and the outbox.
//!
//! The game starts a [`Storage`], asks it a [`Request`] and polls the [`Pending`] reply. Tools run the same
//! requests on a [`Database`]. Each public module holds the requests of one subject.

pub mod admins;
mod aliases;
pub mod bans;
pub mod boards;
pub mod candidates;
mod database;
pub mod documents;
mod editions;
mod error;
pub mod export;
pub mod finish;
pub mod heats;
pub mod held;
pub mod import;
mod keys;
pub mod league;
mod lock;
pub mod maintenance;
pub mod map_lists;
pub mod maps;
pub mod merge;
pub mod naming;
pub mod outbox;
mod page;
pub mod players;
mod private;
pub mod progress;
mod query;
pub mod removals;
pub mod replays;
mod reply;
mod request;
pub mod runs;
mod salvage;
mod scoring;
mod shared;
mod spool;
pub mod stats;
mod status;
mod storage;
pub mod stores;
pub mod sync;
mod worker;

pub use database::{Database, FILE_NAME, OpenError};
pub use error::{Error, Fault, Result};
pub use lock::{FolderInUse, FolderLock};
pub use page::{Page, Paged};
pub use reply::{Pending, ReplyState};
pub use request::{Access, Request};
pub use shared::SHARED_FILE_NAME;
pub use status::{Health, Status};
pub use storage::{Handle, MAX_QUEUED_WRITES, Settings, StartError, Storage};
