//! The world as replays and stores hold it.
//!
//! Every type here is frozen. Its fields, their types and their order are the bytes in replays, and its names are the
//! keys in the JSON of stores. The types that the game works with can change freely, and the compiler then points here.
//!
//! - A new kind of thing, or any other new variant, goes at the end of its enum.
//! - A new field of a thing that never changes in play belongs in its `Fixture`, which is not stored.
//! - A new field that does change needs a new variant at the end, as in [`SharedState`]. The old one is still read.
//! - A new field in a store's JSON is marked `#[serde(default)]`.

mod freeze;
mod player;
mod snapshot;
mod things;

pub use super::history::StoredMoment;
pub use freeze::Frozen;
pub(crate) use freeze::{binding, frozen};
pub use player::{Condition, Gains, Side, UsedTriggers, Vitals, Weapon};
pub use snapshot::Snapshot;
pub(super) use snapshot::{Change, SharedState};

#[cfg(test)]
mod tests;
