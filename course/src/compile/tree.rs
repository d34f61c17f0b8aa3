//! Partitions space along brush sides until every cell is wholly inside or outside each brush.

use glam::DVec3;

use super::geometry::{Plane, Polygon};
use crate::Brush;

/// A convex cell of space.
pub enum Tree {
    /// A cell inside these brushes, by their position in the model's list.
    Leaf(Vec<usize>),
    Node(Box<Node>),
}

/// A cell cut in two.
pub struct Node {
    pub plane: Plane,
    /// The pieces of brush sides that lie on the plane within the cell.
    pub sides: Vec<Side>,
    pub front: Tree,
    pub back: Tree,
}

/// A piece of a brush's surface.
#[derive(Clone)]
pub struct Side {
    pub brush: usize,
    pub plane: Plane,
    pub polygon: Polygon,
}

/// The part of a brush within a cell.
struct Fragment {
    brush: usize,
    /// Its whole surface, cuts included.
    hull: Vec<Side>,
    /// The brush's own sides that still cross the cell.
    sides: Vec<Side>,
}

impl Tree {
    pub fn of(brushes: &[Brush]) -> Self {
        let fragments = brushes.iter().enumerate().map(|(index, brush)| {
            let planes = brush.sides();
            let sides = planes.iter().filter_map(|&plane| {
                let polygon = Polygon::on(plane, planes.iter().copied())?;
                Some(Side { brush: index, plane, polygon })
            });
            let sides: Vec<Side> = sides.collect();
            Fragment { brush: index, hull: sides.clone(), sides }
        });
        Self::partition(fragments.collect())
    }

    fn partition(fragments: Vec<Fragment>) -> Self {
        let Some(plane) = best_splitter(&fragments) else {
            return Self::Leaf(fragments.iter().map(|fragment| fragment.brush).collect());
        };
        let all_sides = fragments.iter().flat_map(|fragment| &fragment.sides);
        let sides = all_sides.filter(|side| side.plane.coincides_with(plane)).cloned().collect();
        let half = |bound| Self::partition(fragments.iter().filter_map(|f| f.behind(bound)).collect());
        Self::Node(Box::new(Node { plane, sides, front: half(plane.flipped()), back: half(plane) }))
    }

    /// Whether the segment crosses a cell for whose brushes `blocks` holds.
    pub fn crosses(&self, from: DVec3, to: DVec3, blocks: &impl Fn(&[usize]) -> bool) -> bool {
        let node = match self {
            Self::Leaf(brushes) => return blocks(brushes),
            Self::Node(node) => node,
        };
        let (start, end) = (node.plane.height_of(from), node.plane.height_of(to));
        let half = |height: f64| if height >= 0.0 { &node.front } else { &node.back };
        if (start >= 0.0) == (end >= 0.0) {
            return half(start).crosses(from, to, blocks);
        }
        let middle = from.lerp(to, start / (start - end));
        half(start).crosses(from, middle, blocks) || half(end).crosses(middle, to, blocks)
    }
}

impl Fragment {
    /// The part behind a plane, if it has any volume.
    fn behind(&self, bound: Plane) -> Option<Self> {
        let clip = |pieces: &[Side]| -> Vec<Side> {
            let clipped = pieces.iter().filter_map(|side| {
                let polygon = side.polygon.behind(bound)?;
                Some(Side { polygon, ..*side })
            });
            clipped.collect()
        };
        let mut hull = clip(&self.hull);
        if hull.is_empty() {
            return None;
        }
        let lid = Polygon::on(bound, hull.iter().map(|side| side.plane));
        hull.extend(lid.map(|polygon| Side { brush: self.brush, plane: bound, polygon }));
        Some(Self { brush: self.brush, hull, sides: clip(&self.sides) })
    }
}

/// The side that cuts the fewest others while keeping the tree shallow.
fn best_splitter(fragments: &[Fragment]) -> Option<Plane> {
    let sides: Vec<&Side> = fragments.iter().flat_map(|fragment| &fragment.sides).collect();
    let cost = |plane: &Plane| {
        let (mut cut, mut imbalance) = (0, 0_i32);
        for side in &sides {
            let in_front = plane.has_in_front(&side.polygon.0);
            let behind = plane.flipped().has_in_front(&side.polygon.0);
            cut += i32::from(in_front && behind);
            imbalance += i32::from(in_front) - i32::from(behind);
        }
        (!plane.is_axial(), 4 * cut + imbalance.abs())
    };
    let stride = sides.len().div_ceil(32).max(1);
    sides.iter().step_by(stride).map(|side| side.plane.positive()).min_by_key(cost)
}
