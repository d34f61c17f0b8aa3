//! The Quake 2 game ABI behind a safe interface.

pub mod abi;
mod constants;
mod state;
pub mod units;

pub use constants::*;
pub use state::*;
