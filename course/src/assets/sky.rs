//! A dusk sky over mountains, in flat bands that compress well, since clients download it.

use glam::Vec3;
use jump_hud::pictures::{Hue, Picture};

use super::{Asset, grain, zigzag};

/// The value of worldspawn's `sky`.
pub const NAME: &str = "q2jump_";

const SIZE: u16 = 256;
const BANDS: f32 = 40.0;
/// The sky's colours from the horizon up, evenly spaced.
const GRADIENT: [[f32; 3]; 5] =
    [[250.0, 170.0, 90.0], [200.0, 104.0, 104.0], [92.0, 64.0, 124.0], [36.0, 40.0, 96.0], [16.0, 20.0, 56.0]];

/// What is seen in one direction.
#[derive(Clone, Copy)]
enum View {
    Mountain,
    Star,
    /// From 0 at the horizon to 1 overhead.
    Air(f32),
}

type Face = fn(i32, i32) -> View;

/// Each face twice: true colour for the OpenGL renderers, and 8-bit for the others.
pub fn all() -> Vec<Asset> {
    let ground: Face = |_, _| View::Mountain;
    let faces = [("rt", side as Face), ("bk", side), ("lf", side), ("ft", side), ("up", top), ("dn", ground)];
    let files = faces.map(|(suffix, face)| {
        let picture = Picture::drawn(SIZE, SIZE, |x, y| face(x, y).index());
        [("tga", tga(face)), ("pcx", picture.to_pcx())]
            .map(|(extension, bytes)| Asset::new(format!("env/{NAME}{suffix}.{extension}"), bytes))
    });
    files.concat()
}

fn side(x: i32, y: i32) -> View {
    let ridge = 8.0 + 12.0 * zigzag(x, 128) + 7.0 * zigzag(x + 20, 64) * zigzag(x + 90, 256) + 2.0 * zigzag(x, 16);
    let rise = 128.0 - y as f32;
    if rise < ridge { View::Mountain } else { air(Vec3::new(128.0, x as f32 - 128.0, rise), x, y) }
}

fn top(x: i32, y: i32) -> View {
    air(Vec3::new(x as f32 - 128.0, y as f32 - 128.0, 128.0), x, y)
}

fn air(direction: Vec3, x: i32, y: i32) -> View {
    let height = direction.normalize().z;
    if height > 0.55 && grain(x, y) > 0.997 { View::Star } else { View::Air((height * BANDS).floor() / BANDS) }
}

impl View {
    fn colour(self) -> [u8; 3] {
        match self {
            Self::Mountain => [44, 32, 64],
            Self::Star => [200, 200, 230],
            Self::Air(height) => {
                let place = height * (GRADIENT.len() - 1) as f32;
                let stop = (place as usize).min(GRADIENT.len() - 2);
                let colour = Vec3::from(GRADIENT[stop]).lerp(GRADIENT[stop + 1].into(), place - stop as f32);
                colour.to_array().map(|channel| channel as u8)
            }
        }
    }

    fn index(self) -> u8 {
        match self {
            Self::Mountain => Hue::Indigo.shade(0.15),
            Self::Star => Hue::Grey.shade(0.9),
            Self::Air(height) => Hue::Indigo.shade(1.0 - 0.8 * height),
        }
    }
}

/// A run-length encoded 24-bit TGA file, bottom row first.
fn tga(face: Face) -> Vec<u8> {
    let mut file = vec![0, 0, 10];
    file.resize(12, 0);
    file.extend([SIZE, SIZE, 24].into_iter().flat_map(u16::to_le_bytes));
    for y in (0..SIZE.into()).rev() {
        let row: Vec<[u8; 3]> = (0..SIZE.into()).map(|x| face(x, y).colour()).collect();
        for run in row.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(128)) {
            let [red, green, blue] = run[0];
            file.extend([0x80 | (run.len() - 1) as u8, blue, green, red]);
        }
    }
    file
}
