//! Finds when one run came to the places of another.
//!
//! Both routes are marked off in stations of equal length, which takes waits and speed out of the matter. Dynamic time
//! warping pairs the stations in order, so a route that crosses itself is not matched with the wrong lap. A long
//! route is paired coarsely first, and then only near that pairing.

use std::ops::Range;

use glam::Vec3;

use super::paths::Point;

/// Height tells floors apart, but two runs hop out of step, which should not look like a gap.
const HEIGHT_WEIGHT: f32 = 0.15;
const LEAST_SPACING: f32 = 24.0;
const MAX_STATIONS: f32 = 60_000.0;
/// Routes of up to so many stations are compared everywhere.
const FULL_SEARCH: usize = 1024;
/// How many coarse stations the finer pairing may stray from the coarse one.
const LEEWAY: usize = 12;
/// Where a run stood still, position cannot decide. This weighs a millisecond's change in the gap against a unit.
const TIME_WEIGHT: f32 = 0.002;
const MAX_TIME_COST: f32 = 2.0;

/// For each of the `wanted` points of `path`, how many milliseconds later it came there than `other` did.
pub fn gaps(path: &[Point], other: &[Point], wanted: impl Iterator<Item = usize>) -> Vec<i64> {
    let spacing = (length(path).max(length(other)) / MAX_STATIONS).max(LEAST_SPACING);
    let (own, theirs) = (Stations::along(path, spacing), Stations::along(other, spacing));
    let partners = pair(&own.places, &theirs.places);
    let mut gap = 0.0;
    let gap_at = |index: usize| {
        let station = own.points.partition_point(|&point| point <= index) - 1;
        let near = partners[station.saturating_sub(1)].start..partners[(station + 1).min(partners.len() - 1)].end;
        let first = theirs.points[near.start.saturating_sub(1)].saturating_sub(1);
        let last = theirs.points.get(near.end).copied().unwrap_or(other.len() - 1);
        let ms = f64::from(path[index].ms);
        gap = ms - moment_nearest(&other[first..=last], place(&path[index]), ms - gap);
        gap.round() as i64
    };
    wanted.map(gap_at).collect()
}

/// Places along a route, and for each the first point that has reached it.
struct Stations {
    places: Vec<Vec3>,
    points: Vec<usize>,
}

impl Stations {
    fn along(path: &[Point], spacing: f32) -> Self {
        let mut stations = Self { places: vec![place(&path[0])], points: vec![0] };
        let mut to_go = spacing;
        for (index, pair) in (1..).zip(path.windows(2)) {
            let (from, to) = (place(&pair[0]), place(&pair[1]));
            let mut add = |place| {
                stations.places.push(place);
                stations.points.push(index);
            };
            if pair[1].snapped {
                add(to);
                to_go = spacing;
                continue;
            }
            let step = from.distance(to);
            while to_go <= step {
                add(from.lerp(to, to_go / step));
                to_go += spacing;
            }
            to_go -= step;
        }
        stations
    }
}

fn place(point: &Point) -> Vec3 {
    Vec3::from(point.origin) * Vec3::new(1.0, 1.0, HEIGHT_WEIGHT)
}

fn length(path: &[Point]) -> f32 {
    let steps = path.windows(2).filter(|pair| !pair[1].snapped);
    steps.map(|pair| f64::from(place(&pair[0]).distance(place(&pair[1])))).sum::<f64>() as f32
}

/// For each of one route's stations, its partners on the other.
fn pair(own: &[Vec3], theirs: &[Vec3]) -> Vec<Range<usize>> {
    if own.len() * theirs.len() <= FULL_SEARCH * FULL_SEARCH {
        return warp(own, theirs, |_| 0..theirs.len());
    }
    let halved = |places: &[Vec3]| -> Vec<Vec3> {
        places.chunks(2).map(|pair| pair[0].midpoint(pair[pair.len() - 1])).collect()
    };
    let coarse = pair(&halved(own), &halved(theirs));
    warp(own, theirs, |station| {
        let first = coarse[(station / 2).saturating_sub(LEEWAY)].start.saturating_sub(LEEWAY);
        let end = coarse[(station / 2 + LEEWAY).min(coarse.len() - 1)].end + LEEWAY;
        2 * first..(2 * end).min(theirs.len())
    })
}

/// Where the cheapest pairing came to a pair of stations from.
#[derive(Clone, Copy)]
enum Before {
    Both,
    Own,
    Theirs,
}

/// The pairing with the least distance in all, among the partners that `allowed` gives each station.
fn warp(own: &[Vec3], theirs: &[Vec3], allowed: impl Fn(usize) -> Range<usize>) -> Vec<Range<usize>> {
    let (mut steps, mut rows) = (Vec::new(), Vec::with_capacity(own.len()));
    let (mut above, mut above_start, mut costs) = (Vec::new(), 0, Vec::<f64>::new());
    for (station, &place) in own.iter().enumerate() {
        let range = allowed(station);
        rows.push((steps.len(), range.start));
        let cost_above = |partner: usize| above.get(partner.wrapping_sub(above_start)).copied().unwrap_or(f64::MAX);
        let mut left = f64::MAX;
        for partner in range.clone() {
            let diagonal = if station == 0 && partner == 0 { 0.0 } else { cost_above(partner.wrapping_sub(1)) };
            let (cost, step) = match cost_above(partner) {
                up if diagonal <= up && diagonal <= left => (diagonal, Before::Both),
                up if up <= left => (up, Before::Own),
                _ => (left, Before::Theirs),
            };
            left = cost + f64::from(place.distance(theirs[partner]));
            costs.push(left);
            steps.push(step);
        }
        std::mem::swap(&mut above, &mut costs);
        costs.clear();
        above_start = range.start;
    }

    let (mut station, mut partner) = (own.len() - 1, theirs.len() - 1);
    let mut partners = vec![0..0; own.len()];
    loop {
        partners[station] = partner..partners[station].end.max(partner + 1);
        let (row, first) = rows[station];
        (station, partner) = match steps[row + partner - first] {
            _ if station == 0 && partner == 0 => return partners,
            Before::Both => (station - 1, partner - 1),
            Before::Own => (station - 1, partner),
            Before::Theirs => (station, partner - 1),
        };
    }
}

/// When a stretch of a path came closest to a place.
fn moment_nearest(stretch: &[Point], wanted: Vec3, expected_ms: f64) -> f64 {
    let nearest_between = |(from, to): (&Point, &Point)| {
        let to = if to.snapped { from } else { to };
        let (start, way, length_ms) = (place(from), place(to) - place(from), f64::from(to.ms - from.ms));
        let share = match way.length_squared() {
            0.0 => (expected_ms - f64::from(from.ms)) / length_ms.max(1.0),
            squared => ((wanted - start).dot(way) / squared).into(),
        };
        let share = share.clamp(0.0, 1.0);
        let moment = f64::from(from.ms) + length_ms * share;
        let surprise = (moment - expected_ms).abs();
        let time_cost = (surprise as f32 * TIME_WEIGHT).min(MAX_TIME_COST);
        ((wanted.distance(start + way * share as f32) + time_cost, surprise), moment)
    };
    let ends = stretch.iter().zip(stretch.iter().skip(1).chain(stretch.last()));
    let nearest = ends.map(nearest_between).reduce(|best, next| if next.0 < best.0 { next } else { best });
    nearest.map_or(expected_ms, |(_, moment)| moment)
}
