//! Network messages as values. The engine has one write buffer that prints and sounds use too, so a message is
//! written in one go by [`crate::Engine::unicast`] or [`crate::Engine::multicast`], and nothing can come between.

use glam::Vec3;
pub use jump_wire::{Beam, Burst, Impact};

use crate::constants::{Channel, MuzzleFlash, PrintLevel, cs};
use crate::{EntityId, SoundIndex, text};

/// Something for a client. Text ends at its first NUL and is cut to what clients take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Message<'a> {
    Print(PrintLevel, &'a [u8]),
    CenterPrint(&'a [u8]),
    /// A console command for the client to run, without its final newline.
    Stuff(&'a [u8]),
    Layout(&'a [u8]),
    /// A value that only this client gets. The server does not remember it.
    ConfigString(u16, &'a [u8]),
    /// A sound from an entity, heard from the given place if there is one.
    Sound(Sound, EntityId, Option<Vec3>),
    MuzzleFlash(EntityId, MuzzleFlash),
    Effect(TempEntity),
    /// Makes the client leave.
    Disconnect,
}

/// A sound and how to play it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub index: SoundIndex,
    pub channel: Channel,
    /// From 0 to 1.
    pub volume: f32,
    /// From 0, heard on the whole map, through 1, the usual, to just under 4.
    pub attenuation: f32,
}

impl Sound {
    /// At full volume and the usual range.
    pub fn new(index: SoundIndex, channel: Channel) -> Self {
        Self { index, channel, volume: 1.0, attenuation: 1.0 }
    }

    /// Volume and attenuation as bytes, in range whatever the floats hold.
    pub(crate) fn levels(self) -> (u8, u8) {
        ((self.volume * 255.0) as u8, (self.attenuation * 64.0) as u8)
    }
}

/// A passing effect. Each type takes only its own payload, since a wrong one disconnects the client.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TempEntity {
    Burst(Burst, Vec3),
    Impact {
        kind: Impact,
        at: Vec3,
        normal: Vec3,
    },
    Beam {
        kind: Beam,
        from: Vec3,
        to: Vec3,
    },
    /// Colours 1 to 6: sparks, blue water, brown water, slime, lava, blood.
    Splash {
        count: u8,
        at: Vec3,
        normal: Vec3,
        color: u8,
    },
    /// `color` is a palette index.
    LaserSparks {
        count: u8,
        at: Vec3,
        normal: Vec3,
        color: u8,
    },
    /// A curtain of particles that falls from a line.
    ForceWall {
        from: Vec3,
        to: Vec3,
        color: u8,
    },
    /// A light for one frame. It replaces the entity's last one.
    Flashlight {
        at: Vec3,
        entity: EntityId,
    },
}

impl TempEntity {
    /// A projectile's end: its burst, or without one, a bolt's sparks off a surface.
    pub fn explosion(burst: Option<Burst>, at: Vec3, normal: Vec3) -> Self {
        burst.map_or(Self::Impact { kind: Impact::Blaster, at, normal }, |burst| Self::Burst(burst, at))
    }
}

/// One value on the wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Field<'a> {
    Byte(u8),
    Short(i16),
    /// Bytes without a terminator.
    Raw(&'a [u8]),
    /// Bytes and a terminator.
    Text(&'a [u8]),
    Position(Vec3),
    Direction(Vec3),
}

impl Message<'_> {
    /// The bytes that the message takes on the wire.
    pub fn wire_size(&self) -> usize {
        let mut size = 0;
        self.write(&mut |field| {
            size += match field {
                Field::Byte(_) | Field::Direction(_) => 1,
                Field::Short(_) => 2,
                Field::Raw(bytes) => bytes.len(),
                Field::Text(bytes) => bytes.len() + 1,
                Field::Position(_) => 6,
            }
        });
        size
    }

    /// Hands over the message's fields in order; none if no client could take it.
    pub(crate) fn write(&self, put: &mut impl FnMut(Field<'_>)) {
        use Field::{Byte, Position, Raw, Short, Text};
        let mut all = |fields: &[Field<'_>]| fields.iter().copied().for_each(&mut *put);
        let printable = |bytes| Text(text::cut(bytes, text::MAX_PRINT));
        match *self {
            Self::Print(level, text) => all(&[Byte(10), Byte(level as u8), printable(text)]),
            Self::CenterPrint(text) => all(&[Byte(15), printable(text)]),
            Self::Stuff(text) => all(&[Byte(11), Raw(text::cut(text, text::MAX_PRINT - 1)), Byte(b'\n'), Byte(0)]),
            Self::Layout(text) => all(&[Byte(4), printable(text)]),
            Self::ConfigString(index, _) if index >= cs::END || index == cs::MAP_CHECKSUM => {}
            Self::ConfigString(index, text) => {
                all(&[Byte(13), Short(index as i16), Text(text::cut(text, cs::capacity(index)))]);
            }
            Self::Sound(sound, ..) if sound.index == SoundIndex::NONE => {}
            Self::Sound(sound, entity, place) => {
                const VOLUME_ATTENUATION_AND_ENTITY: u8 = 1 | 2 | 8;
                let flags = VOLUME_ATTENUATION_AND_ENTITY | if place.is_some() { 4 } else { 0 };
                let (volume, attenuation) = sound.levels();
                let source = (entity_number(entity) << 3) | sound.channel as i16;
                all(&[Byte(9), Byte(flags), Byte(sound.index.get()), Byte(volume), Byte(attenuation), Short(source)]);
                all(place.map(Position).as_slice());
            }
            Self::MuzzleFlash(EntityId::WORLD, _) => {}
            Self::MuzzleFlash(entity, flash) => all(&[Byte(1), Short(entity_number(entity)), Byte(flash.0)]),
            Self::Effect(effect) => effect.write(&mut all),
            Self::Disconnect => all(&[Byte(7)]),
        }
    }
}

impl TempEntity {
    fn write(self, all: &mut dyn FnMut(&[Field<'_>])) {
        use Field::{Byte, Direction, Position};
        all(&[Byte(3)]);
        match self {
            Self::Burst(kind, at) => all(&[Byte(kind as u8), Position(at)]),
            Self::Impact { kind, at, normal } => all(&[Byte(kind as u8), Position(at), Direction(normal)]),
            Self::Beam { kind, from, to } => all(&[Byte(kind as u8), Position(from), Position(to)]),
            Self::Splash { count, at, normal, color } => {
                all(&[Byte(10), Byte(count), Position(at), Direction(normal), Byte(color)]);
            }
            Self::LaserSparks { count, at, normal, color } => {
                all(&[Byte(15), Byte(count), Position(at), Direction(normal), Byte(color)]);
            }
            Self::ForceWall { from, to, color } => all(&[Byte(37), Position(from), Position(to), Byte(color)]),
            Self::Flashlight { at, entity } => all(&[Byte(36), Position(at), Field::Short(entity_number(entity))]),
        }
    }
}

fn entity_number(entity: EntityId) -> i16 {
    (entity.index() % crate::MAX_EDICTS) as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_to_what_clients_take() {
        let long = [b'x'; 5000];
        assert_eq!(Message::Print(PrintLevel::High, &long).wire_size(), 2 + 1023 + 1);
        assert_eq!(Message::ConfigString(cs::GENERAL, &long).wire_size(), 3 + 63 + 1);
        assert_eq!(Message::ConfigString(cs::STATUS_BAR, &long).wire_size(), 3 + 1199 + 1);
        assert_eq!(Message::Layout(b"ab\0\x07").wire_size(), 1 + 2 + 1);
    }

    #[test]
    fn what_would_disconnect_a_client_is_not_written() {
        assert_eq!(Message::ConfigString(cs::END, b"x").wire_size(), 0);
        assert_eq!(Message::ConfigString(cs::MAP_CHECKSUM, b"x").wire_size(), 0);
        assert_eq!(Message::MuzzleFlash(EntityId::WORLD, MuzzleFlash(7)).wire_size(), 0);
    }
}
