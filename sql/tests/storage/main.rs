//! Storage on real SQLite files.

mod faults;
mod finishing;
mod moderation;
mod outbox;
mod personal;
mod port;
mod statistics;
