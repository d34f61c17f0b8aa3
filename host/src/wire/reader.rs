use glam::Vec3;
use jump_ffi::units;

use crate::text;

/// Bytes that a real client would drop the connection over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    #[error("a message ends early")]
    Truncated,
    #[error("{value} is not a valid {what}")]
    Invalid { what: &'static str, value: i32 },
}

pub(super) type Parsed<T> = Result<T, Malformed>;

/// A cursor over little-endian message bytes.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, count: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..count).ok_or(Malformed::Truncated)
    }

    pub fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.bytes(N)?.try_into().map_err(|_| Malformed::Truncated)
    }

    pub fn u8(&mut self) -> Parsed<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Parsed<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn i32(&mut self) -> Parsed<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub fn shorts(&mut self) -> Parsed<[i16; 3]> {
        Ok([self.i16()?, self.i16()?, self.i16()?])
    }

    pub fn position(&mut self) -> Parsed<Vec3> {
        self.shorts().map(units::from_eighths)
    }

    pub fn quarters(&mut self) -> Parsed<Vec3> {
        Ok(Vec3::from_array(self.array()?.map(|byte| f32::from(byte.cast_signed()) / 4.0)))
    }

    pub fn direction(&mut self) -> Parsed<Vec3> {
        let index = self.u8()?;
        let direction = super::DIRECTIONS.get(usize::from(index)).copied();
        direction.ok_or(Malformed::Invalid { what: "direction", value: index.into() })
    }

    pub fn string(&mut self) -> Parsed<String> {
        let length = self.0.iter().position(|&byte| byte == 0).ok_or(Malformed::Truncated)?;
        Ok(text::from_bytes(&self.bytes(length + 1)?[..length]))
    }
}
