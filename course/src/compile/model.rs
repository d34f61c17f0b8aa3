//! Writes one model, the world or a brush entity, into the file.

use glam::DVec3;

use super::face::{subdivide, texture_axes};
use super::file::{File, Lump, Record};
use super::geometry::{Plane, Polygon};
use super::lightmap::Scene;
use super::tree::{Node, Side, Tree};
use crate::{Brush, contents, surface};

const UNLIT: u32 = surface::SKY | surface::WARP | surface::TRANS_33 | surface::TRANS_66;
const TEXTURE_NAME_SIZE: usize = 32;

/// Turns trees and brushes into records.
pub struct ModelWriter<'a> {
    file: &'a mut File,
    lightmaps: &'a mut Vec<u8>,
    scene: Option<&'a Scene<'a>>,
    brushes: &'a [Brush],
    first_brush: i32,
}

/// A written face on its way down the tree to the leafs from which it is seen.
struct Placed {
    index: i32,
    polygon: Polygon,
}

impl<'a> ModelWriter<'a> {
    pub fn new(
        file: &'a mut File,
        lightmaps: &'a mut Vec<u8>,
        scene: Option<&'a Scene<'a>>,
        brushes: &'a [Brush],
    ) -> Self {
        let first_brush = file.next(Lump::Brushes);
        Self { file, lightmaps, scene, brushes, first_brush }
    }

    pub fn write(mut self, tree: &Tree) {
        for brush in self.brushes {
            self.brush(brush);
        }
        let mins = self.brushes.iter().fold(DVec3::MAX, |mins, brush| mins.min(brush.mins));
        let maxs = self.brushes.iter().fold(DVec3::MIN, |maxs, brush| maxs.max(brush.maxs));
        let first_face = self.file.next(Lump::Faces);
        let head = self.cell(tree, [mins - 64.0, maxs + 64.0], Vec::new());
        let model = Record::default().vector(mins).vector(maxs).vector(DVec3::ZERO).int(head);
        let face_count = self.file.next(Lump::Faces) - first_face;
        self.file.push(Lump::Models, model.int(first_face).int(face_count));
    }

    fn brush(&mut self, brush: &Brush) {
        let sides = brush.sides();
        let first_side = self.file.next(Lump::BrushSides);
        for &plane in &sides {
            let side = Record::default().short(self.plane(plane)).short(self.texinfo(brush, plane));
            self.file.push(Lump::BrushSides, side);
        }
        let record = Record::default().int(first_side).int(sides.len() as i32).bits(brush.contents);
        self.file.push(Lump::Brushes, record);
    }

    /// Returns the number by which a parent refers to the cell.
    fn cell(&mut self, tree: &Tree, bounds: [DVec3; 2], faces: Vec<Placed>) -> i32 {
        match tree {
            Tree::Node(node) => self.node(node, bounds, &faces),
            Tree::Leaf(brushes) => -1 - self.leaf(brushes, bounds, &faces),
        }
    }

    fn node(&mut self, node: &Node, bounds: [DVec3; 2], faces: &[Placed]) -> i32 {
        let index = self.file.push(Lump::Nodes, Record::default());
        let first_face = self.file.next(Lump::Faces);
        let mut seen_in_front = clip(faces, node.plane.flipped());
        let mut seen_behind = clip(faces, node.plane);
        for side in &node.sides {
            let looks_back = side.plane.normal.dot(node.plane.normal) < 0.0;
            let (seen, half) = match looks_back {
                true => (&mut seen_behind, &node.back),
                false => (&mut seen_in_front, &node.front),
            };
            seen.extend(self.faces(side, node.plane, half));
        }
        let face_count = self.file.next(Lump::Faces) - first_face;

        let (mut front_bounds, mut back_bounds) = (bounds, bounds);
        if node.plane.is_axial() {
            front_bounds[0][node.plane.main_axis()] = node.plane.distance;
            back_bounds[1][node.plane.main_axis()] = node.plane.distance;
        }
        let record = Record::default()
            .int(self.plane(node.plane))
            .int(self.cell(&node.front, front_bounds, seen_in_front))
            .int(self.cell(&node.back, back_bounds, seen_behind))
            .short_vector(bounds[0])
            .short_vector(bounds[1]);
        self.file.replace(Lump::Nodes, index, record.short(first_face).short(face_count));
        index
    }

    fn leaf(&mut self, brushes: &[usize], bounds: [DVec3; 2], faces: &[Placed]) -> i32 {
        let filling = self.filling(brushes);
        let is_solid = filling & contents::SOLID != 0;
        let (cluster, area, faces) = if is_solid { (-1, 0, &[][..]) } else { (0, 1, faces) };
        let record = Record::default()
            .bits(filling)
            .short(cluster)
            .short(area)
            .short_vector(bounds[0])
            .short_vector(bounds[1])
            .short(self.file.next(Lump::LeafFaces))
            .short(faces.len() as i32)
            .short(self.file.next(Lump::LeafBrushes))
            .short(brushes.len() as i32);
        for face in faces {
            self.file.push(Lump::LeafFaces, Record::default().short(face.index));
        }
        for &brush in brushes {
            let number = self.first_brush + brush as i32;
            self.file.push(Lump::LeafBrushes, Record::default().short(number));
        }
        self.file.push(Lump::Leafs, record)
    }

    fn filling(&self, brushes: &[usize]) -> u32 {
        brushes.iter().fold(0, |bits, &index| bits | self.brushes[index].contents)
    }

    /// Writes the faces of a side that can be seen from `half`, the cell that it looks into.
    fn faces(&mut self, side: &Side, node_plane: Plane, half: &Tree) -> Vec<Placed> {
        let brush = &self.brushes[side.brush];
        if !brush.is_drawn_facing(side.plane.normal) {
            return Vec::new();
        }
        let mut placed = Vec::new();
        for polygon in subdivide(&side.polygon, texture_axes(brush, side.plane)) {
            if self.is_exposed(&polygon, half, contents::SOLID | brush.contents) {
                let index = self.face(brush, side.plane, node_plane, &polygon);
                placed.push(Placed { index, polygon });
            }
        }
        placed
    }

    fn is_exposed(&self, polygon: &Polygon, tree: &Tree, hidden_by: u32) -> bool {
        match tree {
            Tree::Leaf(brushes) => self.filling(brushes) & hidden_by == 0,
            Tree::Node(node) => [(node.plane.flipped(), &node.front), (node.plane, &node.back)]
                .into_iter()
                .filter_map(|(bound, half)| Some((polygon.behind(bound)?, half)))
                .any(|(piece, half)| self.is_exposed(&piece, half, hidden_by)),
        }
    }

    fn face(&mut self, brush: &Brush, plane: Plane, node_plane: Plane, polygon: &Polygon) -> i32 {
        let first_edge = self.file.next(Lump::SurfaceEdges);
        let corners = polygon.0.iter().map(|&corner| Record::default().vector(corner));
        let corners: Vec<i32> = corners.map(|corner| self.file.share(Lump::Vertices, corner)).collect();
        for (index, &corner) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()];
            let edge = self.file.push(Lump::Edges, Record::default().short(corner).short(next));
            self.file.push(Lump::SurfaceEdges, Record::default().int(edge));
        }
        let (style, light_offset) = match self.scene {
            Some(scene) if brush.surface & UNLIT == 0 => {
                let offset = self.lightmaps.len() as i32;
                self.lightmaps.extend(scene.bake(brush, plane, polygon));
                (0, offset)
            }
            _ => (255, -1),
        };
        let record = Record::default()
            .short(self.plane(node_plane))
            .short(i32::from(plane.normal.dot(node_plane.normal) < 0.0))
            .int(first_edge)
            .short(corners.len() as i32)
            .short(self.texinfo(brush, plane))
            .bytes(&[style, 255, 255, 255])
            .int(light_offset);
        self.file.push(Lump::Faces, record)
    }

    fn plane(&mut self, plane: Plane) -> i32 {
        // Types 0 to 2 promise a normal of exactly +x, +y or +z.
        let is_simple = plane.is_axial() && plane == plane.positive();
        let kind = plane.main_axis() as i32 + if is_simple { 0 } else { 3 };
        let record = Record::default().vector(plane.normal).float(plane.distance).int(kind);
        self.file.share(Lump::Planes, record)
    }

    fn texinfo(&mut self, brush: &Brush, plane: Plane) -> i32 {
        let mut name = brush.texture_facing(plane.normal).as_bytes().to_vec();
        assert!(name.len() < TEXTURE_NAME_SIZE, "a texture's name has at most 31 bytes");
        name.resize(TEXTURE_NAME_SIZE, 0);
        let [across, down] = texture_axes(brush, plane);
        let axes = Record::default().vector(across).float(0.0).vector(down).float(0.0);
        self.file.share(Lump::Texinfo, axes.bits(brush.surface).int(0).bytes(&name).int(-1))
    }
}

fn clip(faces: &[Placed], bound: Plane) -> Vec<Placed> {
    let pieces = faces.iter().filter_map(|face| {
        let polygon = face.polygon.behind(bound)?;
        Some(Placed { index: face.index, polygon })
    });
    pieces.collect()
}
