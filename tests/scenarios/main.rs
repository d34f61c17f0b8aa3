//! The game on a real engine: one module a feature, in lockstep, and `live` in real time over UDP.

mod cost;
mod live;
mod heats;
mod practice;
mod replay;
mod spine;
mod timer;
