//! The map library: each version of each map, with the files that it needs.
//!
//! The database names the files, and they lie in a [`FileStore`](crate::db::FileStore).

pub mod art;
pub mod assets;
pub mod intake;
mod opening;
pub mod packages;

pub use opening::{OpenMap, open};
