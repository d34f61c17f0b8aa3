//! The light that is baked into a map. Colours are red, green and blue, with 1 as full brightness.

use crate::Point;

/// Every source of light in a map.
#[derive(Clone, Debug, Default)]
pub struct Lighting {
    /// Light from all around, which is dimmed in corners.
    pub ambient: [f32; 3],
    /// The sun's colour. It shines through sky brushes.
    pub sun: [f32; 3],
    /// The direction in which the sun stands.
    pub toward_sun: [f32; 3],
    /// Point lights.
    pub lamps: Vec<Lamp>,
}

/// A point light that fades to nothing at `reach`.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    /// Where it hangs.
    pub origin: Point,
    /// Its colour at no distance.
    pub colour: [f32; 3],
    /// How far it shines, in map units.
    pub reach: f32,
}
