//! The Quake 2 game ABI behind a safe interface.
