//! Storage on real SQLite files.

mod finishing;
mod port;
