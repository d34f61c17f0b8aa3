//! The global time service: one board for all game servers, with a JSON API and a website.
//!
//! Imports point down this list, and the last four lines are blocking code that knows nothing of HTTP:
//!
//! - `service`, which starts the rest, and [`listener`]
//! - [`classic`] and `discord`, then `web`, then [`http`]
//! - `sync`, then [`maps_command`], [`map_review`], [`moderation`], [`live`], [`sign_in`], `scenes`, `scenery` and [`overrides`]
//! - [`library`], then [`verification`], then [`records`]
//! - [`accounts`], then [`players`], [`clients`], `events` and `feed`
//! - [`db`], `secrets` and `error`

pub mod accounts;
pub mod classic;
pub mod clients;
pub mod db;
mod discord;
mod error;
mod events;
pub mod feed;
pub mod http;
pub mod league;
pub mod library;
pub mod listener;
pub mod live;
pub mod map_review;
pub mod maps_command;
pub mod moderation;
pub mod overrides;
pub mod players;
pub mod records;
mod scenery;
mod scenes;
mod secrets;
mod service;
pub mod serving;
pub mod sign_in;
mod sync;
pub mod verification;
mod web;

pub use error::{Error, Result};
pub use service::{Options, Service, handlers};
