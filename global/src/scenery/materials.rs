//! How a surface is drawn, and the colour that stands in for a texture that the library lacks.

use glam::Vec3;
use jump_mapfile::Texturing;
use jump_runs::Digest;
use serde::Serialize;

const SLICK: u32 = 0x2;
const SKY: u32 = 0x4;
const WARP: u32 = 0x8;
const THIN_GLASS: u32 = 0x10;
const THICK_GLASS: u32 = 0x20;
const NO_DRAW: u32 = 0x80;
/// Textures that mappers see and players do not.
const TOOLS: [&str; 5] = ["clip", "trigger", "origin", "hint", "skip"];

/// Retail textures are never served, so most maps are drawn in these: by the first word that the name holds.
const COLOURS: [(&[&str], [f32; 3]); 12] = [
    (&["lava", "fire"], [1.0, 0.42, 0.12]),
    (&["slime", "sewer", "acid", "toxic"], [0.4, 0.72, 0.24]),
    (&["water", "wter", "glass", "window"], [0.3, 0.6, 0.85]),
    (&["grass", "leaf", "tree", "bush", "green", "grn"], [0.47, 0.68, 0.4]),
    (&["wood", "crate", "box", "plank", "door"], [0.8, 0.62, 0.42]),
    (&["brick", "brik", "red", "roof"], [0.8, 0.5, 0.42]),
    (&["sand", "dirt", "mud", "yellow"], [0.82, 0.72, 0.5]),
    (&["rock", "stone", "cliff"], [0.68, 0.64, 0.58]),
    (&["metal", "metl", "steel", "grate", "pipe", "blue"], [0.56, 0.65, 0.78]),
    (&["light", "lite", "lamp", "white", "snow"], [1.0, 0.97, 0.88]),
    (&["black", "road", "asphalt", "street"], [0.42, 0.44, 0.49]),
    (&["floor", "flor", "tile"], [0.76, 0.76, 0.74]),
];
const ICE: [f32; 3] = [0.66, 0.9, 1.0];

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Material {
    #[serde(skip)]
    pub name: String,
    pub kind: Kind,
    pub colour: Vec3,
    pub opacity: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Solid,
    Liquid,
    Sky,
}

impl Material {
    /// `None` for a surface that is not drawn.
    pub fn of(Texturing { name, flags, .. }: &Texturing) -> Option<Self> {
        if flags & SKY != 0 {
            return Some(Self { name: String::new(), kind: Kind::Sky, colour: Vec3::new(0.2, 0.2, 0.4), opacity: 1.0 });
        }
        let last_word = name.rsplit('/').next().unwrap_or(name);
        if flags & NO_DRAW != 0 || TOOLS.contains(&last_word) {
            return None;
        }
        let kind = if flags & WARP != 0 { Kind::Liquid } else { Kind::Solid };
        let opacity = match flags {
            _ if flags & THIN_GLASS != 0 => 0.33,
            _ if flags & THICK_GLASS != 0 => 0.66,
            _ => 1.0,
        };
        let colour = if flags & SLICK != 0 { ICE.into() } else { stand_in(last_word, kind) };
        Some(Self { name: name.clone(), kind, colour, opacity })
    }

    /// The engine lights neither liquids, nor glass, nor the sky.
    pub fn is_lit(&self) -> bool {
        self.kind == Kind::Solid && self.opacity == 1.0
    }

    /// Equal for materials that look the same.
    pub fn key(&self) -> (String, Kind, u32, [u32; 3]) {
        (self.name.clone(), self.kind, self.opacity.to_bits(), self.colour.to_array().map(f32::to_bits))
    }
}

/// Each name gets a shade of its own, so that two textures that meet can be told apart.
fn stand_in(name: &str, kind: Kind) -> Vec3 {
    let [brightness, warmth, ..] = Digest::of(name.as_bytes()).0.map(|byte| f32::from(byte) / 255.0);
    let named = COLOURS.iter().find(|(words, _)| words.iter().any(|word| name.contains(word)));
    let colour = match (named, kind) {
        (Some(&(_, colour)), _) => colour.into(),
        (None, Kind::Liquid) => COLOURS[2].1.into(),
        (None, _) => Vec3::new(0.64, 0.71, 0.8).lerp(Vec3::new(0.84, 0.76, 0.66), warmth),
    };
    colour * (0.8 + 0.2 * brightness)
}
