//! The game on a real engine: one module a feature, in lockstep, and `live` in real time over UDP.

mod cost;
mod engines;
mod first_leap;
mod floods;
mod heats;
mod league;
mod learning;
mod live;
mod own_world;
mod practice;
mod public;
mod release;
mod replay;
mod spine;
mod storage;
mod timer;
mod verify;
mod weapons;
mod world;
