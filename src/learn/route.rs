//! Finds where on a recorded run's path a player is, and so how far ahead or behind.

use glam::Vec3;
use jump_ffi::units;
use jump_runs::replay::{MAX_UNRECORDED_MS, Replay, Sample, Stance};

/// Further than this from the path is off the route.
const MAX_DISTANCE: f32 = 160.0;
/// How far back and ahead of the last match to look, in the run's milliseconds. Keeping near it is what tells two
/// passes of one place apart.
const BACK_MS: f64 = 400.0;
const AHEAD_MS: f64 = 1200.0;
const NEAR_STEP_MS: f64 = 50.0;
/// Most frames find the player this near the expected moment and the path, and need no wider search.
const ON_PACE_MS: f64 = 20.0;
const ON_PACE_COST: f32 = 32.0;
/// Off the route, each search covers this many steps of the run, and the next goes on from there.
const FAR_STEPS: usize = 200;
const FAR_STEP_MS: f64 = 200.0;
/// Where the run stood still or turned back, position alone cannot decide. These weigh a millisecond away from the
/// expected moment, and a unit a second of other velocity, against a unit of distance.
const TIME_WEIGHT: f32 = 0.01;
const MAX_TIME_COST: f32 = 30.0;
const VELOCITY_WEIGHT: f32 = 0.05;

/// A player at one moment of their own run.
#[derive(Clone, Copy, Debug)]
pub struct Runner {
    pub origin: Vec3,
    pub velocity: Vec3,
    pub elapsed_ms: f64,
}

/// Follows one attempt along one run. Each search costs the same however long the run is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Follower {
    /// The run's timer at the last match, and the player's.
    matched_ms: f64,
    elapsed_ms: f64,
    /// How far beyond the last match the far search has come.
    searched_ms: f64,
    /// The sample of the last match, and that of the next if the runner keeps their pace.
    index: usize,
    likely_index: usize,
}

#[derive(Clone, Copy)]
struct Match {
    index: usize,
    moment: f64,
    distance: f32,
    cost: f32,
}

impl Follower {
    /// How many milliseconds the runner is behind the run; `None` off its route.
    pub fn gap_ms(&mut self, run: &Replay, runner: Runner) -> Option<f64> {
        let search = Search {
            run,
            runner,
            likely_index: self.likely_index,
            expected: self.matched_ms + (runner.elapsed_ms - self.elapsed_ms),
        };
        let steps = ((BACK_MS + AHEAD_MS) / NEAR_STEP_MS) as usize;
        let near = (0..=steps).map(|step| self.matched_ms - BACK_MS + step as f64 * NEAR_STEP_MS);
        let is_on_pace =
            |found: &Match| found.cost < ON_PACE_COST && (found.moment - search.expected).abs() < ON_PACE_MS;
        let on_pace = search.best_near_expected().filter(is_on_pace);
        let found =
            on_pace.or_else(|| search.best_among(near.chain([search.expected]), NEAR_STEP_MS)).or_else(|| {
                let first = self.matched_ms + self.searched_ms;
                let far =
                    (0..FAR_STEPS).map(|step| (first + step as f64 * FAR_STEP_MS) % (search.length() + FAR_STEP_MS));
                self.searched_ms += FAR_STEPS as f64 * FAR_STEP_MS;
                search.best_among(far, FAR_STEP_MS)
            })?;
        *self = Self {
            matched_ms: found.moment,
            elapsed_ms: runner.elapsed_ms,
            searched_ms: 0.0,
            index: found.index,
            likely_index: found.index + found.index.saturating_sub(self.index),
        };
        Some(runner.elapsed_ms - found.moment)
    }
}

struct Search<'a> {
    run: &'a Replay,
    runner: Runner,
    expected: f64,
    likely_index: usize,
}

impl Search<'_> {
    fn length(&self) -> f64 {
        self.run.header.run.command_time.unwrap_or(self.run.header.run.time).ms().into()
    }

    /// Goes from the expected moment along the path, back or ahead, for as long as the match gets better.
    fn best_near_expected(&self) -> Option<Match> {
        const MOST_STEPS: usize = 8;
        let index = self.run.sample_near(self.likely_index, self.expected.clamp(0.0, self.length()));
        if self.run.path.get(index + 1).is_some_and(|next| next.origin == self.run.path[index].origin) {
            // Where the run did not move, it shows no direction to go in.
            return self.best_among(std::iter::once(self.expected), ON_PACE_MS + 10.0);
        }
        let mut best = self.nearest_after(index);
        let is_behind = best.moment <= self.run.moment_of(index);
        for step in 1..=MOST_STEPS {
            let next = if is_behind { index.checked_sub(step) } else { Some(index + step) };
            let next = next.filter(|&next| next < self.run.path.len()).map(|next| self.nearest_after(next));
            match next {
                Some(next) if next.cost < best.cost && next.moment <= self.length() => best = next,
                _ => break,
            }
        }
        Some(best)
    }

    /// Takes the best of some moments, then looks at every sample within a step of it.
    fn best_among(&self, moments: impl Iterator<Item = f64>, step_ms: f64) -> Option<Match> {
        /// Bounds the work, should a run hold a great many commands of no length.
        const MOST_SAMPLES: usize = 64;
        let index_at = |guess: usize, moment: f64| self.run.sample_near(guess, moment.clamp(0.0, self.length()));
        let cheapest = |first: &Match, second: &Match| first.cost.total_cmp(&second.cost);
        let rough = moments.map(|moment| self.nearest_after(index_at(self.likely_index, moment))).min_by(cheapest)?;
        let [first, last] =
            [rough.moment - step_ms, rough.moment + step_ms].map(|moment| index_at(rough.index, moment));
        let around = (first..=last).take(MOST_SAMPLES);
        let best = around.map(|index| self.nearest_after(index)).chain([rough]).min_by(cheapest)?;
        (best.distance <= MAX_DISTANCE).then_some(best)
    }

    /// The nearest point between a sample and the next. Nothing lies between the ends of a teleport.
    fn nearest_after(&self, index: usize) -> Match {
        let from = &self.run.path[index];
        let next = self.run.path.get(index + 1).copied().or_else(|| self.unrecorded_finish(from));
        let to = &next.filter(|to| !to.stance.contains(Stance::SNAPPED)).unwrap_or(*from);
        let (start, way) = (Vec3::from(from.position()), Vec3::from(to.position()) - Vec3::from(from.position()));
        let share = ((self.runner.origin - start).dot(way) / way.length_squared().max(f32::EPSILON)).clamp(0.0, 1.0);
        let moment = self.run.moment_of(index) + f64::from(share) * f64::from(to.at.saturating_sub(from.at));
        let distance = self.runner.origin.distance(start + way * share);
        let velocity = Vec3::from(from.units_per_second()).lerp(to.units_per_second().into(), share);
        let time_cost = ((moment - self.expected).abs() as f32 * TIME_WEIGHT).min(MAX_TIME_COST);
        Match {
            index,
            moment,
            distance,
            cost: distance + time_cost + self.runner.velocity.distance(velocity) * VELOCITY_WEIGHT,
        }
    }

    /// An imported replay ends a little before its finish, and the player is taken to have kept their course.
    fn unrecorded_finish(&self, last: &Sample) -> Option<Sample> {
        let missing_ms = self.length() - self.run.last_moment();
        (missing_ms > 0.0 && missing_ms <= MAX_UNRECORDED_MS).then(|| {
            let way = Vec3::from(last.units_per_second()).with_z(0.0) * (missing_ms / 1000.0) as f32;
            let origin = units::to_eighths(Vec3::from(last.position()) + way);
            Sample { at: last.at + missing_ms as u32, origin, stance: Stance::empty(), ..*last }
        })
    }
}

#[cfg(test)]
mod tests {
    use jump_runs::replay::{Header, Span};
    use jump_runs::{Run, RunTime, Timestamp};

    use super::*;

    /// A run through these points, a second from each to the next. A step of over 1,000 units is a teleport.
    fn run_through(points: &[[f32; 2]]) -> Replay {
        let mut path = Vec::new();
        for leg in points.windows(2) {
            let [from, to] = [leg[0], leg[1]].map(|[x, y]| Vec3::new(x, y, 0.0));
            let teleports = from.distance(to) > 1000.0;
            for step in 0..if teleports { 1 } else { 100 } {
                let origin = if teleports { to } else { from.lerp(to, step as f32 / 100.0) };
                path.push(Sample {
                    at: path.len() as u32 * 10,
                    origin: units::to_eighths(origin),
                    velocity: units::to_eighths(if teleports { Vec3::ZERO } else { to - from }),
                    stance: if teleports { Stance::SNAPPED } else { Stance::empty() },
                    ..Sample::default()
                });
            }
        }
        let time = RunTime::from_ms(path.len() as u32 * 10);
        let run = Run::imported("Ann".parse().unwrap(), "map".parse().unwrap(), time, Timestamp::default());
        let header = Header::new(run, Span::default(), None);
        Replay { header, path: path.into_iter().collect(), events: Default::default(), inputs: None }
    }

    fn runner_at(run: &Replay, index: usize, elapsed_ms: f64) -> Runner {
        Runner {
            origin: run.path[index].position().into(),
            velocity: run.path[index].units_per_second().into(),
            elapsed_ms,
        }
    }

    /// It waits, crosses itself, turns straight back, and teleports.
    const TANGLE: [[f32; 2]; 10] = [
        [0.0, 0.0],
        [400.0, 0.0],
        [400.0, 0.0],
        [400.0, 200.0],
        [200.0, 200.0],
        [200.0, -200.0],
        [200.0, 100.0],
        [3000.0, 0.0],
        [3300.0, 0.0],
        [3300.0, 300.0],
    ];

    #[test]
    fn a_run_has_no_gap_to_itself() {
        let (run, mut follower) = (run_through(&TANGLE), Follower::default());
        for index in (0..run.path.len()).step_by(9) {
            assert_eq!(follower.gap_ms(&run, runner_at(&run, index, index as f64 * 10.0)), Some(0.0), "at {index}");
        }
    }

    #[test]
    fn a_runner_ahead_of_a_short_stop_is_seen_at_once() {
        let mut run = run_through(&[[0.0, 0.0], [400.0, 0.0]]);
        let stop = run.path[10].origin;
        run.path = run.path.iter().map(|&at| if at.at == 110 { Sample { origin: stop, ..at } } else { at }).collect();
        assert_eq!(Follower::default().gap_ms(&run, runner_at(&run, 12, 101.0)), Some(-19.0));
    }

    #[test]
    fn the_gap_does_not_grow_where_an_imported_replay_ends_early() {
        let (whole, mut follower) = (run_through(&[[0.0, 0.0], [400.0, 0.0]]), Follower::default());
        let imported = Replay { path: whole.path.iter().step_by(10).take(9).copied().collect(), ..whole.clone() };
        for index in (0..100).step_by(9) {
            let gap = follower.gap_ms(&imported, runner_at(&whole, index, index as f64 * 10.0)).unwrap();
            assert!(gap.abs() < 1.0, "{gap} at {index}");
        }
    }

    #[test]
    fn a_slower_runner_falls_behind_steadily() {
        let (run, mut follower) = (run_through(&TANGLE), Follower::default());
        for index in (0..run.path.len()).step_by(8) {
            let gap = follower.gap_ms(&run, runner_at(&run, index, index as f64 * 12.5)).unwrap();
            // While both stand still, any moment of the wait is as true as another.
            assert!((100..210).contains(&index) || (gap - index as f64 * 2.5).abs() < 1.0, "{gap} at {index}");
        }
    }

    #[test]
    fn off_the_route_there_is_no_gap_and_after_a_shortcut_there_is() {
        let (run, mut follower) = (run_through(&TANGLE), Follower::default());
        let halfway_through_the_teleport = Runner { origin: Vec3::new(1600.0, 50.0, 0.0), ..runner_at(&run, 0, 500.0) };
        assert_eq!(follower.gap_ms(&run, halfway_through_the_teleport), None);
        assert_eq!(follower.gap_ms(&run, runner_at(&run, 750, 1000.0)), Some(-6500.0));
    }
}
