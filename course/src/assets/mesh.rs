//! Flat-shaded models and their MD2 files.

use glam::{IVec3, Vec2, Vec3};

use crate::Point;

const HEADER_SIZE: usize = 68;
const SKIN_NAME_SIZE: usize = 64;
const FRAME_HEADER_SIZE: usize = 40;
/// The places of +x, -x, +y, -y, +z and -z in the engine's table of normals.
const AXIAL_NORMALS: [[u8; 2]; 3] = [[52, 143], [32, 104], [5, 84]];
/// Where a face's corners lie on the skin. A triangle uses the first three.
const SKIN_CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// Faces of three or four corners, clockwise from outside, each showing the whole skin.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    faces: Vec<Vec<Vec3>>,
}

impl Mesh {
    /// Adds a box whose skin reads upright on all four walls.
    pub fn cuboid(mut self, mins: Point, maxs: Point) -> Self {
        let (mins, maxs) = (IVec3::from(mins).as_vec3(), IVec3::from(maxs).as_vec3());
        let (centre, half) = ((mins + maxs) / 2.0, (maxs - mins) / 2.0);
        for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let up = if outward.z == 0.0 { Vec3::Z } else { Vec3::X };
            let right = up.cross(outward);
            let corners = [up - right, up + right, right - up, -right - up];
            self.faces.push(corners.map(|corner| centre + (outward + corner) * half).to_vec());
        }
        self
    }

    /// Adds a round body about the z axis, from its outline: radius and height, top first.
    pub(crate) fn turned(mut self, outline: &[(f32, f32)]) -> Self {
        let spokes = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)];
        let spokes = spokes.map(|(x, y)| Vec2::new(x as f32, y as f32).normalize());
        for band in outline.windows(2) {
            for pair in spokes.windows(2) {
                let corner = |(spoke, ring): (usize, usize)| (pair[spoke] * band[ring].0).extend(band[ring].1);
                let mut face = [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner).to_vec();
                face.dedup();
                self.faces.push(face);
            }
        }
        self
    }

    /// The model file, with one pose repeated `frames` times. Skins are paths of square pictures.
    pub fn to_md2(&self, skins: &[String], skin_size: u16, frames: usize) -> Vec<u8> {
        let skin_names = skins.iter().flat_map(|name| name.bytes().chain([0; SKIN_NAME_SIZE]).take(SKIN_NAME_SIZE));
        let texels = SKIN_CORNERS.iter().flat_map(|corner| corner.to_array());
        let texels = texels.flat_map(|share| (share as u16 * (skin_size - 1)).to_le_bytes());
        let (triangles, commands) = (self.triangles(), self.gl_commands());
        let corner_count = self.faces.iter().map(Vec::len).sum::<usize>();
        let mut header = vec![
            8,
            skin_size.into(),
            skin_size.into(),
            FRAME_HEADER_SIZE + 4 * corner_count,
            skins.len(),
            corner_count,
            SKIN_CORNERS.len(),
            triangles.len() / 12,
            commands.len() / 4,
            frames,
            HEADER_SIZE,
        ];
        let mut body = Vec::new();
        for section in [skin_names.collect(), texels.collect(), triangles, self.frame().repeat(frames), commands] {
            body.extend(section);
            header.push(HEADER_SIZE + body.len());
        }
        let header = header.into_iter().flat_map(|number| (number as u32).to_le_bytes());
        b"IDP2".iter().copied().chain(header).chain(body).collect()
    }

    /// Each face with the number of its first corner.
    fn numbered_faces(&self) -> impl Iterator<Item = (u16, &[Vec3])> {
        self.faces.iter().scan(0, |next, face| {
            let first = std::mem::replace(next, *next + face.len() as u16);
            Some((first, face.as_slice()))
        })
    }

    fn triangles(&self) -> Vec<u8> {
        let triangles = self.numbered_faces().flat_map(|(first, face)| {
            (2..face.len() as u16).flat_map(move |last| [first, first + last - 1, first + last, 0, last - 1, last])
        });
        triangles.flat_map(u16::to_le_bytes).collect()
    }

    /// What the OpenGL renderers draw from: each face as a fan, which a negative count announces.
    fn gl_commands(&self) -> Vec<u8> {
        let mut words = Vec::new();
        for (first, face) in self.numbered_faces() {
            words.push((face.len() as u32).wrapping_neg());
            for (corner, place) in (u32::from(first)..).zip(&SKIN_CORNERS[..face.len()]) {
                words.extend([place.x.to_bits(), place.y.to_bits(), corner]);
            }
        }
        words.into_iter().chain([0]).flat_map(u32::to_le_bytes).collect()
    }

    fn frame(&self) -> Vec<u8> {
        let corners = self.faces.iter().flatten().copied();
        let mins = corners.clone().fold(Vec3::MAX, Vec3::min);
        let step = (corners.fold(Vec3::MIN, Vec3::max) - mins) / 255.0;
        let scale_and_offset = [step.to_array(), mins.to_array()].concat();
        let mut frame: Vec<u8> = scale_and_offset.into_iter().flat_map(f32::to_le_bytes).collect();
        frame.resize(FRAME_HEADER_SIZE, 0);
        for face in &self.faces {
            let outward = (face[2] - face[0]).cross(face[1] - face[0]);
            let axis = outward.abs().max_position();
            for &corner in face {
                frame.extend(((corner - mins) / step).round().to_array().map(|value| value as u8));
                frame.push(AXIAL_NORMALS[axis][usize::from(outward[axis] < 0.0)]);
            }
        }
        frame
    }
}
