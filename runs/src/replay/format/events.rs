//! Each event carries its length, so that a reader can skip kinds that it does not know.

use super::frozen::{self, Frozen};
use super::{DecodeError, pack, take, unpack};
use crate::replay::{Event, MAX_EVENTS, Track};

pub fn encode(events: &Track<Event>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut previous = 0;
    for event in events.iter() {
        bytes.extend(pack(&(event.sample.wrapping_sub(previous), pack(&frozen::EventKind::freeze(&event.kind)))));
        previous = event.sample;
    }
    bytes
}

pub fn decode(mut bytes: &[u8]) -> Result<Track<Event>, DecodeError> {
    let mut events = Track::default();
    let mut sample = 0u32;
    while !bytes.is_empty() {
        let ((advance, kind), rest): ((u32, &[u8]), _) = take(bytes)?;
        sample = sample.wrapping_add(advance);
        if let Some(kind) = unpack(kind).ok().and_then(frozen::EventKind::thaw) {
            events.push(Event { sample, kind });
        }
        if events.len() > MAX_EVENTS {
            return Err(DecodeError::TooLarge { what: "events", limit: MAX_EVENTS });
        }
        bytes = rest;
    }
    Ok(events)
}
