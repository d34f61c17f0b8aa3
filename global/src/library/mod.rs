//! The map library: each version of each map, with the files that it needs.
//!
//! The database names the files, and they lie in a [`FileStore`](crate::db::FileStore). A bundle goes through
//! [`intake`] and becomes [`packages`], which wait for [`publishing`]. The [`catalog`] offers what is published.

pub mod arrivals;
pub mod art;
pub mod assets;
pub mod boards;
pub mod catalog;
pub mod changes;
pub mod credits;
pub mod import;
pub mod intake;
mod opening;
pub mod packages;
pub mod played;
pub mod publishing;
pub mod uploading;

pub use opening::{OpenMap, open};
