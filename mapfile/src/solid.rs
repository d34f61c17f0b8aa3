//! Whether an item begins inside a solid, told without an engine.

use glam::Vec3;
use jump_runs::MapName;

use crate::bsp::{Bsp, BspError, Lump, MODEL_SIZE, little_endian};
use crate::{Class, Entity, MapFiles};

/// Solid and window, the contents that stop an item.
const STOPS_ITEMS: u64 = 1 | 2;
const ITEM_REACH: f32 = 15.0;

/// A map's brushes, and where the models that are made of them stand as it starts.
pub(crate) struct Solids {
    planes: Records,
    nodes: Records,
    leafs: Records,
    leaf_brushes: Records,
    brushes: Records,
    sides: Records,
    models: Records,
    /// The bytes of an index: 2, or 4 in a wide BSP.
    width: usize,
    standing: Vec<(u64, Vec3)>,
}

struct Records {
    bytes: Vec<u8>,
    size: usize,
}

impl Records {
    fn get(&self, index: u64) -> Option<&[u8]> {
        self.bytes.chunks_exact(self.size).nth(index.try_into().ok()?)
    }
}

impl Solids {
    pub fn read(files: &MapFiles, map: &MapName, entities: &[Entity]) -> Option<Self> {
        let placed = entities.iter().filter(|entity| stands_where_it_was_built(entity));
        let placed = placed.filter_map(|entity| Some((entity.inline_model()?.into(), entity.origin())));
        Self::of(&mut files.open_bsp(map).ok()?, [(0, Vec3::ZERO)].into_iter().chain(placed).collect()).ok()
    }

    fn of(bsp: &mut Bsp, standing: Vec<(u64, Vec3)>) -> Result<Self, BspError> {
        let (node, leaf, width) = if bsp.is_wide() { (44, 52, 4) } else { (28, 28, 2) };
        let mut read = |lump, size| bsp.read(lump).map(|bytes| Records { bytes, size });
        Ok(Self {
            planes: read(Lump::Planes, 20)?,
            nodes: read(Lump::Nodes, node)?,
            leafs: read(Lump::Leafs, leaf)?,
            leaf_brushes: read(Lump::LeafBrushes, width)?,
            brushes: read(Lump::Brushes, 12)?,
            sides: read(Lump::BrushSides, 2 * width)?,
            models: read(Lump::Models, MODEL_SIZE)?,
            width,
            standing,
        })
    }

    /// Whether the engine's trace from the item's place would start in a solid. Touching one is enough.
    pub fn touch(&self, item: &Entity) -> bool {
        let (centre, reach) = match item.inline_model().and_then(|model| self.models.get(model.into())) {
            // The engine grows a model's bounds by a unit.
            Some(model) => {
                let (low, high) = (vector(model), vector(&model[12..]));
                (item.origin() + (low + high) / 2.0, (high - low) / 2.0 + 1.0)
            }
            None => (item.origin(), Vec3::splat(ITEM_REACH)),
        };
        self.standing.iter().any(|&(model, origin)| self.model_touches(model, centre - origin, reach) == Some(true))
    }

    /// `None` if the BSP refers to something that it does not have.
    fn model_touches(&self, model: u64, centre: Vec3, reach: Vec3) -> Option<bool> {
        let child = |bytes: &[u8]| little_endian(&bytes[..4]) as i32;
        // How far the box's nearest and farthest corners are in front of a plane.
        let span = |plane: &[u8]| {
            let plane = self.planes.get(little_endian(plane))?;
            let (normal, distance) = (vector(plane), vector(&plane[4..]).z);
            let (middle, half) = (normal.dot(centre) - distance, normal.abs().dot(reach));
            Some((middle - half, middle + half))
        };
        let mut pending = vec![child(&self.models.get(model)?[36..])];
        let mut seen = std::collections::HashSet::new();
        while let Some(next) = pending.pop() {
            if !seen.insert(next) {
                continue;
            }
            if let Ok(node) = u64::try_from(next) {
                let node = self.nodes.get(node)?;
                let (nearest, farthest) = span(&node[..4])?;
                pending.extend((farthest >= 0.0).then(|| child(&node[4..])));
                pending.extend((nearest <= 0.0).then(|| child(&node[8..])));
                continue;
            }
            let leaf = self.leafs.get(u64::try_from(!next).ok()?)?;
            let (first, count) = leaf[leaf.len() - 2 * self.width..].split_at(self.width);
            for index in indices(first, count) {
                let brush = self.brushes.get(little_endian(self.leaf_brushes.get(index)?))?;
                let is_behind = |side| Some(span(&self.sides.get(side)?[..self.width])?.0 <= 0.0);
                let mut sides = indices(&brush[..4], &brush[4..8]);
                let is_solid = little_endian(&brush[8..]) & STOPS_ITEMS != 0 && !sides.is_empty();
                if is_solid && sides.all(|side| is_behind(side) == Some(true)) {
                    return Some(true);
                }
            }
        }
        Some(false)
    }
}

/// Lifts and trains go elsewhere first, and some walls and doors do.
fn stands_where_it_was_built(entity: &Entity) -> bool {
    use Class::*;
    let flags = entity.flags();
    match entity.class() {
        Some(Button | Conveyor | SecretDoor | Rotating) => true,
        Some(Door | RotatingDoor | Explosive) => flags & 1 == 0,
        Some(Wall) => flags & 7 == 0 || flags & 4 != 0,
        _ => false,
    }
}

fn indices(first: &[u8], count: &[u8]) -> std::ops::Range<u64> {
    little_endian(first)..little_endian(first) + little_endian(count)
}

fn vector(bytes: &[u8]) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| f32::from_bits(little_endian(&bytes[4 * axis..][..4]) as u32)))
}
