use std::collections::BTreeMap;

use jump_ffi::cs;

use crate::text;
use crate::wire::{Message, Sound, TempEntity};

/// Everything that one client has been sent, oldest first. Text keeps its colour; see [`crate::text`].
#[derive(Clone, Debug, Default)]
pub struct Inbox {
    /// Each print, with its level.
    pub prints: Vec<(u8, String)>,
    pub centerprints: Vec<String>,
    pub layouts: Vec<String>,
    pub stufftexts: Vec<String>,
    pub sounds: Vec<Sound>,
    pub temp_entities: Vec<TempEntity>,
    /// Each flash's entity and kind.
    pub muzzle_flashes: Vec<(u16, u8)>,
    /// The current values, private ones included.
    pub configstrings: BTreeMap<u16, String>,
    /// How many configstring messages came.
    pub configstring_updates: usize,
    /// The size of all messages together.
    pub bytes: usize,
}

impl Inbox {
    /// The lines printed to the console, without colour.
    pub fn lines(&self) -> Vec<String> {
        self.lines_since(0)
    }

    /// The lines printed since `prints` had this length, without colour.
    pub fn lines_since(&self, prints: usize) -> Vec<String> {
        let printed: String = self.prints[prints..].iter().map(|(_, text)| text.as_str()).collect();
        text::plain_lines(&printed)
    }

    /// The latest printed line that contains `part`.
    pub fn line_with(&self, part: &str) -> Option<String> {
        self.lines().into_iter().rfind(|line| line.contains(part))
    }

    /// The latest layout, or nothing.
    pub fn layout(&self) -> &str {
        self.layouts.last().map_or("", String::as_str)
    }

    /// A configstring as this client has it; empty if unset.
    pub fn configstring(&self, index: u16) -> &str {
        self.configstrings.get(&index).map_or("", String::as_str)
    }

    /// The file name of each sound played, by the current map's table.
    pub fn sound_names(&self) -> Vec<&str> {
        self.sounds.iter().map(|sound| self.configstring(cs::SOUNDS + u16::from(sound.index))).collect()
    }

    /// Files a message. Those that only steer the connection leave no trace.
    pub fn receive(&mut self, message: Message) {
        match message {
            Message::Print { level, text } => self.prints.push((level, text)),
            Message::Centerprint(text) => self.centerprints.push(text),
            Message::Layout(text) => self.layouts.push(text),
            Message::Stufftext(text) => self.stufftexts.push(text),
            Message::Sound(sound) => self.sounds.push(sound),
            Message::TempEntity(effect) => self.temp_entities.push(effect),
            Message::MuzzleFlash { entity, kind } => self.muzzle_flashes.push((entity, kind)),
            Message::Configstring { index, text } => {
                self.configstring_updates += 1;
                self.configstrings.insert(index, text);
            }
            Message::ServerData { .. } => self.configstrings.clear(),
            _ => {}
        }
    }
}
