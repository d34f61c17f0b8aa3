//! Reads the parts of a BSP that are only drawn: its faces, their textures and their light.

use std::ops::Range;

use glam::{DVec3, IVec2, Vec2, Vec3};
use jump_runs::MapName;

use crate::bsp::{Bsp, Lump, MODEL_SIZE, little_endian};
use crate::{BspError, MapFiles};

/// Several times what the largest maps have. Faces can share their edges, so a file's size is no limit.
const MAX_CORNERS: usize = 1 << 20;
const TEXELS_PER_LUXEL: f32 = 16.0;
/// Q2PRO's limit for each side of a face's lightmap.
const MAX_LUXELS: i32 = 513;
const NO_STYLE: u8 = 255;

/// What a map looks like.
#[derive(Clone, Debug)]
pub struct Surfaces {
    pub faces: Vec<Face>,
    pub textures: Vec<Texturing>,
    /// The world, and then its inline models.
    pub models: Vec<Model>,
    lighting: Vec<u8>,
}

/// A flat, convex polygon.
#[derive(Clone, Debug)]
pub struct Face {
    /// Clockwise, seen from the front.
    pub corners: Vec<Vec3>,
    pub normal: Vec3,
    /// Its place in [`Surfaces::textures`].
    pub texture: usize,
    light_offset: usize,
    light_styles: usize,
}

/// A texture, and how it lies on a face.
#[derive(Clone, Debug)]
pub struct Texturing {
    /// In lower case, without `textures/` or an extension.
    pub name: String,
    /// The engine's `SURF_` bits.
    pub flags: u32,
    axes: [(DVec3, f64); 2],
}

/// The world, or a door or the like.
#[derive(Clone, Debug)]
pub struct Model {
    pub mins: Vec3,
    pub maxs: Vec3,
    /// Its part of [`Surfaces::faces`].
    pub faces: Range<usize>,
}

/// The light on one face.
#[derive(Clone, Debug)]
pub struct Lightmap {
    pub size: IVec2,
    /// Row by row, with every light switched on. 255 is the light that leaves a texture as it is.
    pub luxels: Vec<[u16; 3]>,
    first: IVec2,
}

impl MapFiles {
    /// What a map looks like.
    pub fn surfaces(&self, map: &MapName) -> Result<Surfaces, BspError> {
        Surfaces::read(&mut self.open_bsp(map)?)
    }
}

impl Surfaces {
    /// `None` for a face that has no light of its own, or whose light is not in the file.
    pub fn lightmap(&self, face: &Face) -> Option<Lightmap> {
        let places = face.corners.iter().map(|&corner| self.textures[face.texture].texel(corner) / TEXELS_PER_LUXEL);
        let (first, last) = (places.clone().reduce(Vec2::min)?.floor(), places.reduce(Vec2::max)?.ceil());
        let size = (last - first + 1.0).as_ivec2();
        if face.light_styles == 0 || size.min_element() < 1 || size.max_element() > MAX_LUXELS {
            return None;
        }
        let count = size.element_product() as usize;
        let bytes = self.lighting.get(face.light_offset..)?.get(..3 * count * face.light_styles)?;
        let mut luxels = vec![[0; 3]; count];
        for style in bytes.chunks(3 * count) {
            luxels.as_flattened_mut().iter_mut().zip(style).for_each(|(sum, &light)| *sum += u16::from(light));
        }
        Some(Lightmap { size, luxels, first: first.as_ivec2() })
    }

    fn read(bsp: &mut Bsp) -> Result<Self, BspError> {
        let width = if bsp.is_wide() { 4 } else { 2 };
        let vertices: Vec<_> = bsp.read(Lump::Vertices)?.chunks_exact(12).map(vector).collect();
        let normals: Vec<_> = bsp.read(Lump::Planes)?.chunks_exact(20).map(vector).collect();
        let textures: Vec<_> = bsp.read(Lump::TexInfo)?.chunks_exact(76).map(Texturing::read).collect();
        let edges: Vec<_> = bsp.read(Lump::Edges)?.chunks_exact(width).map(number).collect();
        // A negative number is an edge that is walked backwards.
        let start_of = |edge: &[u8]| {
            let edge = little_endian(edge) as i32;
            let vertex = edges.get(2 * edge.unsigned_abs() as usize + usize::from(edge < 0))?;
            vertices.get(*vertex).copied().filter(|corner| corner.is_finite())
        };
        let corners: Vec<_> = bsp.read(Lump::FaceEdges)?.chunks_exact(4).map(start_of).collect();

        let mut room = MAX_CORNERS;
        let face = |record: &[u8]| {
            let (plane, rest) = record.split_at(width);
            let (side, rest) = rest.split_at(width);
            let (first, rest) = rest.split_at(4);
            let (count, rest) = rest.split_at(width);
            let (texture, rest) = rest.split_at(width);
            let (styles, light) = rest.split_at(4);
            room = room.checked_sub(number(count))?;
            Some(Face {
                corners: corners.get(number(first)..)?.get(..number(count))?.iter().copied().collect::<Option<_>>()?,
                normal: *normals.get(number(plane))? * if number(side) == 0 { 1.0 } else { -1.0 },
                texture: Some(number(texture)).filter(|&texture| texture < textures.len())?,
                light_offset: number(light),
                light_styles: styles.iter().take_while(|&&style| style != NO_STYLE).count(),
            })
        };
        let faces: Option<Vec<_>> = bsp.read(Lump::Faces)?.chunks_exact(12 + 4 * width).map(face).collect();
        let faces = faces.ok_or(BspError::Damaged)?;

        let mut unclaimed = faces.len();
        let model = |record: &[u8]| {
            let (first, count) = (number(&record[40..44]), number(&record[44..]));
            unclaimed = unclaimed.checked_sub(count)?;
            let own = if count == 0 { 0..0 } else { first..first + count };
            faces.get(own.clone())?;
            Some(Model { mins: vector(record), maxs: vector(&record[12..]), faces: own })
        };
        let models: Option<Vec<_>> = bsp.read(Lump::Models)?.chunks_exact(MODEL_SIZE).map(model).collect();
        let models = models.filter(|models| !models.is_empty()).ok_or(BspError::Damaged)?;
        Ok(Self { faces, textures, models, lighting: bsp.read(Lump::Lighting)? })
    }
}

impl Texturing {
    /// Where a point lies on the texture, in its pixels.
    pub fn texel(&self, point: Vec3) -> Vec2 {
        // Compilers and engines sum in double precision, and a lightmap's size depends on the rounding.
        Vec2::from(self.axes.map(|(axis, offset)| (axis.dot(point.into()) + offset) as f32))
    }

    fn read(record: &[u8]) -> Self {
        let name = record[40..72].split(|&byte| byte == 0).next().unwrap_or_default();
        Self {
            name: jump_runs::text::from_bytes(name).to_ascii_lowercase(),
            flags: little_endian(&record[32..36]) as u32,
            axes: [0, 16].map(|at| (vector(&record[at..]).into(), float(&record[at + 12..]).into())),
        }
    }
}

impl Lightmap {
    /// Where a place on the face's texture lies among the luxels, whose middles are at whole numbers.
    pub fn place(&self, texel: Vec2) -> Vec2 {
        texel / TEXELS_PER_LUXEL - self.first.as_vec2()
    }
}

fn number(bytes: &[u8]) -> usize {
    little_endian(bytes) as usize
}

fn float(bytes: &[u8]) -> f32 {
    f32::from_bits(little_endian(&bytes[..4]) as u32)
}

fn vector(bytes: &[u8]) -> Vec3 {
    Vec3::from([0, 4, 8].map(|at| float(&bytes[at..])))
}
