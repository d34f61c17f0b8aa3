//! What the map looked like during a run: its sky, its things, and how they moved.
//!
//! A replay holds none of that. The game films it while it plays the replay again, and a demo is made from both.
//! These types are the stored format, which `docs/replay-format.md` specifies: a change needs a new [`MAGIC`].

use serde::{Deserialize, Serialize};

const MAGIC: &[u8] = b"Q2JS1";
const ZSTD_LEVEL: i32 = 9;
/// Filming stops once it has noted so many changes.
pub const MAX_CHANGES: usize = 300_000;
/// Room for as many.
const MAX_UNPACKED_BYTES: usize = 24 << 20;

/// One run's surroundings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    /// The engine's checksum of the map's file.
    pub checksum: Option<i32>,
    /// The files that things name, from 1. `*n` is one of the map's own models.
    pub models: Vec<String>,
    pub sounds: Vec<String>,
    /// In order of time. The first have all that there is at the beginning.
    pub changes: Vec<Change>,
}

/// What a server frame changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The frame's moment on the run's timer.
    pub ms: i32,
    pub what: Changed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Changed {
    /// A thing's number and its new look, which is `None` if it has gone.
    Thing(u16, Option<Look>),
    /// One of the protocol's configstrings for the map's title, sky or lights.
    Setting(u16, String),
}

/// A thing as the protocol describes it. Places are in eighths of a unit, and angles in 65,536ths of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    /// 0 for none, as for `sound`, which loops.
    pub model: u8,
    pub sound: u8,
    pub frame: u16,
    pub skin: i32,
    pub effects: u32,
    pub render: i32,
    pub origin: [i16; 3],
    pub angles: [i16; 3],
    /// Set for a beam.
    pub end: Option<[i16; 3]>,
    /// The middle of its bounds. The origin of one of the map's own models says nothing of where it is.
    pub centre: [i16; 3],
}

/// Bytes that are no scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the scene is damaged, too large, or of a later release")]
pub struct InvalidScene;

impl Scene {
    pub fn encode(&self) -> Vec<u8> {
        let plain = postcard::to_stdvec(self).expect("plain data always serializes");
        [MAGIC, &zstd::bulk::compress(&plain, ZSTD_LEVEL).expect("memory takes any bytes")].concat()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, InvalidScene> {
        let packed = bytes.strip_prefix(MAGIC).ok_or(InvalidScene)?;
        let plain = zstd::bulk::decompress(packed, MAX_UNPACKED_BYTES).or(Err(InvalidScene))?;
        postcard::from_bytes(&plain).or(Err(InvalidScene))
    }

    /// The number of a model in [`Look::model`], which is added if it is new. 0 if there is no room.
    pub fn model(&mut self, name: &str) -> u8 {
        number_in(&mut self.models, name)
    }

    /// The same for [`Look::sound`].
    pub fn sound(&mut self, name: &str) -> u8 {
        number_in(&mut self.sounds, name)
    }
}

fn number_in(names: &mut Vec<String>, name: &str) -> u8 {
    /// The protocol numbers 254 models, of which the map is one.
    const MOST: usize = 253;
    match names.iter().position(|known| known == name) {
        Some(index) => u8::try_from(index + 1).unwrap_or(0),
        None if name.is_empty() || names.len() >= MOST => 0,
        None => {
            names.push(name.to_owned());
            names.len() as u8
        }
    }
}
