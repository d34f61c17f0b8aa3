//! A picture of a map, or of a run's line through it. It is shaded as `static/viewer/shaders.js` does it.

use std::collections::HashMap;

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgb, RgbImage};

use super::materials::Kind;
use super::mesh::Vertex;
use super::raster::{Camera, HEIGHT, Raster, WIDTH, covered};
use super::{Scenery, images, markers};
use crate::records::paths::Point;

/// Walls are far away in a picture, so small textures serve as their averages.
const TEXTURE_SIDE: u32 = 64;
const BACKDROP: [Vec3; 2] = [Vec3::new(0.1, 0.11, 0.17), Vec3::new(0.04, 0.045, 0.07)];
const LINE: [Vec3; 2] = [Vec3::new(1.0, 0.72, 0.15), Vec3::new(1.0, 0.25, 0.43)];
const START: Vec3 = Vec3::new(0.15, 0.85, 0.55);
const JUMP_BOX: Vec3 = Vec3::new(0.95, 0.75, 0.3);

/// A JPEG file. Without the map, the path lies over an empty grid.
pub fn draw(scenery: Option<&Scenery>, path: &[Point]) -> Vec<u8> {
    let (polygons, route) = (polygons(scenery), path.iter().map(|point| Vec3::from(point.origin)));
    let framed: Vec<Vec3> = match scenery {
        _ if !path.is_empty() => route.flat_map(|place| [place - 48.0, place + 48.0]).collect(),
        Some(_) if !polygons.is_empty() => polygons.iter().flat_map(|polygon| polygon.corners.clone()).collect(),
        _ => vec![Vec3::ZERO],
    };
    let chosen = scenery.and_then(|scenery| scenery.fittings.best_view).filter(|_| path.is_empty());
    let camera =
        chosen.map_or_else(|| Camera::above(&framed), |(eye, angles)| Camera::new(eye, angles.x, angles.y, 90.0));

    let mut raster = Raster::new(camera);
    for (number, polygon) in (0..).zip(&polygons) {
        raster.add(number, &polygon.corners, polygon.normal);
    }
    let shader = Shader::new(scenery, camera, chosen.is_some());
    let floor = framed.iter().map(|point| point.z).fold(f32::MAX, f32::min);
    let mut picture = RgbImage::from_fn(WIDTH, HEIGHT, |x, y| {
        to_pixel(match raster.at(x, y) {
            (depth, Some(number)) => shader.surface(&polygons[number as usize], camera.ray(x, y), depth),
            _ => shader.backdrop(camera.ray(x, y), y, floor),
        })
    });
    draw_path(&mut picture, &raster, camera, path);
    images::jpeg(&picture, 82)
}

struct Polygon<'a> {
    corners: Vec<Vec3>,
    normal: Vec3,
    /// Its material and vertices. A jump box has none.
    face: Option<(usize, &'a [Vertex])>,
}

fn polygons<'a>(scenery: Option<&'a Scenery>) -> Vec<Polygon<'a>> {
    let Some(Scenery { mesh, fittings, .. }) = scenery else { return Vec::new() };
    let origins: HashMap<_, _> =
        fittings.brushes.iter().map(|brush| (brush.model, brush.origin)).chain([(0, Vec3::ZERO)]).collect();
    let faces = mesh.faces().filter_map(|(batch, vertices)| {
        let (origin, material) = (*origins.get(&batch.model)?, &mesh.materials[batch.material]);
        let corners = vertices.iter().map(|vertex| vertex.position + origin).collect();
        let polygon = Polygon { corners, normal: vertices[0].normal, face: Some((batch.material, vertices)) };
        (material.is_lit() || material.kind == Kind::Liquid).then_some(polygon)
    });
    let boxes = fittings.markers.iter().filter(|marker| marker.kind == markers::Kind::Box).flat_map(|marker| {
        let (middle, half) = (marker.mins.midpoint(marker.maxs), (marker.maxs - marker.mins).abs() / 2.0);
        Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(move |normal| {
            let (u, v) = (normal.yzx(), normal.zxy());
            let corners = [u + v, u - v, -u - v, v - u].map(|corner| middle + (normal + corner) * half).into();
            Polygon { corners, normal, face: None }
        })
    });
    faces.chain(boxes).collect()
}

struct Shader<'a> {
    scenery: Option<&'a Scenery<'a>>,
    camera: Camera,
    textures: HashMap<usize, (RgbImage, (u32, u32))>,
    /// The number of the sky's material, for a view from inside the map.
    sky: Option<usize>,
}

impl<'a> Shader<'a> {
    fn new(scenery: Option<&'a Scenery>, camera: Camera, is_inside: bool) -> Self {
        let materials = scenery.map_or(&[][..], |scenery| &scenery.mesh.materials);
        let sky = materials.iter().position(|material| material.kind == Kind::Sky).filter(|_| is_inside);
        let textures = scenery.into_iter().flat_map(|scenery| scenery.textures(TEXTURE_SIDE)).collect();
        Self { scenery, camera, textures, sky }
    }

    fn surface(&self, polygon: &Polygon, ray: Vec3, depth: f32) -> Vec3 {
        let (point, normal) = (self.camera.eye() + ray * depth, polygon.normal);
        let relief = 0.8 + normal.dot(Vec3::new(0.09, 0.05, 0.2));
        let Some(((material, vertices), scenery)) = polygon.face.zip(self.scenery) else { return JUMP_BOX * relief };
        let (texel, luxel) = interpolate(vertices, point - polygon.corners[0]);
        let light = smooth(&scenery.mesh.light, luxel);
        let footprint = self.camera.pixel_size(depth) / normal.dot(ray.normalize()).abs().max(0.1);
        match self.textures.get(&material) {
            Some((image, (width, height))) => {
                let place = texel / Vec2::new(*width as f32, *height as f32) * size_of(image);
                // A distant texture is sampled in several places, or it would be noise.
                let spread = [(0.0, 0.3), (0.3, 0.0), (0.0, -0.3), (-0.3, 0.0)].map(|way| Vec2::from(way) * footprint);
                spread.map(|offset| smooth(image, place + offset)).iter().sum::<Vec3>() / 4.0 * 2.0 * light
            }
            None => scenery.mesh.materials[material].colour * light * (relief + 0.25) * grid(point, normal, footprint),
        }
    }

    fn backdrop(&self, ray: Vec3, y: u32, floor: f32) -> Vec3 {
        if let Some((sky, _)) = self.sky.and_then(|sky| self.textures.get(&sky)) {
            return smooth(sky, sky_place(ray, sky.width() as f32));
        }
        let plain = BACKDROP[0].lerp(BACKDROP[1], y as f32 / HEIGHT as f32);
        let depth = (floor - self.camera.eye().z) / ray.z;
        if self.scenery.is_some() || depth <= 0.0 {
            return plain;
        }
        plain + (1.0 - grid((self.camera.eye() + ray * depth) / 2.0, Vec3::Z, self.camera.pixel_size(depth))) * 0.5
    }
}

/// The texel and the luxel at an offset from a face's first corner.
fn interpolate(vertices: &[Vertex], offset: Vec3) -> (Vec2, Vec2) {
    let (first, (u, v)) = (vertices[0], vertices[0].normal.any_orthonormal_pair());
    let flat = |way: Vec3| Vec2::new(way.dot(u), way.dot(v));
    let sides = |pair: &[Vertex]| {
        Mat2::from_cols(flat(pair[0].position - first.position), flat(pair[1].position - first.position))
    };
    // Corners often lie in a line with the first.
    let Some(pair) = vertices[1..].windows(2).find(|pair| sides(pair).determinant().abs() > 4.0) else {
        return (first.texel, first.luxel);
    };
    let shares = sides(pair).inverse() * flat(offset);
    let blend = |of: fn(&Vertex) -> Vec2| {
        of(&first) + Mat2::from_cols(of(&pair[0]) - of(&first), of(&pair[1]) - of(&first)) * shares
    };
    (blend(|vertex| vertex.texel), blend(|vertex| vertex.luxel))
}

/// Below 1 on lines that are 64 units apart, which fade where they would crowd.
fn grid(point: Vec3, normal: Vec3, footprint: f32) -> f32 {
    let from_line = ((point + 32.0).rem_euclid(Vec3::splat(64.0)) - 32.0).abs();
    let nearest = Vec3::select(normal.abs().cmplt(Vec3::splat(0.7)), from_line, Vec3::MAX).min_element();
    1.0 - 0.2 * (1.0 - nearest / footprint.max(1.0)).max(0.0) * (1.5 - footprint / 16.0).clamp(0.0, 1.0)
}

/// Where a direction lies in a sky whose faces have this side.
fn sky_place(ray: Vec3, side: f32) -> Vec2 {
    let Vec3 { x, y, z } = ray / ray.abs().max_element();
    let (face, right, down) = match (ray.abs().max_position(), ray[ray.abs().max_position()] > 0.0) {
        (0, true) => (0.0, -y, -z),
        (0, false) => (1.0, y, -z),
        (1, true) => (2.0, x, -z),
        (1, false) => (3.0, -x, -z),
        (_, true) => (4.0, -y, x),
        (_, false) => (5.0, -y, -x),
    };
    (Vec2::new(right, down) * (side - 1.0) + side) / 2.0 + Vec2::Y * face * side
}

/// The colour at a place in pixels, between the four nearest, in a picture that repeats.
fn smooth(image: &RgbImage, place: Vec2) -> Vec3 {
    let (corner, share) = ((place - 0.5).floor(), (place - 0.5).fract_gl());
    let at = |x: f32, y: f32| {
        let wrapped = |value: f32, side: u32| (value as i32).rem_euclid(side as i32) as u32;
        from_pixel(image[(wrapped(corner.x + x, image.width()), wrapped(corner.y + y, image.height()))])
    };
    at(0.0, 0.0).lerp(at(1.0, 0.0), share.x).lerp(at(0.0, 1.0).lerp(at(1.0, 1.0), share.x), share.y)
}

/// Where a wall hides the line, it shines through.
fn draw_path(picture: &mut RgbImage, raster: &Raster, camera: Camera, path: &[Point]) {
    let mut stroke = |from: &Point, to: &Point, radius: f32, colour: Vec3| {
        let Some(((from, depth), (to, _))) = camera.project(from.origin.into()).zip(camera.project(to.origin.into()))
        else {
            return;
        };
        let reach = |a: f32, b: f32| [a.min(b) - radius - 1.0, a.max(b) + radius + 1.0];
        for y in covered(reach(from.y, to.y), HEIGHT) {
            for x in covered(reach(from.x, to.x), WIDTH) {
                let offset = Vec2::new(x as f32, y as f32) + 0.5 - from;
                let share = (offset.dot(to - from) / (to - from).length_squared().max(0.01)).clamp(0.0, 1.0);
                let cover = (radius + 0.5 - offset.distance((to - from) * share)).clamp(0.0, 1.0);
                let colour = if raster.at(x, y).0 < depth - 48.0 { colour * 0.72 } else { colour };
                picture[(x, y)] = to_pixel(from_pixel(picture[(x, y)]).lerp(colour, cover));
            }
        }
    };
    let steps = || path.windows(2).enumerate().filter(|(_, pair)| !pair[1].snapped);
    steps().for_each(|(_, pair)| stroke(&pair[0], &pair[1], 4.5, BACKDROP[1]));
    for (index, pair) in steps() {
        stroke(&pair[0], &pair[1], 2.8, LINE[0].lerp(LINE[1], index as f32 / path.len() as f32));
    }
    for (end, colour) in path.first().into_iter().chain(path.last()).zip([START, Vec3::ONE]) {
        stroke(end, end, 10.0, BACKDROP[1]);
        stroke(end, end, 8.0, colour);
    }
}

fn size_of(image: &RgbImage) -> Vec2 {
    Vec2::new(image.width() as f32, image.height() as f32)
}

fn from_pixel(Rgb([red, green, blue]): Rgb<u8>) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into()) / 255.0
}

fn to_pixel(colour: Vec3) -> Rgb<u8> {
    Rgb((colour * 255.0 + 0.5).as_u8vec3().to_array())
}
