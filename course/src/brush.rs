//! Convex solids: their shape, what they are made of and how they look.

use glam::{DVec3, IVec3};

use crate::Point;
use crate::compile::Plane;

/// What fills a brush: the engine's `CONTENTS_` bits.
pub mod contents {
    pub const SOLID: u32 = 1;
    pub const LAVA: u32 = 8;
    pub const SLIME: u32 = 16;
    pub const WATER: u32 = 32;
    pub const PLAYER_CLIP: u32 = 0x1_0000;
    pub const LADDER: u32 = 0x2000_0000;
}

/// How a brush's faces behave: the engine's `SURF_` bits.
pub mod surface {
    pub const SLICK: u32 = 2;
    pub const SKY: u32 = 4;
    pub const WARP: u32 = 8;
    pub const TRANS_33: u32 = 0x10;
    pub const TRANS_66: u32 = 0x20;
    pub const NO_DRAW: u32 = 0x80;
}

/// The direction in which a ramp climbs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rise {
    PlusX,
    MinusX,
    PlusY,
    MinusY,
}

/// A box, or a box cut by a slope. Solid unless told otherwise.
#[derive(Clone, Debug)]
pub struct Brush {
    pub(crate) mins: DVec3,
    pub(crate) maxs: DVec3,
    slope: Option<Plane>,
    pub(crate) contents: u32,
    pub(crate) surface: u32,
    texture: String,
    top_texture: Option<String>,
    pub(crate) texel_size: f64,
    pub(crate) glow: Option<[f32; 3]>,
    only_face: Option<DVec3>,
}

impl Brush {
    /// The box between two opposite corners.
    ///
    /// # Panics
    /// If the box has no thickness along some axis.
    pub fn cuboid(corner: Point, opposite: Point) -> Self {
        let (a, b) = (IVec3::from(corner), IVec3::from(opposite));
        assert!(a.cmpne(b).all(), "the brush from {a} to {b} is flat: give it some thickness");
        Self {
            mins: a.min(b).as_dvec3(),
            maxs: a.max(b).as_dvec3(),
            slope: None,
            contents: contents::SOLID,
            surface: 0,
            texture: "q2jump/grid".to_owned(),
            top_texture: None,
            texel_size: 2.0,
            glow: None,
            only_face: None,
        }
    }

    /// The wedge within a box that climbs from its bottom at one end to its top at the other.
    pub fn ramp(corner: Point, opposite: Point, rise: Rise) -> Self {
        let mut brush = Self::cuboid(corner, opposite);
        let size = brush.maxs - brush.mins;
        let normal = match rise {
            Rise::PlusX => DVec3::new(-size.z, 0.0, size.x),
            Rise::MinusX => DVec3::new(size.z, 0.0, size.x),
            Rise::PlusY => DVec3::new(0.0, -size.z, size.y),
            Rise::MinusY => DVec3::new(0.0, size.z, size.y),
        };
        brush.slope = Some(Plane::through(brush.mins + size / 2.0, normal.normalize()));
        brush
    }

    /// Replaces the [`contents`] bits.
    pub fn contents(mut self, bits: u32) -> Self {
        self.contents = bits;
        self
    }

    /// Adds [`surface`] bits to every face.
    pub fn surface(mut self, bits: u32) -> Self {
        self.surface |= bits;
        self
    }

    /// Names the texture of every face, as under `textures/` and without extension.
    pub fn texture(mut self, name: &str) -> Self {
        name.clone_into(&mut self.texture);
        self
    }

    /// Names another texture for the faces that look up.
    pub fn top_texture(mut self, name: &str) -> Self {
        self.top_texture = Some(name.to_owned());
        self
    }

    /// Sets how many map units a texture's pixel covers: 2 by default. Shadows scale with it.
    pub fn texel_size(mut self, units: f64) -> Self {
        self.texel_size = units;
        self
    }

    /// Gives the faces an even light of their own in a lit map, and lets other light through.
    pub fn glowing(mut self, colour: [f32; 3]) -> Self {
        self.glow = Some(colour);
        self
    }

    /// Makes it water.
    pub fn water(self) -> Self {
        self.contents(contents::WATER).surface(surface::WARP | surface::TRANS_66)
    }

    /// Makes it slime.
    pub fn slime(self) -> Self {
        self.contents(contents::SLIME).surface(surface::WARP)
    }

    /// Makes it lava.
    pub fn lava(self) -> Self {
        self.contents(contents::LAVA).surface(surface::WARP)
    }

    /// Makes it invisible, and solid to players only.
    pub fn player_clip(self) -> Self {
        self.contents(contents::PLAYER_CLIP).surface(surface::NO_DRAW)
    }

    /// Takes away its friction.
    pub fn slick(self) -> Self {
        self.surface(surface::SLICK)
    }

    /// Makes it show the sky and swallow projectiles.
    pub fn sky(self) -> Self {
        self.surface(surface::SKY)
    }

    pub(crate) fn seen_only_from(mut self, axis: usize, sign: i32) -> Self {
        self.only_face = Some(DVec3::AXES[axis] * f64::from(sign));
        self
    }

    /// The outward planes. A ramp keeps all six of its box, or box traces would hit it too early.
    pub(crate) fn sides(&self) -> Vec<Plane> {
        let axial = DVec3::AXES
            .into_iter()
            .flat_map(|axis| [Plane::through(self.mins, -axis), Plane::through(self.maxs, axis)]);
        axial.chain(self.slope).collect()
    }

    pub(crate) fn texture_facing(&self, normal: DVec3) -> &str {
        match &self.top_texture {
            Some(top) if normal.z > 0.5 => top,
            _ => &self.texture,
        }
    }

    pub(crate) fn is_drawn_facing(&self, normal: DVec3) -> bool {
        self.surface & surface::NO_DRAW == 0 && self.only_face.is_none_or(|only| only == normal)
    }
}
