//! Boxes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub mins: Vec3,
    pub maxs: Vec3,
}

impl Bounds {
    /// No extent at all.
    pub const POINT: Self = Self::new(Vec3::ZERO, Vec3::ZERO);

    /// From its lowest corner to its highest.
    pub const fn new(mins: Vec3, maxs: Vec3) -> Self {
        Self { mins, maxs }
    }

    /// The length of each side.
    pub fn size(self) -> Vec3 {
        self.maxs - self.mins
    }

    /// The middle.
    pub fn center(self) -> Vec3 {
        (self.mins + self.maxs) * 0.5
    }

    /// The same box, moved by `offset`.
    #[inline]
    pub fn at(self, offset: Vec3) -> Self {
        Self::new(self.mins + offset, self.maxs + offset)
    }

    /// The same box, `margin` larger on every side.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.mins - margin, self.maxs + margin)
    }

    /// The least box that holds this one and the other.
    #[inline]
    pub fn around_both(self, other: Self) -> Self {
        Self::new(self.mins.min(other.mins), self.maxs.max(other.maxs))
    }

    /// Whether all of the other box is inside this one.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.mins.cmple(other.mins).all() && other.maxs.cmple(self.maxs).all()
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        self.mins.cmple(other.maxs).all() && other.mins.cmple(self.maxs).all()
    }
}
