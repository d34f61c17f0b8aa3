//! Runs `jumpctl` as a user would.

mod maps;
mod replay;
