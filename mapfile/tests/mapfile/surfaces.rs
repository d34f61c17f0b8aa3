//! The faces and light of a BSP.

use jump_course::Course;
use jump_mapfile::{BspError, Surfaces};

use crate::folder::{Folder, lane};

const FACES: usize = 6;
const LIGHTING: usize = 7;
const EDGES: usize = 11;

fn read(bsp: &[u8]) -> Result<Surfaces, BspError> {
    Folder::empty().file("maps/lane.bsp", bsp).files().surfaces(&lane())
}

/// The BSP with one lump changed.
fn with_lump(bsp: &[u8], lump: usize, change: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let entry = 8 + 8 * lump;
    let [start, length] = [entry, entry + 4].map(|at| u32::from_le_bytes(bsp[at..at + 4].try_into().unwrap()) as usize);
    let new = change(&bsp[start..start + length]);
    let place = [bsp.len(), new.len()].map(|number| (number as u32).to_le_bytes());
    [&bsp[..entry], place.as_flattened(), &bsp[entry + 8..], &new].concat()
}

#[test]
fn each_face_is_clockwise_and_lies_within_its_lightmap() {
    let surfaces = read(&Course::first_leap().to_bsp()).unwrap();
    assert!(surfaces.faces.iter().filter(|face| surfaces.lightmap(face).is_some()).count() >= 5);
    for face in &surfaces.faces {
        let [a, b, c] = [0, 1, 2].map(|corner| face.corners[corner]);
        assert!((c - a).cross(b - a).dot(face.normal) >= 0.0);
        let Some(light) = surfaces.lightmap(face) else { continue };
        for place in face.corners.iter().map(|&corner| light.place(surfaces.textures[face.texture].texel(corner))) {
            assert!(place.min_element() >= 0.0 && place.cmple((light.size - 1).as_vec2()).all());
        }
    }
}

#[test]
fn the_wide_format_gives_the_same_faces() {
    let narrow = Course::lane().to_bsp();
    let widen = |numbers: &[u8]| numbers.chunks(2).flat_map(|number| [number[0], number[1], 0, 0]).collect::<Vec<_>>();
    let face = |face: &[u8]| [widen(&face[..4]), face[4..8].into(), widen(&face[8..12]), face[12..].into()].concat();
    let mut wide =
        with_lump(&with_lump(&narrow, EDGES, widen), FACES, |faces| faces.chunks(20).flat_map(face).collect());
    wide[0] = b'Q';
    assert_eq!(format!("{:?}", read(&wide).unwrap().faces), format!("{:?}", read(&narrow).unwrap().faces));
}

#[test]
fn missing_light_leaves_faces_unlit_and_missing_edges_are_damage() {
    let bsp = Course::lane().to_bsp();
    let unlit = read(&with_lump(&bsp, LIGHTING, |_| Vec::new())).unwrap();
    assert!(!unlit.faces.is_empty() && unlit.faces.iter().all(|face| unlit.lightmap(face).is_none()));
    assert!(matches!(read(&with_lump(&bsp, EDGES, |edges| edges[..8].into())), Err(BspError::Damaged)));
}
