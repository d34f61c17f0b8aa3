//! A replay as bytes.

mod coder;
mod commands;
mod container;
mod events;
mod frames;
mod frozen;
mod mouse;
mod path;

use serde::{Serialize, de::DeserializeOwned};

use self::container::{Reader, Section, Writer};
use self::frozen::Frozen;
use super::{Header, Inputs, Replay};
use crate::Extras;

/// The newest major and minor version that this build writes. It reads every minor version of this major one.
pub const FORMAT_VERSION: (u8, u8) = (1, 1);
/// The largest replay that is read.
pub const MAX_BYTES: usize = 64 << 20;

const BAD_VALUE: DecodeError = DecodeError::Malformed("a section is cut short or holds a bad value");

/// Why some bytes are not a usable replay.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("this is not a q2jump replay")]
    NotAReplay,
    #[error("the replay is in format {0}.{1}, and this q2jump reads format {known}: upgrade it", known = FORMAT_VERSION.0)]
    UnknownVersion(u8, u8),
    #[error("the replay is damaged or cut short: its checksum is wrong")]
    Checksum,
    #[error("the replay is too large: it has more than {limit} {what}")]
    TooLarge { what: &'static str, limit: usize },
    #[error("the replay is damaged: {0}")]
    Malformed(&'static str),
}

impl Replay {
    /// Compresses the replay. This takes time in proportion to its length: keep it off the game thread.
    pub fn encode(&self) -> Vec<u8> {
        // Version 1.1 adds only the extras, so a replay without any keeps the bytes that it had in 1.0.
        let extras = self.header.extras.to_json();
        let mut file = Writer::new(if extras.is_some() { FORMAT_VERSION.1 } else { 0 });
        file.plain(Section::Header, &pack(&frozen::Header::freeze(&self.header)));
        if let Some(extras) = extras {
            file.plain(Section::Extras, extras.as_bytes());
        }
        if let Some(inputs) = &self.inputs {
            file.squeezed(Section::Beginning, &pack(&frozen::Beginning::freeze(&inputs.beginning)));
            file.plain(Section::Commands, &commands::encode(&inputs.commands));
            file.plain(Section::Frames, &frames::encode(&inputs.frames));
        }
        file.plain(Section::Path, &path::encode(&self.path, self.inputs.as_ref().map(|inputs| &inputs.commands)));
        file.squeezed(Section::Events, &events::encode(&self.events));
        file.finish()
    }

    /// Reads a replay from anywhere. What comes back is consistent: every index in it is within its path.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let file = Reader::new(bytes)?;
        let header = Header::read(&file)?;
        let inputs = match file.optional(Section::Commands)? {
            Some(commands) => Some(Inputs {
                beginning: unpack::<frozen::Beginning>(&file.required(Section::Beginning)?)?.thaw().ok_or(BAD_VALUE)?,
                commands: commands::decode(&commands)?,
                frames: frames::decode(&file.required(Section::Frames)?)?,
            }),
            None => None,
        };
        let path = path::decode(&file.required(Section::Path)?, inputs.as_ref().map(|inputs| &inputs.commands))?;
        let events = events::decode(&file.required(Section::Events)?)?;
        let replay = Self { header, path, events, inputs };
        replay.check_consistency().map_err(DecodeError::Malformed)?;
        Ok(replay)
    }

    fn check_consistency(&self) -> Result<(), &'static str> {
        let ensure = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let (span, samples) = (self.header.span, self.path.len() as u32);
        let finish = span.finish.unwrap_or(span.start);
        ensure(span.start <= finish && finish < samples, "its start or finish is outside its path")?;
        ensure(self.path.iter().is_sorted_by_key(|sample| sample.at), "its path goes back in time")?;
        let events = self.events.iter().map(|event| event.sample);
        ensure(events.chain([samples - 1]).is_sorted(), "its events are out of order or outside its path")?;
        let Some(inputs) = &self.inputs else { return Ok(()) };
        ensure(inputs.commands.len() == self.path.len(), "its commands and its path differ in length")?;
        let frames = inputs.frames.iter().map(|frame| frame.commands);
        ensure(frames.chain([samples]).is_sorted(), "its server frames are out of order or outside its commands")
    }
}

impl Header {
    /// Checks a replay's checksum and reads only its header, which is quick whatever its length.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        Self::read(&Reader::new(bytes)?)
    }

    fn read(file: &Reader) -> Result<Self, DecodeError> {
        let extras = match file.optional(Section::Extras)? {
            None => Extras::default(),
            Some(json) if json.len() <= Extras::MAX_BYTES => serde_json::from_slice(&json).or(Err(BAD_VALUE))?,
            Some(_) => return Err(DecodeError::TooLarge { what: "bytes of extras", limit: Extras::MAX_BYTES }),
        };
        unpack::<frozen::Header>(&file.required(Section::Header)?)?.thaw(extras).ok_or(BAD_VALUE)
    }
}

fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always serializes")
}

/// Ignores trailing bytes, which is where a later minor version adds its fields.
fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    take(bytes).map(|(value, _)| value)
}

fn take<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<(T, &'a [u8]), DecodeError> {
    postcard::take_from_bytes(bytes).or(Err(BAD_VALUE))
}
