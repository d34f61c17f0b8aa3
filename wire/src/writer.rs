use glam::Vec3;

/// Builds message bytes in the protocol's encodings.
#[derive(Clone, Debug, Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    /// One byte.
    pub fn u8(&mut self, value: u8) -> &mut Self {
        self.bytes(&[value])
    }

    /// Two bytes.
    pub fn i16(&mut self, value: i16) -> &mut Self {
        self.bytes(&value.to_le_bytes())
    }

    /// Four bytes.
    pub fn i32(&mut self, value: i32) -> &mut Self {
        self.bytes(&value.to_le_bytes())
    }

    /// Bytes as they are.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Text and its terminator.
    pub fn string(&mut self, text: &[u8]) -> &mut Self {
        self.bytes(text).u8(0)
    }

    /// Three numbers of two bytes each.
    pub fn shorts(&mut self, [x, y, z]: [i16; 3]) -> &mut Self {
        self.i16(x).i16(y).i16(z)
    }

    /// A point, to an eighth of a unit.
    pub fn position(&mut self, point: Vec3) -> &mut Self {
        self.shorts((point * 8.0).to_array().map(|eighths| eighths as i32 as i16))
    }

    /// The nearest of the directions that a byte can name.
    pub fn direction(&mut self, direction: Vec3) -> &mut Self {
        let candidates = (0..=u8::MAX).zip(super::DIRECTIONS.iter().map(|known| known.dot(direction)));
        self.u8(candidates.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index))
    }
}
