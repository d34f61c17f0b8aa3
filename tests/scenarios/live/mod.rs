//! The game in real time, with players on UDP.

mod launcher;
mod lifetime;
mod timer;
