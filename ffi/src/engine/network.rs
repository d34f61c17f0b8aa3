//! Sending to clients.

use glam::Vec3;

use super::Engine;
use crate::constants::{Audience, cs};
use crate::message::{Field, Message, Sound};
use crate::text::{self, CText};
use crate::{EntityId, Slot, SoundIndex};

impl Engine {
    /// Sends a message that may be lost.
    pub fn unicast(&mut self, slot: Slot, message: Message<'_>) {
        self.send_to(slot, message, false);
    }

    /// Sends a message that will arrive. Yamagi drops a client with 1,384 such bytes pending, so pace these by
    /// [`Self::take_reliable_bytes`].
    pub fn unicast_reliable(&mut self, slot: Slot, message: Message<'_>) {
        self.reliable_bytes[slot.index()] += message.wire_size();
        self.send_to(slot, message, true);
    }

    /// Sends a message, which may be lost, to the clients around `origin`.
    pub fn multicast(&mut self, origin: Vec3, audience: Audience, message: Message<'_>) {
        if self.write(message) {
            // SAFETY: the buffer holds one whole message, and the audience is a valid constant.
            unsafe { (self.import.multicast)(&origin, audience as i32) };
        }
    }

    /// Plays a sound from an entity, or from `place` if there is one, for everyone in earshot.
    pub fn play(&mut self, sound: Sound, entity: EntityId, place: Option<Vec3>) {
        let edict = self.pointer(Some(entity));
        if self.is_muted || edict.is_null() || sound.index == SoundIndex::NONE {
            return;
        }
        let (volume, attenuation) = sound.levels();
        let (volume, attenuation) = (f32::from(volume) / 255.0, f32::from(attenuation) / 64.0);
        let (channel, index) = (sound.channel as i32, sound.index.0);
        // SAFETY: the edict is ours, and the levels are in the ranges that the engine insists on.
        unsafe {
            match place {
                Some(place) => (self.import.positioned_sound)(&place, edict, channel, index, volume, attenuation, 0.0),
                None => (self.import.sound)(edict, channel, index, volume, attenuation, 0.0),
            }
        }
    }

    /// Sets a configstring for all clients, present and future. It reaches those present at once and reliably.
    /// The engine's own slots and the asset tables are left alone.
    pub fn set_configstring(&mut self, index: u16, value: &[u8]) {
        if index < cs::END && !(cs::MAP_CHECKSUM..cs::LIGHTS).contains(&index) {
            self.assets.strings.insert(index, value.into());
            self.write_configstring(index, value);
        }
    }

    /// While muted, no message, sound or configstring is sent.
    pub fn set_muted(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
    }

    /// The reliable bytes sent to a client since this was last asked, shared configstrings included.
    pub fn take_reliable_bytes(&mut self, slot: Slot) -> usize {
        std::mem::take(&mut self.reliable_bytes[slot.index()])
    }

    pub(super) fn write_configstring(&mut self, index: u16, value: &[u8]) {
        if self.is_muted {
            return;
        }
        let value = text::cut(value, cs::capacity(index));
        // SAFETY: callers keep the index in range, and the text fits its slot.
        unsafe { (self.import.configstring)(index.into(), CText::<1200>::new(value).as_ptr()) };
        self.count_broadcast(Message::ConfigString(index, value).wire_size());
    }

    pub(super) fn count_broadcast(&mut self, bytes: usize) {
        if bytes > 0 {
            self.reliable_bytes.iter_mut().for_each(|sent| *sent += bytes);
        }
    }

    fn send_to(&mut self, slot: Slot, message: Message<'_>, reliable: bool) {
        let index = slot.entity().index();
        if self.edict_at(index).inuse != 0 && self.write(message) {
            // SAFETY: the buffer holds one whole message, and the edict is a player's.
            unsafe { (self.import.unicast)(self.edicts.edict(index), reliable.into()) };
        }
    }

    /// Fills the engine's buffer. False if there was nothing to write.
    fn write(&mut self, message: Message<'_>) -> bool {
        if self.is_muted {
            return false;
        }
        let import = &self.import;
        let mut written = false;
        message.write(&mut |field| {
            written = true;
            // SAFETY: the buffer was empty, and every message fits it.
            unsafe {
                match field {
                    Field::Byte(byte) => (import.write_byte)(byte.into()),
                    Field::Short(short) => (import.write_short)(short.into()),
                    Field::Raw(bytes) => bytes.iter().for_each(|&byte| (import.write_byte)(byte.into())),
                    Field::Text(bytes) => (import.write_string)(CText::<1200>::new(bytes).as_ptr()),
                    Field::Position(position) => (import.write_position)(&position),
                    Field::Direction(direction) => (import.write_dir)(&direction),
                }
            }
        });
        written
    }
}
