//! Exchanging times with servers that still run the classic mod, which share them as static files.

mod publish;
mod pull;
mod vanished;

pub(crate) use publish::router;
pub(crate) use pull::keep_pulling;
pub use pull::{Peer, Pulled, pull};
