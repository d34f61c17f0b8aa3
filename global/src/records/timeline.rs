//! A replay by the clock that ranked its run.
//!
//! A replay's length is not its run's time. An imported one lacks its start and its finish, and the time of a run that
//! was charged is longer than its commands.

use glam::Vec3;
use jump_runs::Clock;
use jump_runs::replay::{MAX_UNRECORDED_MS, Pose, Replay, Stance};

/// A replay whose moments run from 0 at the start to [`Self::played_ms`] at the finish.
pub struct Timeline<'a> {
    pub replay: &'a Replay,
    /// How long the player was under way.
    pub played_ms: u32,
    /// What the ranked time has on top of that. No moment of the run can be named for it.
    pub charged_ms: u32,
    /// The replay's milliseconds for each of the run's. An earlier mod's frames can have been slow.
    pace: f64,
    /// Where the recording of the timed run ends.
    recorded_ms: f64,
}

impl<'a> Timeline<'a> {
    pub fn of(replay: &'a Replay) -> Self {
        let (run, finish) = (&replay.header.run, replay.finish_moment().max(1.0));
        let played_ms = run.command_time.unwrap_or(run.time).min(run.time).ms().max(1);
        let recorded_ms = match run.clock {
            Clock::Imported => finish.clamp((f64::from(played_ms) - MAX_UNRECORDED_MS).max(1.0), played_ms.into()),
            _ => finish,
        };
        let charged_ms = run.time.ms().saturating_sub(played_ms);
        Self { replay, played_ms, charged_ms, pace: finish / recorded_ms, recorded_ms }
    }

    /// Whether its moments are only estimates, between frames that are a tenth of a second apart.
    pub fn is_estimate(&self) -> bool {
        self.replay.header.run.clock == Clock::Imported
    }

    /// The run's moment for one of the replay's.
    pub fn moment(&self, replay_ms: f64) -> f64 {
        replay_ms / self.pace
    }

    /// The player at a moment. Before an imported replay's first frame and after its last, they keep their course.
    pub fn pose_at(&self, ms: f64) -> Pose {
        let mut pose = self.replay.pose_at(ms * self.pace);
        if !self.is_estimate() {
            return pose;
        }
        let (path, first_ms) = (&self.replay.path, self.moment(self.replay.moment_of(0)));
        if ms > self.recorded_ms {
            let seconds = (ms.min(self.played_ms.into()) - self.recorded_ms) as f32 / 1000.0;
            pose.origin = (Vec3::from(pose.origin) + Vec3::from(pose.velocity).with_z(0.0) * seconds).into();
        } else if let Some(second) = path.get(1).filter(|next| ms < first_ms && !next.stance.contains(Stance::SNAPPED))
        {
            // A run starts from a standstill, so on average at half the speed.
            let seconds = (first_ms - ms.max(0.0)) as f32 / 2000.0;
            pose.origin =
                (Vec3::from(pose.origin) - Vec3::from(second.units_per_second()).with_z(0.0) * seconds).into();
        }
        pose
    }
}
