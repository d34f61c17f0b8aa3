//! A run's path, for drawing, and where along it time went against another run.

use jump_runs::replay::{Replay, Stance};
use serde::Serialize;

use super::alignment;
use super::findings::{self, Finding};
use super::timeline::Timeline;

const FINEST_STEP_MS: u32 = 40;
/// The most points that are sent.
const MAX_POINTS: u32 = 1500;
/// A long run is compared at up to so many points for each that is sent.
const MAX_DETAIL: u32 = 100;

/// `GET /runs/{id}/path`.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Paths {
    /// Evenly timed. If either run was charged time, one more point at the finish has the ranked time.
    pub path: Vec<Point>,
    /// The path of the run that it is compared with.
    pub against: Option<Vec<Point>>,
    /// For each point of `path`, how much later the run came there than the other did. The last is the difference of
    /// the ranked times.
    pub behind_ms: Option<Vec<i64>>,
    /// How much longer the run's ranked time is than its commands.
    pub charged_ms: u32,
    /// The same for the other run.
    pub against_charged_ms: u32,
    /// Whether the gaps before the last are estimates, because a replay is imported or was cut.
    pub is_estimate: bool,
    /// Where most time was lost on the way, and where most was gained, if it was enough to tell.
    pub findings: Vec<Finding>,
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

impl Paths {
    /// Traces a run, and compares it with another if there is one.
    pub fn of(replay: &Replay, other: Option<&Replay>) -> Self {
        let (own, other) = (Timeline::of(replay), other.map(Timeline::of));
        let mut paths = Self {
            path: trace(&own),
            against: other.as_ref().map(trace),
            behind_ms: None,
            charged_ms: own.charged_ms,
            against_charged_ms: other.as_ref().map_or(0, |other| other.charged_ms),
            is_estimate: [&own].into_iter().chain(&other).any(|run| run.is_estimate() || run.replay.is_cut()),
            findings: Vec::new(),
        };
        if let Some(other) = &other {
            paths.compare(&own, other);
        }
        if paths.charged_ms > 0 || paths.against_charged_ms > 0 {
            paths.add_charges();
        }
        paths
    }

    fn compare(&mut self, own: &Timeline, other: &Timeline) {
        let finely = |run: &Timeline| sample(run, steps(run) * detail(run));
        let shown = (0..self.path.len()).map(|index| index * detail(own) as usize);
        let mut behind = alignment::gaps(&finely(own), &finely(other), shown);
        // Two runs start and finish together, wherever on the line each crossed it.
        behind[0] = 0;
        behind[self.path.len() - 1] = i64::from(own.played_ms) - i64::from(other.played_ms);
        let gaps: Vec<_> = self.path.iter().map(|point| point.ms).zip(behind.iter().copied()).collect();
        self.findings = findings::find(&gaps, self.is_estimate);
        self.behind_ms = Some(behind);
    }

    fn add_charges(&mut self) {
        let wait = |path: &mut Vec<Point>, ms: u32| {
            path.extend(path.last().map(|&last| Point { ms: last.ms + ms, speed: 0, keys: 0, snapped: false, ..last }));
        };
        wait(&mut self.path, self.charged_ms);
        if let Some((against, behind)) = self.against.as_mut().zip(self.behind_ms.as_mut()) {
            wait(against, self.against_charged_ms);
            behind.push(behind[behind.len() - 1] + i64::from(self.charged_ms) - i64::from(self.against_charged_ms));
        }
    }
}

/// Evenly timed points from the start to the finish; at least two.
pub fn trace(run: &Timeline) -> Vec<Point> {
    sample(run, steps(run))
}

fn steps(run: &Timeline) -> u32 {
    run.played_ms.div_ceil(FINEST_STEP_MS).min(MAX_POINTS - 1)
}

/// Into how many parts each step is cut for a comparison.
fn detail(run: &Timeline) -> u32 {
    run.played_ms.div_ceil(FINEST_STEP_MS * steps(run)).min(MAX_DETAIL)
}

fn sample(run: &Timeline, steps: u32) -> Vec<Point> {
    let mut passed = run.pose_at(0.0).sample;
    let point = |step: u32| {
        let ms = f64::from(run.played_ms) * f64::from(step) / f64::from(steps);
        let pose = run.pose_at(ms);
        let mut skipped = run.replay.path.iter_from(passed + 1).take(pose.sample.saturating_sub(passed));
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
