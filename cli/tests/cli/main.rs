//! Runs `jumpctl` as a user would.

mod replay;
