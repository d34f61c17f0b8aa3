//! The game in real time, with players on UDP.

mod client_console;
mod lifetime;
mod narrow;
mod public;
mod real_client;
mod recordings;
mod soak;
mod timer;
mod weapons;
