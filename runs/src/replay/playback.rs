//! A replay indexed so that any moment of it can be shown at once, in any order.

use std::{array, collections::HashMap, ops::Deref};

use super::{Event, EventKind, Rates, Replay, Stance, Weapon, step::from_eighths};

/// No projectile lives longer.
const MAX_FLIGHT_MS: f64 = 12_500.0;
/// How many of the latest legs may still be in the air.
const MAX_LEGS_AT_ONCE: usize = 128;
const MILESTONE_SAMPLES: usize = 64;

/// A replay ready to be watched. Building one visits every sample: do it on a worker.
#[derive(Debug, Clone, PartialEq)]
pub struct Playback {
    replay: Replay,
    /// The status from each moment on.
    statuses: Vec<(f64, Status)>,
    /// In order of departure.
    legs: Vec<Leg>,
    splits: Vec<f64>,
    /// The moments of teleports.
    snaps: Vec<f64>,
    /// The distance covered by every `MILESTONE_SAMPLES`th sample.
    milestones: Vec<f64>,
}

/// What the HUD and the hands show at one moment.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Status {
    pub checkpoints: Tally,
    pub laps: Tally,
    pub rates: Rates,
    pub weapon: Option<Weapon>,
    /// When that weapon last fired.
    fired_at: Option<f64>,
}

/// Progress towards a total, which is 0 if there is none or it is unknown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub done: u16,
    pub total: u16,
}

impl From<Tally> for [u16; 2] {
    fn from(Tally { done, total }: Tally) -> Self {
        [done, total]
    }
}

/// A projectile in the air, in map units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Projectile {
    pub shot: u16,
    pub weapon: Weapon,
    pub origin: [f32; 3],
    /// As it left the muzzle or its last bounce.
    pub velocity: [f32; 3],
}

/// A flight from a shot or a bounce to the projectile's next event.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Leg {
    departure: Projectile,
    from_ms: f64,
    to_ms: f64,
    destination: Option<[f32; 3]>,
}

impl Playback {
    /// Indexes a replay, without what recalls took back.
    pub fn new(replay: Replay) -> Self {
        let replay = replay.joined().unwrap_or(replay);
        let (statuses, legs) = (statuses(&replay), legs(&replay));
        let mut splits = Vec::new();
        let mut before = Status::default();
        for &(ms, status) in &statuses {
            if ms >= 0.0 && (status.checkpoints.done > before.checkpoints.done || status.laps.done > before.laps.done) {
                splits.push(ms);
            }
            before = status;
        }
        let mut milestones = vec![0.0];
        for first in (0..replay.path.len()).step_by(MILESTONE_SAMPLES) {
            milestones.push(milestones[milestones.len() - 1] + distance(&replay, first, first + MILESTONE_SAMPLES));
        }
        let snapped = (0..replay.path.len()).filter(|&index| replay.path[index].stance.contains(Stance::SNAPPED));
        let snaps = snapped.map(|index| replay.moment_of(index)).collect();
        Self { replay, statuses, legs, splits, snaps, milestones }
    }

    /// The status at a moment.
    pub fn status_at(&self, ms: f64) -> Status {
        let changes = self.statuses.partition_point(|&(from, _)| from <= ms);
        self.statuses[changes.saturating_sub(1)].1
    }

    /// The frame rate at a moment; 0 if it is unknown.
    pub fn fps_at(&self, ms: f64) -> u16 {
        self.status_at(ms).rates.fps()
    }

    /// The timer at a moment, in milliseconds: zero before the start, and the ranked time from the finish on.
    pub fn timer_at(&self, ms: f64) -> u32 {
        let time = self.header.run.time.ms();
        if ms >= self.finish_moment() && !self.is_cut() { time } else { (ms as u32).min(time) }
    }

    /// The moments at which a checkpoint was taken or a lap completed.
    pub fn splits(&self) -> &[f64] {
        &self.splits
    }

    /// The horizontal distance covered from the start to a moment, in map units. Teleports add nothing.
    pub fn distance_at(&self, ms: f64) -> f64 {
        let until = |sample: usize| {
            let milestone = sample / MILESTONE_SAMPLES;
            self.milestones[milestone] + distance(self, milestone * MILESTONE_SAMPLES, sample)
        };
        until(self.sample_at(ms.max(0.0))) - until(self.sample_at(0.0))
    }

    /// The projectiles in the air at a moment, newest first.
    pub fn projectiles_at(&self, ms: f64) -> impl Iterator<Item = Projectile> {
        let departed = &self.legs[..self.legs.partition_point(|leg| leg.from_ms <= ms)];
        departed.iter().rev().take(MAX_LEGS_AT_ONCE).filter(move |leg| ms < leg.to_ms).map(move |leg| leg.at(ms))
    }

    /// The events after one moment, up to and including another.
    pub fn events_between(&self, after_ms: f64, until_ms: f64) -> impl Iterator<Item = &Event> {
        let count_until = |ms| self.events.partition_point(|event| self.moment_of(event.sample as usize) <= ms);
        let first = count_until(after_ms);
        self.events.iter_from(first).take(count_until(until_ms).saturating_sub(first))
    }

    /// Whether the player teleported between two moments, given in either order.
    pub fn snaps_between(&self, one_ms: f64, other_ms: f64) -> bool {
        let snaps_until = |ms| self.snaps.partition_point(|&snap| snap <= ms);
        snaps_until(one_ms) != snaps_until(other_ms)
    }
}

impl Deref for Playback {
    type Target = Replay;

    fn deref(&self) -> &Replay {
        &self.replay
    }
}

impl Status {
    /// The animation frame of the weapon in hand at a moment.
    pub fn gun_frame(&self, ms: f64) -> u8 {
        let Some(looks) = self.weapon.map(Weapon::looks) else { return 0 };
        let tenths_since_shot = self.fired_at.map_or(u8::MAX, |fired| ((ms - fired) / 100.0) as u8);
        looks.shot_frame.saturating_add(tenths_since_shot).min(looks.idle_frame)
    }
}

impl Leg {
    /// Follows the one parabola that leaves at the recorded velocity and arrives at the recorded place.
    fn at(&self, ms: f64) -> Projectile {
        let Projectile { origin, velocity, .. } = self.departure;
        let (seconds, whole) = ((ms - self.from_ms) as f32 / 1000.0, (self.to_ms - self.from_ms) as f32 / 1000.0);
        let miss = |i: usize| self.destination.map_or(0.0, |end| end[i] - origin[i] - velocity[i] * whole);
        let origin = array::from_fn(|i| origin[i] + velocity[i] * seconds + miss(i) * (seconds / whole).powi(2));
        Projectile { origin, ..self.departure }
    }
}

fn distance(replay: &Replay, from_sample: usize, to_sample: usize) -> f64 {
    let steps =
        replay.path.iter_from(from_sample).zip(replay.path.iter_from(from_sample + 1)).take(to_sample - from_sample);
    let walked =
        steps.filter(|(_, to)| !to.stance.contains(Stance::SNAPPED)).map(|(from, to)| (from.position(), to.position()));
    walked.map(|(from, to)| f64::from((to[0] - from[0]).hypot(to[1] - from[1]))).sum()
}

fn statuses(replay: &Replay) -> Vec<(f64, Status)> {
    // The totals show from the beginning, before the first event names them.
    let mut status = Status::default();
    for event in replay.events.iter() {
        match event.kind {
            EventKind::Checkpoint { held, total, .. } => {
                status.checkpoints.total = status.checkpoints.total.max(total).max(held)
            }
            EventKind::Lap { total, .. } => status.laps.total = total,
            _ => {}
        }
    }
    let mut statuses = vec![(f64::NEG_INFINITY, status)];
    for event in replay.remeasured_events() {
        let ms = replay.moment_of(event.sample as usize);
        match event.kind {
            EventKind::Checkpoint { held, .. } => status.checkpoints.done = held,
            EventKind::Lap { done, .. } => status.laps.done = done,
            EventKind::Rates(rates) => status.rates = rates,
            EventKind::Equip { weapon } => (status.weapon, status.fired_at) = (weapon, None),
            EventKind::Shot { .. } | EventKind::Hitscan { .. } => status.fired_at = Some(ms),
            _ => continue,
        }
        statuses.push((ms, status));
    }
    statuses
}

fn legs(replay: &Replay) -> Vec<Leg> {
    let mut legs = Vec::<Leg>::new();
    let mut in_flight = HashMap::<u16, usize>::new();
    for event in replay.events.iter() {
        let ms = replay.moment_of(event.sample as usize);
        let (shot, place) = match event.kind {
            EventKind::Shot { shot, .. } | EventKind::Vanish { shot } => (shot, None),
            EventKind::Bounce { shot, origin, .. } | EventKind::Explosion { shot, origin, .. } => (shot, Some(origin)),
            _ => continue,
        };
        let ended = in_flight.remove(&shot).map(|index| {
            let leg = &mut legs[index];
            (leg.to_ms, leg.destination) = (leg.to_ms.min(ms), place.map(|place| place.map(from_eighths)));
            leg.departure.weapon
        });
        let (weapon, origin, velocity) = match (event.kind, ended) {
            (EventKind::Shot { weapon, origin, velocity, .. }, _) => (weapon, origin, velocity),
            (EventKind::Bounce { origin, velocity, .. }, Some(weapon)) => (weapon, origin, velocity),
            _ => continue,
        };
        let departure =
            Projectile { shot, weapon, origin: origin.map(from_eighths), velocity: velocity.map(from_eighths) };
        in_flight.insert(shot, legs.len());
        legs.push(Leg { departure, from_ms: ms, to_ms: ms + MAX_FLIGHT_MS, destination: None });
    }
    legs
}
