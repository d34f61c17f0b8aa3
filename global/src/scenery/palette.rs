//! Colours for the indices in a `.wal` texture.
//!
//! The game's palette is a retail file. It is made of runs that fade evenly, so the ends of each give a close likeness.

use glam::Vec3;

/// Each run's length, and its first and last colours.
const RUNS: [(usize, [u8; 3], [u8; 3]); 24] = [
    (16, [0, 0, 0], [236, 236, 236]),
    (16, [92, 70, 34], [12, 8, 6]),
    (16, [96, 94, 108], [18, 18, 16]),
    (4, [140, 116, 80], [102, 80, 48]),
    (4, [204, 150, 74], [110, 82, 38]),
    (8, [236, 160, 40], [36, 24, 8]),
    (16, [164, 48, 36], [16, 4, 0]),
    (16, [124, 96, 76], [16, 12, 8]),
    (8, [110, 60, 24], [16, 12, 8]),
    (4, [180, 92, 80], [216, 188, 184]),
    (13, [190, 210, 220], [0, 44, 68]),
    (7, [0, 32, 44], [0, 0, 0]),
    (16, [144, 84, 84], [4, 0, 0]),
    (16, [156, 160, 124], [20, 20, 12]),
    (16, [156, 76, 60], [4, 0, 0]),
    (16, [120, 124, 208], [12, 8, 8]),
    (16, [156, 172, 112], [8, 12, 0]),
    (7, [20, 255, 8], [100, 124, 52]),
    (5, [255, 255, 255], [255, 255, 84]),
    (5, [255, 255, 40], [255, 172, 8]),
    (15, [255, 132, 0], [28, 0, 0]),
    (4, [248, 0, 0], [40, 40, 252]),
    (4, [44, 44, 36], [236, 152, 128]),
    (8, [196, 120, 88], [156, 96, 88]),
];

pub fn palette() -> Vec<[u8; 3]> {
    let run = |(length, first, last): (usize, [u8; 3], [u8; 3])| {
        let [first, last] = [first, last].map(|colour| Vec3::from(colour.map(f32::from)));
        (0..length).map(move |step| first.lerp(last, step as f32 / (length - 1) as f32).as_u8vec3().to_array())
    };
    RUNS.into_iter().flat_map(run).collect()
}
