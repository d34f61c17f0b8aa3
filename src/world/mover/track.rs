//! Checks that a mover in a snapshot is on its track, and stays on it at its speed until its journey ends.

use std::collections::BTreeSet;

use glam::Vec3;

use super::motion::Speeds;
use super::{Goal, Motion, NextStep};
use crate::world::audit::Objection;
use crate::world::kind::{Kind, Mover};
use crate::world::thing::Thing;
use crate::world::time::FRAME;
use crate::world::{ThingId, World};

/// A journey with more steps than this would take hours.
const MOST_STEPS: usize = 100_000;
const ROUNDING: f32 = 1.001;

/// A straight piece of a track, in positions or in angles.
type Stretch = [Vec3; 2];

/// Where a mover can be, and how it can be turned.
struct Track {
    origins: Vec<Stretch>,
    angles: Stretch,
}

impl World {
    pub(in crate::world) fn audit_track(&self, id: ThingId, thing: &Thing) -> Result<(), Objection> {
        let loaded = &self.as_loaded[id.index()];
        let sliding = |origins| Track { origins, angles: [loaded.angles; 2] };
        let mut kind = thing.kind;
        let Some(mover) = kind.mover() else { return Ok(()) };
        let track = match mover {
            Mover::Door(door) => match door.ends() {
                [Goal::Origin(shut), Goal::Origin(open)] => sliding(vec![[shut, open]]),
                ends => Track { origins: vec![[loaded.origin; 2]], angles: ends.map(Goal::vector) },
            },
            Mover::Plat(plat) => sliding(vec![plat.ends()]),
            Mover::Button(button) => sliding(vec![button.ends()]),
            Mover::SecretDoor(door) => {
                let [aside, open, _, home] = door.stops();
                sliding(vec![[loaded.origin, aside], [aside, open], [aside, home]])
            }
            Mover::Train(train) => sliding(self.rails(id, train.corners(), train.motion.speeds)),
            Mover::Rotator(rotator)
                if thing.origin == loaded.origin && rotator.can_turn_by(thing.angles - loaded.angles) =>
            {
                return Ok(());
            }
            Mover::Rotator(_) => return Err(self.off_track(id, "is off its axis")),
        };
        let Some(&mut motion) = kind.motion() else { return Ok(()) };
        // A team that is set off in the middle of its move, and is then blocked, overshoots by a frame for each.
        let spare_frames = if self.fixtures[id.index()].team.is_some() { 2.0 } else { 0.0 };
        let first_step_in = thing.due.map(|due| due.saturating_sub(self.frame));
        track.follow(motion, thing, first_step_in, spare_frames).map_err(|fault| self.off_track(id, fault))
    }

    fn off_track(&self, id: ThingId, fault: &str) -> Objection {
        let mut kind = self.as_loaded[id.index()].kind;
        let is_orderly = |Speeds { top, accel, decel }| top > 0.0 && accel > 0.0 && decel > 0.0;
        let text = format!("{} {fault}", self.describe(id));
        // An elevator can turn a stopped train anywhere, and a speed below zero takes a mover off its own track.
        if kind.motion().is_some_and(|motion| is_orderly(motion.speeds)) && !self.has_elevator(id) {
            Objection::Impossible(text)
        } else {
            Objection::Unconfirmed(text)
        }
    }

    /// The stretches that a train with these corners and speeds can be on; none if they are not of its route.
    fn rails(&self, id: ThingId, [passed, heading]: [Option<ThingId>; 2], speeds: Speeds) -> Vec<Stretch> {
        let (route, mut loaded) = (self.route(id), self.as_loaded[id.index()]);
        let corner = |id: ThingId| match self.as_loaded[id.index()].kind {
            Kind::Corner { speed, jumps, .. } => (speed, jumps),
            _ => (0.0, false),
        };
        let has_its_speed = loaded.kind.motion().is_some_and(|motion| motion.speeds == speeds)
            || route.iter().any(|&id| corner(id).0 != 0.0 && Speeds::constant(corner(id).0) == speeds);
        let is_free = self.has_elevator(id);
        let goes_on = is_free || heading.is_none() || passed == heading || passed.is_some_and(|id| corner(id).1);
        if !has_its_speed || !goes_on || !passed.iter().chain(&heading).all(|corner| route.contains(corner)) {
            return Vec::new();
        }
        let at = |corner: ThingId| self.as_loaded[corner.index()].origin - self.fixtures[id.index()].bounds.mins;
        let mut rails = vec![[passed.map_or(loaded.origin, at); 2]];
        if let Some(to) = heading {
            let leads_there = |from: &&ThingId| is_free || self.next_corners(**from).any(|next| next == to);
            rails.extend(route.iter().filter(leads_there).map(|&from| [at(from), at(to)]));
        }
        rails
    }

    /// Every corner that a train can come to.
    fn route(&self, train: ThingId) -> BTreeSet<ThingId> {
        let mut unseen: Vec<ThingId> = self.next_corners(train).collect();
        if self.has_elevator(train) {
            unseen.extend(self.fixtures.iter().flat_map(|fixture| self.ever_named(fixture.path_target)));
        }
        let mut route = BTreeSet::new();
        while let Some(corner) = unseen.pop() {
            if route.insert(corner) {
                unseen.extend(self.next_corners(corner));
            }
        }
        route
    }

    fn next_corners(&self, from: ThingId) -> impl Iterator<Item = ThingId> {
        self.ever_named(self.fixtures[from.index()].target)
    }

    fn has_elevator(&self, train: ThingId) -> bool {
        let elevators = self.as_loaded.iter().zip(&self.fixtures).filter(|(thing, _)| thing.kind == Kind::Elevator);
        elevators.flat_map(|(_, fixture)| self.ever_named(fixture.target)).any(|driven| driven == train)
    }
}

impl Track {
    /// Plays the rest of a journey through the mover's own planning.
    fn follow(
        &self,
        mut motion: Motion,
        thing: &Thing,
        mut frames: Option<u32>,
        spare_frames: f32,
    ) -> Result<(), &'static str> {
        let Speeds { top, accel, decel } = motion.speeds;
        let is_ramped = motion.speeds != Speeds::constant(top);
        let fastest = ROUNDING * if is_ramped { top.max(accel) / FRAME as f32 } else { top };
        let slowest_step = if is_ramped { top.min(accel).min(decel) } else { top * FRAME as f32 };
        let (mut origin, mut angles) = (thing.origin, thing.angles);
        for _ in 0..MOST_STEPS {
            if !self.holds(origin, angles, slowest_step, spare_frames * fastest * FRAME as f32) {
                return Err("is off its track");
            }
            let keeps_pace = motion.velocity.length() <= fastest && motion.spin.length() <= fastest;
            let Some(count) = frames.or((!motion.is_moving()).then_some(0)).filter(|_| keeps_pace) else {
                return Err("moves faster or further than the map lets it");
            };
            origin += motion.shift() * count as f32;
            angles += motion.spin * FRAME as f32 * count as f32;
            frames = match motion.step(angles) {
                Some(NextStep::After(frames)) => Some(frames),
                Some(NextStep::Arrived) => None,
                None if motion.is_moving() => return Err("moves with nowhere to go"),
                None => break,
            };
        }
        Ok(())
    }

    fn holds(&self, origin: Vec3, angles: Vec3, slowest_step: f32, overshoot: f32) -> bool {
        /// Each frame's move is rounded to eighths on three axes, on the way out and on the way back.
        const DRIFT_PER_FRAME: f32 = 0.22;
        let longest = self.origins.iter().map(|[from, to]| from.distance(*to)).fold(0.0, f32::max);
        let slack = 1.0 + overshoot + DRIFT_PER_FRAME * (2.0 + longest / slowest_step);
        distance_to(self.angles, angles) <= 1.0 + overshoot
            && self.origins.iter().any(|&stretch| distance_to(stretch, origin) <= slack)
    }
}

fn distance_to([from, to]: Stretch, point: Vec3) -> f32 {
    let share = ((point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, share))
}
