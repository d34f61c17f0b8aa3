//! Maps and runs as the website draws them: the files for the viewer, and pictures.
//!
//! `docs/viewer.md` describes the files, and `static/viewer/files.js` reads them.

mod images;
mod lighting;
mod markers;
mod materials;
mod mesh;
mod palette;
pub mod picture;
mod raster;
pub mod track;

use std::io::{BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use image::RgbImage;
use serde::Serialize;
use serde_json::json;

use self::markers::Fittings;
use self::materials::Kind;
use self::mesh::Mesh;
use crate::error::{Error, Result};
use crate::library::OpenMap;

/// Rises when the same map or run would give another file, so that what was cached is made again.
pub const EDITION: u32 = 1;
/// The longest side of a texture in the viewer.
const TEXTURE_SIDE: u32 = 512;
/// Textures beyond so many pixels in all are left out, for the sake of phones.
const MAX_TEXTURE_PIXELS: u32 = 32 << 20;

/// A map, ready to be drawn.
pub struct Scenery<'a> {
    map: &'a OpenMap,
    mesh: Mesh,
    fittings: Fittings,
}

impl<'a> Scenery<'a> {
    pub fn of(map: &'a OpenMap) -> Result<Self> {
        let contents = map.contents()?;
        let surfaces = map.map_files().surfaces(&map.map);
        let surfaces = surfaces.map_err(|error| Error::NotFound(format!("{} cannot be drawn: {error}", map.map)))?;
        Ok(Self { map, mesh: Mesh::of(&surfaces), fittings: Fittings::of(&contents, &surfaces.models) })
    }

    /// Its geometry, light and markers.
    pub fn map_file(&self) -> Vec<u8> {
        let Mesh { vertices, corner_counts, batches, materials, light } = &self.mesh;
        let header = json!({
            "materials": materials,
            "batches": batches,
            "lightSize": light.dimensions(),
            "markers": self.fittings.markers,
            "brushes": self.fittings.brushes,
        });
        let vertices: Vec<u8> = vertices.iter().flat_map(mesh::Vertex::bytes).collect();
        let corner_counts: Vec<u8> = corner_counts.iter().flat_map(|count| count.to_le_bytes()).collect();
        pack(&header, &[&vertices, &corner_counts, light])
    }

    /// The textures and the sky, as far as the library has them.
    pub fn textures_file(&self) -> Vec<u8> {
        let (mut described, mut files, mut pixels) = (Vec::new(), Vec::new(), 0);
        for (material, (image, size)) in self.textures(TEXTURE_SIDE) {
            pixels += image.width() * image.height();
            if pixels > MAX_TEXTURE_PIXELS {
                break;
            }
            described.push(json!({ "material": material, "size": size }));
            files.push(images::jpeg(&image, 88));
        }
        pack(&described, &files.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    /// For each material that has one: its number, its picture at up to this size, and the size that it covers.
    fn textures(&self, side: u32) -> impl Iterator<Item = (usize, (RgbImage, (u32, u32)))> {
        self.mesh.materials.iter().enumerate().filter_map(move |(index, material)| {
            let texture = match material.kind {
                Kind::Sky => images::sky(self.map, &self.fittings.sky).map(|sky| (sky, (1, 1))),
                _ => images::texture(self.map, &material.name, side),
            };
            Some((index, texture?))
        })
    }
}

/// A file for the viewer: a line of JSON with the header and the parts' lengths, then the parts, all gzipped.
fn pack(header: &impl Serialize, parts: &[&[u8]]) -> Vec<u8> {
    #[derive(Serialize)]
    struct Line<T> {
        header: T,
        lengths: Vec<usize>,
    }
    let write = || {
        let mut file = BufWriter::new(GzEncoder::new(Vec::new(), Compression::new(5)));
        serde_json::to_writer(&mut file, &Line { header, lengths: parts.iter().map(|part| part.len()).collect() })?;
        [&b"\n"[..]].iter().chain(parts).try_for_each(|part| file.write_all(part))?;
        file.into_inner()?.finish()
    };
    write().expect("memory takes any bytes")
}
