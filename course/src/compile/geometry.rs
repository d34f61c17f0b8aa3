//! Planes and convex polygons.

use glam::DVec3;

/// Points nearer to a plane than this lie on it.
const ON_PLANE: f64 = 0.001;
/// Larger than any map.
const HUGE: f64 = 32768.0;

/// The points whose dot product with `normal` is `distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, distance: normal.dot(point) }
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }

    pub fn height_of(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    /// The axis that the normal is closest to, with z winning a tie.
    pub fn main_axis(self) -> usize {
        let size = self.normal.abs();
        if size.z >= size.x.max(size.y) { 2 } else { usize::from(size.y > size.x) }
    }

    pub fn is_axial(self) -> bool {
        self.normal[self.main_axis()].abs() == 1.0
    }

    /// The same plane facing up its main axis, as the engine expects of a node's plane.
    pub fn positive(self) -> Self {
        if self.normal[self.main_axis()] < 0.0 { self.flipped() } else { self }
    }

    pub fn coincides_with(self, other: Self) -> bool {
        let (a, b) = (self.positive(), other.positive());
        a.normal.abs_diff_eq(b.normal, 1e-9) && (a.distance - b.distance).abs() < ON_PLANE
    }

    /// Whether any of the points lies in front of the plane.
    pub fn has_in_front(self, points: &[DVec3]) -> bool {
        points.iter().any(|&point| self.height_of(point) > ON_PLANE)
    }
}

/// A convex polygon, wound clockwise as seen from the front.
#[derive(Clone, Debug)]
pub struct Polygon(pub Vec<DVec3>);

impl Polygon {
    /// The part of a plane that lies behind all the other planes, if it has any area.
    pub fn on(plane: Plane, bounds: impl IntoIterator<Item = Plane>) -> Option<Self> {
        let across = DVec3::AXES[(plane.main_axis() + 1) % 3];
        let up = across.reject_from(plane.normal).normalize() * HUGE;
        let right = up.cross(plane.normal);
        let centre = plane.normal * plane.distance;
        let corners = [up - right, up + right, right - up, -right - up];
        let whole = Self(corners.map(|corner| centre + corner).to_vec());
        let mut others = bounds.into_iter().filter(|bound| !bound.coincides_with(plane));
        others.try_fold(whole, |polygon, bound| polygon.behind(bound))
    }

    /// The part behind a plane, if it has any area.
    pub fn behind(&self, plane: Plane) -> Option<Self> {
        if !plane.flipped().has_in_front(&self.0) {
            return None;
        }
        let mut kept = Vec::with_capacity(self.0.len() + 1);
        for (index, &point) in self.0.iter().enumerate() {
            let next = self.0[(index + 1) % self.0.len()];
            let (here, there) = (plane.height_of(point), plane.height_of(next));
            if here <= ON_PLANE {
                kept.push(point);
            }
            if here.min(there) < -ON_PLANE && here.max(there) > ON_PLANE {
                kept.push(point.lerp(next, here / (here - there)));
            }
        }
        Some(Self(kept))
    }

    pub fn centre(&self) -> DVec3 {
        self.0.iter().sum::<DVec3>() / self.0.len() as f64
    }

    /// The least and the greatest dot product of a corner with `direction`.
    pub fn extent_along(&self, direction: DVec3) -> (f64, f64) {
        let along = self.0.iter().map(|point| point.dot(direction));
        along.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    }
}
