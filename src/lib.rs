//! The game library.
