//! The classic mod's text files, from bytes and to bytes.
//!
//! No reader fails as a whole: each gives a [`Row`] for everything in the file, understood or not.

mod access;
mod map_list;
mod roster;
mod times;
mod users;
mod words;

pub use access::{Admin, Ban, Banned, read_admins, read_bans, write_bans};
pub use map_list::{ListedMap, MapListFile, read_map_list, write_map_list};
pub use roster::{Roster, storable_names};
pub use times::{OldestTime, Time, UNDATED, read_oldest_times, read_times, write_times};
pub use users::{MAX_USERS, Uid, User, read_last_seen, read_users, write_last_seen, write_users};

/// One entry of a file, or why it cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row<T> {
    /// Where it starts, from 1.
    pub line: u32,
    pub value: Result<T, String>,
}

/// The rows that could be read.
pub fn readable<T>(rows: Vec<Row<T>>) -> Vec<T> {
    rows.into_iter().filter_map(|row| row.value.ok()).collect()
}
