//! A map's faces, sorted so that each model takes one drawing call for each of its materials.

use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec3};
use image::RgbImage;
use jump_mapfile::{Face, Lightmap, Surfaces};
use serde::Serialize;

use super::lighting;
use super::materials::Material;

/// Faces can share their light, so a file's size does not limit it. Those beyond this go unlit.
const MAX_LUXELS: usize = 8 << 20;

#[derive(Default)]
pub struct Mesh {
    /// The corners of one face after another.
    pub vertices: Vec<Vertex>,
    /// For each face.
    pub corner_counts: Vec<u32>,
    pub batches: Vec<Batch>,
    pub materials: Vec<Material>,
    pub light: RgbImage,
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub texel: Vec2,
    /// In pixels of [`Mesh::light`].
    pub luxel: Vec2,
    pub normal: Vec3,
}

/// The next so many faces.
#[derive(Clone, Copy, Serialize)]
pub struct Batch {
    pub model: usize,
    pub material: usize,
    pub faces: usize,
}

impl Mesh {
    pub fn of(surfaces: &Surfaces) -> Self {
        let mut mesh = Self::default();
        let mut numbers = HashMap::new();
        let mut number_of = |material: Material| {
            *numbers.entry(material.key()).or_insert_with(|| (mesh.materials.len(), mesh.materials.push(material)).0)
        };
        let mut by_texturing = HashMap::new();
        let mut faces: Vec<(usize, usize, &Face)> = Vec::new();
        for (model, own) in surfaces.models.iter().enumerate() {
            for face in surfaces.faces[own.faces.clone()].iter().filter(|face| face.corners.len() >= 3) {
                let material = by_texturing
                    .entry(face.texture)
                    .or_insert_with(|| Material::of(&surfaces.textures[face.texture]).map(&mut number_of));
                faces.extend(material.map(|material| (model, material, face)));
            }
        }
        faces.sort_by_key(|&(model, material, _)| (model, material));
        let batch = |same: &[(usize, usize, _)]| Batch { model: same[0].0, material: same[0].1, faces: same.len() };
        mesh.batches = faces.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(batch).collect();

        let mut luxels = 0;
        let lightmap = |&(_, material, face): &(_, usize, _)| {
            let wanted = mesh.materials[material].is_lit() && luxels < MAX_LUXELS;
            wanted.then(|| surfaces.lightmap(face)).flatten().inspect(|lightmap| luxels += lightmap.luxels.len())
        };
        let lightmaps: Vec<_> = faces.iter().map(lightmap).collect();
        let (light, places) = lighting::atlas(&lightmaps);
        for ((&(.., face), lightmap), place) in faces.iter().zip(&lightmaps).zip(places) {
            mesh.add(surfaces, face, lightmap.as_ref().zip(place));
        }
        Self { light, ..mesh }
    }

    /// Each face's batch and corners.
    pub fn faces(&self) -> impl Iterator<Item = (Batch, &[Vertex])> {
        let batches = self.batches.iter().flat_map(|&batch| std::iter::repeat_n(batch, batch.faces));
        let mut rest = &self.vertices[..];
        batches.zip(self.corner_counts.iter().map_while(move |&count| rest.split_off(..count as usize)))
    }

    fn add(&mut self, surfaces: &Surfaces, face: &Face, light: Option<(&Lightmap, UVec2)>) {
        self.corner_counts.push(face.corners.len() as u32);
        self.vertices.extend(face.corners.iter().map(|&position| {
            let texel = surfaces.textures[face.texture].texel(position);
            let luxel = light.map_or(Vec2::ONE, |(lightmap, place)| place.as_vec2() + lightmap.place(texel) + 0.5);
            Vertex { position, texel, luxel, normal: face.normal }
        }));
    }
}

impl Vertex {
    /// Five floats, the luxel in sixteenths, and the normal in 127ths.
    pub fn bytes(&self) -> impl Iterator<Item = u8> + use<> {
        let floats = self.position.to_array().into_iter().chain(self.texel.to_array()).flat_map(f32::to_le_bytes);
        let luxel = (self.luxel * 16.0).round().as_u16vec2().to_array().into_iter().flat_map(u16::to_le_bytes);
        floats.chain(luxel).chain((self.normal * 127.0).extend(0.0).to_array().map(|part| part as i8 as u8))
    }
}
