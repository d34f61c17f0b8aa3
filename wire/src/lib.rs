//! The numbers and encodings of Quake 2's network protocol, which the game, the headless player and demos share.

mod numbers;
mod writer;

pub use numbers::*;
pub use writer::Writer;

/// The unit vectors that one byte can name.
pub static DIRECTIONS: std::sync::LazyLock<Vec<glam::Vec3>> = std::sync::LazyLock::new(|| {
    let table = include_str!("vertex-normals.txt").split_whitespace();
    let numbers: Vec<f32> = table.map(|number| number.parse().expect("the table holds numbers")).collect();
    numbers.chunks_exact(3).map(glam::Vec3::from_slice).collect()
});
