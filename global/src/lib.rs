//! The global time service: one board for all game servers, with a JSON API and a website.
//!
//! Everything outside [`http`] and `web` is blocking code that takes a transaction, and knows nothing of HTTP.

pub mod accounts;
pub mod classic;
pub mod clients;
pub mod db;
mod discord;
mod error;
pub mod http;
pub mod live;
pub mod moderation;
pub mod overrides;
pub mod records;
mod scenes;
mod secrets;
pub mod verification;
mod web;

pub use error::{Error, Result};
pub use http::{Options, Service};
