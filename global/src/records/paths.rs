//! A run's path, for drawing, and where along it time went against another run.

use jump_runs::replay::{Replay, Stance};
use serde::Serialize;

const FINEST_STEP_MS: f64 = 40.0;
/// Comparing two paths takes the square of this.
const MAX_POINTS: usize = 1500;
/// Height tells floors apart, but two runs hop out of step, which should not look like a gap.
const HEIGHT_WEIGHT: f32 = 0.15;

/// `GET /runs/{id}/path`.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Paths {
    pub path: Vec<Point>,
    /// The path of the run that it is compared with.
    pub against: Option<Vec<Point>>,
    /// For each point of `path`, how much later the run came there than the other did.
    pub behind_ms: Option<Vec<i64>>,
}

/// The player at one moment of the timed run.
#[derive(Debug, Clone, Copy, Serialize, utoipa::ToSchema)]
pub struct Point {
    pub ms: u32,
    pub origin: [f32; 3],
    /// Horizontal, in units a second.
    pub speed: u32,
    pub yaw: i16,
    /// Jump 1, crouch 2, left 4, right 8, forward 16, back 32, attack 64.
    pub keys: u8,
    /// Whether the player came here by teleport.
    pub snapped: bool,
}

impl Point {
    /// Where it lies for the purpose of comparing.
    fn place(&self) -> [f32; 3] {
        [self.origin[0], self.origin[1], self.origin[2] * HEIGHT_WEIGHT]
    }
}

impl Paths {
    /// Traces a run, and compares it with another if there is one.
    pub fn of(replay: &Replay, other: Option<&Replay>) -> Self {
        let (path, against) = (trace(replay), other.map(trace));
        Self { behind_ms: against.as_ref().map(|against| behind(&path, against)), path, against }
    }
}

/// Evenly timed points from the start to the finish; at least two.
pub fn trace(replay: &Replay) -> Vec<Point> {
    let length = replay.finish_moment().max(1.0);
    let steps = ((length / FINEST_STEP_MS).ceil() as usize).min(MAX_POINTS - 1);
    let mut passed = replay.sample_at(0.0);
    let point = |step: usize| {
        let ms = length * step as f64 / steps as f64;
        let pose = replay.pose_at(ms);
        let mut skipped = replay.path.iter_from(passed + 1).take(pose.sample.saturating_sub(passed));
        passed = pose.sample;
        Point {
            ms: ms.round() as u32,
            origin: pose.origin.map(|units| (units * 8.0).round() / 8.0),
            speed: pose.speed().round() as u32,
            yaw: pose.view[1].round() as i16,
            keys: pose.keys.bits(),
            snapped: skipped.any(|sample| sample.stance.contains(Stance::SNAPPED)),
        }
    };
    (0..=steps).map(point).collect()
}

fn behind(path: &[Point], other: &[Point]) -> Vec<i64> {
    let mut behind: Vec<i64> = (path.iter().zip(align(path, other)))
        .map(|(point, near)| i64::from(point.ms) - moment_nearest(other, near, point.place()).round() as i64)
        .collect();
    // Two runs start and finish together, wherever on the line each crossed it.
    behind[0] = 0;
    behind[path.len() - 1] = i64::from(path[path.len() - 1].ms) - i64::from(other[other.len() - 1].ms);
    behind
}

/// For each point, the index of its partner on the other path. Dynamic time warping keeps the partners in order, so a
/// path that crosses itself is not matched with the wrong lap.
fn align(path: &[Point], other: &[Point]) -> Vec<usize> {
    let apart = |i: usize, j: usize| distance(path[i].place(), other[j].place());
    let mut cost = vec![vec![f32::INFINITY; other.len() + 1]; path.len() + 1];
    cost[0][0] = 0.0;
    for i in 0..path.len() {
        for j in 0..other.len() {
            cost[i + 1][j + 1] = apart(i, j) + cost[i][j].min(cost[i][j + 1]).min(cost[i + 1][j]);
        }
    }

    let mut partners: Vec<Option<usize>> = vec![None; path.len()];
    let mut cell = (path.len(), other.len());
    while cell.0 > 0 && cell.1 > 0 {
        let (i, j) = (cell.0 - 1, cell.1 - 1);
        if partners[i].is_none_or(|partner| apart(i, j) < apart(i, partner)) {
            partners[i] = Some(j);
        }
        let cheaper = |a: (usize, usize), b: (usize, usize)| if cost[b.0][b.1] < cost[a.0][a.1] { b } else { a };
        cell = cheaper(cheaper((i, j), (i, j + 1)), (i + 1, j));
    }
    partners.into_iter().map(Option::unwrap_or_default).collect()
}

/// When the path came closest to a place, on the stretches either side of one of its points.
fn moment_nearest(path: &[Point], near: usize, place: [f32; 3]) -> f32 {
    let mut nearest = (distance(path[near].place(), place), path[near].ms as f32);
    for pair in path[near.saturating_sub(1)..path.len().min(near + 2)].windows(2).filter(|pair| !pair[1].snapped) {
        let (from, to) = (pair[0].place(), pair[1].place());
        let along: f32 = (0..3).map(|axis| (place[axis] - from[axis]) * (to[axis] - from[axis])).sum();
        let share = (along / distance(from, to).powi(2).max(f32::EPSILON)).clamp(0.0, 1.0);
        let apart = distance(std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * share), place);
        if apart < nearest.0 {
            nearest = (apart, pair[0].ms as f32 + (pair[1].ms - pair[0].ms) as f32 * share);
        }
    }
    nearest.1
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twice round a circle in 4 s, with a wait on the second lap.
    fn laps(wait_ms: u32) -> Vec<Point> {
        let point = |ms: u32| {
            let turn = (ms - ms.saturating_sub(3000).min(wait_ms)) as f32 / 2000.0 * std::f32::consts::TAU;
            Point {
                ms,
                origin: [500.0 * turn.cos(), 500.0 * turn.sin(), 0.0],
                speed: 0,
                yaw: 0,
                keys: 0,
                snapped: false,
            }
        };
        (0..=4000 + wait_ms).step_by(40).map(point).collect()
    }

    #[test]
    fn time_is_lost_where_the_run_waited_even_on_a_path_that_repeats() {
        let (slow, fast) = (laps(400), laps(0));
        for (point, behind) in slow.iter().zip(behind(&slow, &fast)) {
            assert_eq!(behind, i64::from(point.ms.saturating_sub(3000).min(400)), "at {} ms", point.ms);
        }
        assert!(behind(&slow, &slow).iter().all(|&ms| ms == 0));
    }
}
