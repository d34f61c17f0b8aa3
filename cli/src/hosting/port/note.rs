//! The file in which the game tells the launcher how it is. `src/server/launcher.rs` is its other side.

use std::fs;
use std::path::PathBuf;

use jump_runs::MapName;

use crate::hosting::program::Post;

pub const VARIABLE: &str = "JUMP_LAUNCHER_NOTE";

#[derive(PartialEq)]
pub enum Note {
    Starting,
    /// Without a map or a port if the disk is full.
    Playing(Option<MapName>, Option<u16>),
    /// Q2PRO has ended in order to come back.
    Recycled(Option<MapName>),
}

impl Note {
    pub fn read(post: &Post) -> Self {
        let text = fs::read_to_string(file(post)).unwrap_or_default();
        let words: Vec<&str> = text.split_whitespace().collect();
        let map = words.get(1).and_then(|map| map.parse().ok());
        match words.first() {
            Some(&"starting") => Self::Starting,
            Some(&"restart") => Self::Recycled(map),
            _ => Self::Playing(map, words.get(2).and_then(|port| port.parse().ok())),
        }
    }

    /// The map to come back to.
    pub fn map(self) -> Option<MapName> {
        match self {
            Self::Starting => None,
            Self::Playing(map, _) | Self::Recycled(map) => map,
        }
    }
}

/// Whether the engine can send each player their own entities.
pub fn has_private_entities(post: &Post) -> Option<bool> {
    Some(fs::read_to_string(file(post)).ok()?.split_whitespace().nth(3)? == "private")
}

pub fn file(post: &Post) -> PathBuf {
    post.work_dir().join("note")
}

pub fn begin(post: &Post) {
    _ = fs::write(file(post), "starting\n");
}

/// Has the next start come back to this map, or to none.
pub fn leave(post: &Post, map: Option<MapName>) {
    _ = fs::write(file(post), map.map(|map| format!("playing {map}\n")).unwrap_or_default());
}
