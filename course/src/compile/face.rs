//! Drawable faces: how a texture lies on one, and how large it may be.

use glam::DVec3;

use super::geometry::{Plane, Polygon};
use crate::Brush;

/// Texels between two lightmap samples.
pub const LUXEL: f64 = 16.0;
/// The renderers refuse a face that spans more than 256 texels once rounded out to whole samples.
const WIDEST: f64 = 224.0;

/// The directions, in texels per unit, in which a texture's columns and rows count up on a plane.
pub fn texture_axes(brush: &Brush, plane: Plane) -> [DVec3; 2] {
    let axes = match plane.main_axis() {
        0 => [DVec3::Y * plane.normal.x.signum(), DVec3::NEG_Z],
        1 => [DVec3::NEG_X * plane.normal.y.signum(), DVec3::NEG_Z],
        _ => [DVec3::X, DVec3::NEG_Y],
    };
    axes.map(|axis| axis / brush.texel_size)
}

/// Cuts a polygon into faces that the renderers accept, on a grid so that neighbours share corners.
pub fn subdivide(polygon: &Polygon, axes: [DVec3; 2]) -> Vec<Polygon> {
    let mut pieces = vec![polygon.clone()];
    for axis in axes {
        pieces = pieces.iter().flat_map(|piece| strips(piece, axis)).collect();
    }
    // The file holds 32-bit corners, from which a renderer derives the size of each lightmap.
    for corner in pieces.iter_mut().flat_map(|piece| &mut piece.0) {
        *corner = (*corner * 256.0).round() / 256.0;
    }
    pieces
}

fn strips(polygon: &Polygon, axis: DVec3) -> Vec<Polygon> {
    let (low, high) = polygon.extent_along(axis);
    if high - low <= WIDEST {
        return vec![polygon.clone()];
    }
    let edge = |line: i32| Plane { normal: axis.normalize(), distance: f64::from(line) * WIDEST / axis.length() };
    ((low / WIDEST).floor() as i32..(high / WIDEST).ceil() as i32)
        .filter_map(|line| polygon.behind(edge(line + 1))?.behind(edge(line).flipped()))
        .collect()
}
