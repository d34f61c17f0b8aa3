//! Bakes light into faces.

use glam::{DVec3, IVec3, Vec3};

use super::face::{LUXEL, texture_axes};
use super::geometry::{Plane, Polygon};
use super::tree::Tree;
use crate::{Brush, Lamp, Lighting, contents, surface};

/// How near another surface must be to dim the ambient light.
const CORNER_REACH: f64 = 56.0;
const SUN_DISTANCE: f64 = 8192.0;

/// The lights of a map, and the world that casts shadows.
pub struct Scene<'a> {
    pub lighting: &'a Lighting,
    pub tree: &'a Tree,
    pub brushes: &'a [Brush],
}

impl Scene<'_> {
    /// The RGB samples of one face, row by row.
    pub fn bake(&self, brush: &Brush, plane: Plane, face: &Polygon) -> Vec<u8> {
        let axes = texture_axes(brush, plane);
        let [columns, rows] = axes.map(|axis| {
            let (low, high) = face.extent_along(axis);
            (low / LUXEL).floor() as i32..=(high / LUXEL).ceil() as i32
        });
        let mut samples = Vec::new();
        for row in rows {
            for column in columns.clone() {
                let light = brush.glow.map(Vec3::from).unwrap_or_else(|| {
                    let point = point_on(plane, axes, [column, row]);
                    self.light_at(self.in_the_open(point, plane, face), plane.normal)
                });
                // Scaling, unlike clamping, keeps the hue of a bright spot.
                let light = light / light.max_element().max(1.0);
                samples.extend((light * 255.0).to_array().map(|channel| channel as u8));
            }
        }
        samples
    }

    /// Samples beyond a face's edge may be inside a wall, from where black would bleed in.
    fn in_the_open(&self, point: DVec3, plane: Plane, face: &Polygon) -> DVec3 {
        let centre = face.centre();
        [0.0, 2.0, 16.0, 32.0, 64.0]
            .map(|step| point.move_towards(centre, step) + plane.normal)
            .into_iter()
            .find(|&candidate| self.is_clear(candidate, candidate))
            .unwrap_or(point + plane.normal)
    }

    fn light_at(&self, point: DVec3, normal: DVec3) -> Vec3 {
        let lamps = self.lighting.lamps.iter().map(|lamp| self.lamp_light(lamp, point, normal));
        self.ambient_light(point, normal) + self.sunlight(point, normal) + lamps.sum::<Vec3>()
    }

    fn ambient_light(&self, point: DVec3, normal: DVec3) -> Vec3 {
        let (a, b) = normal.any_orthonormal_pair();
        let is_open = |side: &DVec3| self.is_clear(point, point + (*side + normal * 0.5) * CORNER_REACH);
        let open = [a, b, -a, -b].into_iter().filter(is_open).count();
        Vec3::from(self.lighting.ambient) * (0.4 + 0.15 * open as f32)
    }

    fn sunlight(&self, point: DVec3, normal: DVec3) -> Vec3 {
        let direction = Vec3::from(self.lighting.toward_sun).as_dvec3().normalize_or_zero();
        let slant = direction.dot(normal);
        if slant <= 0.0 || !self.is_clear(point, point + direction * SUN_DISTANCE) {
            return Vec3::ZERO;
        }
        Vec3::from(self.lighting.sun) * slant as f32
    }

    fn lamp_light(&self, lamp: &Lamp, point: DVec3, normal: DVec3) -> Vec3 {
        let origin = IVec3::from(lamp.origin).as_dvec3();
        let nearness = 1.0 - origin.distance(point) as f32 / lamp.reach;
        let slant = (origin - point).normalize_or_zero().dot(normal) as f32;
        if nearness <= 0.0 || slant <= 0.0 || !self.is_clear(point, origin) {
            return Vec3::ZERO;
        }
        Vec3::from(lamp.colour) * nearness * nearness * (0.5 + 0.5 * slant)
    }

    fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        let casts_shadow = |&index: &usize| {
            let brush = &self.brushes[index];
            brush.contents & contents::SOLID != 0 && brush.surface & surface::SKY == 0 && brush.glow.is_none()
        };
        !self.tree.crosses(from, to, &|brushes| brushes.iter().any(casts_shadow))
    }
}

/// Where on a plane a lightmap sample lies.
fn point_on(plane: Plane, axes: [DVec3; 2], sample: [i32; 2]) -> DVec3 {
    let along = |index: usize| axes[index] / axes[index].length_squared() * f64::from(sample[index]);
    let mut point = (along(0) + along(1)) * LUXEL;
    let axis = plane.main_axis();
    point[axis] -= plane.height_of(point) / plane.normal[axis];
    point
}
