//! Finds which polygon each pixel of a picture shows. The service has no graphics card.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

pub const WIDTH: u32 = 800;
pub const HEIGHT: u32 = 450;
const MIDDLE: Vec2 = Vec2::new(WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0);
const NEAREST: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Camera {
    eye: Vec3,
    /// Its right, down and forward.
    axes: Mat3,
    /// In pixels.
    focus: f32,
}

impl Camera {
    /// Angles are in degrees, and pitch is downward, as in the game.
    pub fn new(eye: Vec3, pitch: f32, yaw: f32, field_of_view: f32) -> Self {
        let turned = Mat3::from_rotation_z(yaw.to_radians()) * Mat3::from_rotation_y(pitch.to_radians());
        let axes = Mat3::from_cols(-turned.y_axis, -turned.z_axis, turned.x_axis);
        Self { eye, axes, focus: MIDDLE.x / (field_of_view.to_radians() / 2.0).tan() }
    }

    /// Looks down on some points, from as near as shows them all and across their longer side.
    pub fn above(points: &[Vec3]) -> Self {
        const FILLED: f32 = 0.84;
        let extent = |points: &mut dyn Iterator<Item = Vec3>| {
            points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)))
        };
        let (low, high) = extent(&mut points.iter().copied());
        let camera = Self::new(Vec3::ZERO, 38.0, if (high - low).x > (high - low).y { 70.0 } else { 20.0 }, 50.0);
        let (low, high) = extent(&mut points.iter().map(|&point| camera.seen(point)));
        let middle = low.midpoint(high);
        let needed = |&point: &Vec3| {
            let offset = camera.seen(point) - middle;
            (offset.xy().abs() / MIDDLE / FILLED).max_element() * camera.focus - offset.z
        };
        let distance = points.iter().map(needed).fold(600.0, f32::max);
        Self { eye: camera.axes * (middle - Vec3::Z * distance), ..camera }
    }

    /// The way from the eye through a pixel, as long as takes it one unit deeper.
    pub fn ray(&self, x: u32, y: u32) -> Vec3 {
        self.axes * ((Vec2::new(x as f32, y as f32) + 0.5 - MIDDLE) / self.focus).extend(1.0)
    }

    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// How many units a pixel covers at a depth.
    pub fn pixel_size(&self, depth: f32) -> f32 {
        depth / self.focus
    }

    /// A point's pixel and depth, unless it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<(Vec2, f32)> {
        Some(self.seen(point)).filter(|seen| seen.z >= NEAREST).map(|seen| (self.pixel(seen), seen.z))
    }

    fn seen(&self, point: Vec3) -> Vec3 {
        self.axes.transpose() * (point - self.eye)
    }

    fn pixel(&self, seen: Vec3) -> Vec2 {
        MIDDLE + seen.xy() * self.focus / seen.z
    }
}

/// For each pixel, the depth and the number of the nearest polygon so far.
pub struct Raster {
    camera: Camera,
    nearest: Vec<(f32, Option<u32>)>,
}

impl Raster {
    pub fn new(camera: Camera) -> Self {
        Self { camera, nearest: vec![(f32::INFINITY, None); (WIDTH * HEIGHT) as usize] }
    }

    pub fn at(&self, x: u32, y: u32) -> (f32, Option<u32>) {
        self.nearest[(y * WIDTH + x) as usize]
    }

    /// Adds a convex polygon. From behind it is not seen, so a room can be looked into from outside.
    pub fn add(&mut self, number: u32, corners: &[Vec3], normal: Vec3) {
        let camera = self.camera;
        let distance = normal.dot(corners[0] - camera.eye);
        if distance >= 0.0 {
            return;
        }
        let mut outline = Vec::new();
        for (from, to) in around(corners).map(|(from, to)| (camera.seen(from), camera.seen(to))) {
            outline.extend((from.z >= NEAREST).then(|| camera.pixel(from)));
            if (from.z >= NEAREST) != (to.z >= NEAREST) {
                outline.push(camera.pixel(from.lerp(to, (NEAREST - from.z) / (to.z - from.z))));
            }
        }
        let step = normal.dot(camera.ray(1, 0) - camera.ray(0, 0));
        for y in covered(outline.iter().map(|corner| corner.y), HEIGHT) {
            let level = y as f32 + 0.5;
            let crossing = around(&outline).filter(|(from, to)| (from.y <= level) != (to.y <= level));
            let crossings = crossing.map(|(from, to)| from.x + (to.x - from.x) * (level - from.y) / (to.y - from.y));
            let first = normal.dot(camera.ray(0, y));
            for x in covered(crossings, WIDTH) {
                let depth = distance / (first + step * x as f32);
                let pixel = &mut self.nearest[(y * WIDTH + x) as usize];
                if depth > 0.0 && depth < pixel.0 {
                    *pixel = (depth, Some(number));
                }
            }
        }
    }
}

/// Each corner with the next.
fn around<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The pixels whose middles lie between the least and the greatest of some values.
pub fn covered(values: impl IntoIterator<Item = f32>, limit: u32) -> std::ops::Range<u32> {
    let (low, high) =
        values.into_iter().fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)));
    (low - 0.51).ceil() as u32..((high - 0.49).ceil() as u32).min(limit)
}
