//! The scatter of shots.

/// SplitMix64. Every attempt starts from the same seed, so the same input always gives the same run.
///
/// Replays depend on the sequence, so it is ours and cannot change with a dependency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Random {
    pub state: u64,
}

impl Random {
    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f32 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed >> 40) as f32 / (1 << 24) as f32
    }

    /// Up to `limit` either way.
    pub fn within(&mut self, limit: f32) -> f32 {
        (2.0 * self.fraction() - 1.0) * limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_fixed() {
        let mut random = Random::default();
        assert_eq!([(); 2].map(|()| (random.fraction() * 65536.0) as u16), [0xE220, 0x6E78]);
    }
}
