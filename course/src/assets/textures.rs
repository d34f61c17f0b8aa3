//! Wall textures. Most are grey, and take their colour from the map's light.
//!
//! The renderers double a texture's brightness, so plain surfaces stay below one half.

use jump_hud::pictures::{Hue, Picture};

use super::{Asset, font, grain, zigzag};
use crate::Lesson;

const SIZE: u16 = 64;
const MIP_LEVELS: usize = 4;
const HEADER_SIZE: usize = 100;

pub fn all() -> Vec<Asset> {
    let square = |colour: fn(i32, i32) -> u8| Picture::drawn(SIZE, SIZE, colour);
    let textures = [
        ("grid", square(grid)),
        ("tile", square(tile)),
        ("stone", square(stone)),
        ("metal", square(metal)),
        ("water", square(water)),
        ("chequer", square(chequer)),
        ("arrows", square(arrows)),
        ("glow", Picture::drawn(16, 16, |_, _| Hue::Grey.shade(0.7))),
        ("rungs", square(rungs)),
    ];
    let words = ["FINISH"].into_iter().chain(Lesson::all().map(|lesson| lesson.sign));
    let signs = words.map(|word| (word.to_lowercase(), Picture::drawn(128, 32, |x, y| sign(word, x, y))));
    let file = |(name, picture)| {
        let name = format!("q2jump/{name}");
        Asset::new(format!("textures/{name}.wal"), wal(&name, &picture))
    };
    textures.map(|(name, picture)| (name.to_owned(), picture)).into_iter().chain(signs).map(file).collect()
}

fn grid(x: i32, y: i32) -> u8 {
    Hue::Grey.shade(match (x, y) {
        (0, _) | (_, 0) => 0.33,
        _ if x % 16 == 0 || y % 16 == 0 => 0.2,
        _ => 0.13,
    })
}

fn tile(x: i32, y: i32) -> u8 {
    let bevel = match (x % 32, y % 32) {
        (0, _) | (_, 0) => -0.15,
        (1, _) | (_, 1) => 0.06,
        _ => 0.0,
    };
    Hue::Grey.shade(0.3 + bevel + 0.05 * grain(x / 32, y / 32) + 0.02 * grain(x, y))
}

fn stone(x: i32, y: i32) -> u8 {
    let row = y / 16;
    let shifted = (x + 16 * row) % 64;
    let relief = match (shifted % 32, y % 16) {
        (0, _) | (_, 0) => -0.12,
        (_, 1) => 0.04,
        _ => 0.0,
    };
    Hue::Grey.shade(0.28 + relief + 0.04 * grain(shifted / 32, row) + 0.03 * grain(x, y))
}

fn metal(x: i32, y: i32) -> u8 {
    let is_rivet = matches!(x % 16, 7 | 8) && matches!(y % 16, 7 | 8);
    Hue::Grey.shade(if is_rivet { 0.33 } else { 0.17 + 0.03 * grain(x / 8, y) })
}

fn water(x: i32, y: i32) -> u8 {
    let swell = zigzag(y + (10.0 * zigzag(x, 64)) as i32, 32) * zigzag(x + y + (8.0 * zigzag(y, 16)) as i32, 32);
    Hue::Steel.shade(0.15 + 0.3 * swell)
}

fn chequer(x: i32, y: i32) -> u8 {
    Hue::Grey.shade(if (x / 16 + y / 16) % 2 == 0 { 0.5 } else { 0.07 })
}

/// Chevrons that point to -x on a floor.
fn arrows(x: i32, y: i32) -> u8 {
    let is_stripe = (x + (32.0 * zigzag(y, 64)) as i32) % 32 < 14;
    if is_stripe { Hue::Yellow.shade(0.2) } else { Hue::Grey.shade(0.1) }
}

fn rungs(_: i32, y: i32) -> u8 {
    if y % 16 < 4 { Hue::Yellow.shade(0.55) } else { Hue::Grey.shade(0.08) }
}

/// Up to six letters, in the middle.
fn sign(word: &str, x: i32, y: i32) -> u8 {
    let left = 66 - 9 * word.len() as i32;
    let is_letter = font::is_inked(word.as_bytes(), (x - left).div_euclid(3), (y - 5).div_euclid(3));
    if is_letter { Hue::Yellow.shade(0.6) } else { Hue::Grey.shade(0.07) }
}

/// A texture file: a header, then the picture at full, half, quarter and eighth size.
fn wal(name: &str, picture: &Picture) -> Vec<u8> {
    let (width, height) = picture.size();
    let mut file = name.as_bytes().to_vec();
    file.resize(32, 0);
    file.extend([width, height].into_iter().flat_map(|size| u32::from(size).to_le_bytes()));
    let mut levels = Vec::new();
    for step in (0..MIP_LEVELS).map(|level| 1 << level) {
        file.extend(((HEADER_SIZE + levels.len()) as u32).to_le_bytes());
        let rows = picture.pixels().chunks(width.into()).skip(step / 2).step_by(step);
        levels.extend(rows.flat_map(|row| row.iter().skip(step / 2).step_by(step)).copied());
    }
    file.resize(HEADER_SIZE, 0);
    file.append(&mut levels);
    file
}
