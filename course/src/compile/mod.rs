//! Turns a course into a BSP file.

mod face;
mod file;
mod geometry;
mod lightmap;
mod model;
mod tree;

pub use geometry::Plane;

use self::file::{File, Lump, Record};
use self::lightmap::Scene;
use self::model::ModelWriter;
use self::tree::Tree;
use crate::{Course, contents};

pub fn bsp(course: &Course) -> Vec<u8> {
    let world = &course.world.brushes;
    assert!(!world.is_empty(), "course {} has no brush: give it walls or a floor", course.name());
    let tree = Tree::of(world);
    let scene = course.lighting.as_ref().map(|lighting| Scene { lighting, tree: &tree, brushes: world });

    let mut file = file_with_fixed_records();
    let mut lightmaps = Vec::new();
    let mut text = course.world.text();
    ModelWriter::new(&mut file, &mut lightmaps, scene.as_ref(), world).write(&tree);
    for entity in &course.entities {
        if entity.brushes.is_empty() {
            text += &entity.text();
            continue;
        }
        let model = format!("*{}", file.next(Lump::Models));
        text += &entity.clone().key("model", model).text();
        let writer = ModelWriter::new(&mut file, &mut lightmaps, scene.as_ref(), &entity.brushes);
        writer.write(&Tree::of(&entity.brushes));
    }
    file.push(Lump::Entities, Record::default().bytes(text.as_bytes()).bytes(&[0]));
    file.push(Lump::Lighting, Record::default().bytes(&lightmaps));
    file.into_bytes()
}

/// What the engines expect of every map.
fn file_with_fixed_records() -> File {
    let mut file = File::default();
    let solid_leaf = Record::default().bits(contents::SOLID).short(-1).bytes(&[0; 22]);
    file.push(Lump::Leafs, solid_leaf);
    // Edge 0 has no negative to name its reverse, so it stays unused.
    file.push(Lump::Edges, Record::default().short(0).short(0));
    // A client refuses a map without any surface edge, even one that has no faces.
    file.push(Lump::SurfaceEdges, Record::default().int(0));
    // One cluster, which sees and hears itself.
    file.push(Lump::Visibility, Record::default().int(1).int(12).int(12).bytes(&[1]));
    for _ in 0..2 {
        file.push(Lump::Areas, Record::default().int(0).int(0));
    }
    file
}
