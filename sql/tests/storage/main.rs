//! Storage on real SQLite files.

mod drop_in;
mod faults;
mod finishing;
mod moderation;
mod outbox;
mod personal;
mod port;
mod release;
mod sharing;
mod statistics;
