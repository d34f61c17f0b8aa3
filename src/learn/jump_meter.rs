//! Measures jumps from a player's samples. `docs/learning.md` defines each figure.

use std::fmt;

use glam::Vec3;
use jump_runs::replay::{Keys, Sample, Stance};

/// `Pmove` gives a jump this much upward speed, on top of any that the player has.
const JUMP_SPEED: f32 = 270.0;
/// `Pmove` lets go of the ground above this upward speed.
const AIRBORNE_SPEED: f32 = 180.0;
/// Less extra upward speed than this is rounding.
const LEAST_BOOST: f32 = 10.0;
/// A plain jump stops rising after 338 ms, and a boosted one a little later.
const DOUBLE_WITHIN_MS: u32 = 500;

/// One jump, from take-off to landing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    pub kind: Kind,
    pub distance: f32,
    /// How much farther than the jump before.
    pub change: Option<f32>,
    pub height: f32,
    /// At take-off; 0 if unknown.
    pub fps: u16,
    pub take_off_speed: f32,
    pub top_speed: f32,
    pub strafes: u32,
    /// Percent; `None` without a strafe.
    pub sync: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// Off a ledge, while still rising from the jump before.
    Double,
    /// While rising on a slope.
    Ramp,
}

impl fmt::Display for Jump {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            Kind::Plain => "Jump",
            Kind::Double => "Double",
            Kind::Ramp => "Ramp",
        };
        let Self { distance, height, take_off_speed, top_speed, fps, strafes, .. } = self;
        write!(formatter, "{kind} {distance:.1} far")?;
        // Adding 0 takes the sign off a negative zero.
        self.change.map_or(Ok(()), |change| write!(formatter, " ({:+.1})", (change * 10.0).round() / 10.0 + 0.0))?;
        write!(formatter, ", {height:.1} high, speed {take_off_speed:.0}-{top_speed:.0}")?;
        if *fps > 0 {
            write!(formatter, ", {fps} fps")?;
        }
        write!(formatter, ", strafes {strafes}")?;
        self.sync.map_or(Ok(()), |sync| write!(formatter, ", sync {sync}%"))
    }
}

/// Turns consecutive samples into jumps.
#[derive(Clone, Copy, Debug, Default)]
pub struct JumpMeter {
    previous: Option<Sample>,
    flight: Option<Flight>,
    last_take_off_at: Option<u32>,
    last_distance: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Flight {
    from: Vec3,
    jump: Jump,
    samples: u32,
    /// The side key last held.
    side: Keys,
    strafing_ms: u32,
    in_sync_ms: u32,
}

impl JumpMeter {
    /// Forgets the jump in progress, since the player has been moved. The next is still compared with the last.
    pub fn interrupt(&mut self) {
        *self = Self { last_distance: self.last_distance, ..Self::default() };
    }

    /// Takes the next sample, and gives the jump that it ends. The frame rate has been `fps` for `held_for` samples.
    pub fn measure(&mut self, sample: Sample, fps: u16, held_for: u32) -> Option<Jump> {
        let previous = self.previous.replace(sample)?;
        if sample.stance.intersects(Stance::SNAPPED | Stance::SWIMMING) {
            self.flight = None;
            return None;
        }
        if is_take_off(&previous, &sample) {
            self.flight = Some(self.take_off(&previous, &sample));
        }
        let flight = self.flight.as_mut()?;
        flight.fly(&previous, &sample);
        // A switch just before the take-off is measured only after it.
        if flight.samples <= held_for.max(1) {
            flight.jump.fps = fps;
        }
        let jump = self.flight.take_if(|_| sample.stance.contains(Stance::ON_GROUND))?.jump;
        Some(Jump { change: self.last_distance.replace(jump.distance).map(|last| jump.distance - last), ..jump })
    }

    fn take_off(&mut self, ground: &Sample, air: &Sample) -> Flight {
        let since_last = self.last_take_off_at.replace(ground.at).map(|last| ground.at.wrapping_sub(last));
        let kind = match since_last {
            _ if air.units_per_second()[2] < JUMP_SPEED + LEAST_BOOST => Kind::Plain,
            Some(..=DOUBLE_WITHIN_MS) => Kind::Double,
            _ => Kind::Ramp,
        };
        let speed = ground.speed();
        let jump = Jump {
            kind,
            distance: 0.0,
            change: None,
            height: 0.0,
            fps: 0,
            take_off_speed: speed,
            top_speed: speed,
            strafes: 0,
            sync: None,
        };
        Flight { from: ground.position().into(), jump, samples: 0, side: Keys::empty(), strafing_ms: 0, in_sync_ms: 0 }
    }
}

fn is_take_off(previous: &Sample, sample: &Sample) -> bool {
    previous.stance.contains(Stance::ON_GROUND)
        && !sample.stance.contains(Stance::ON_GROUND)
        && sample.keys.contains(Keys::JUMP)
        && sample.units_per_second()[2] > AIRBORNE_SPEED
}

impl Flight {
    fn fly(&mut self, previous: &Sample, sample: &Sample) {
        self.samples = self.samples.saturating_add(1);
        let (jump, way) = (&mut self.jump, Vec3::from(sample.position()) - self.from);
        jump.distance = way.truncate().length();
        jump.height = jump.height.max(way.z);
        jump.top_speed = jump.top_speed.max(sample.speed());

        let side = sample.keys & (Keys::LEFT | Keys::RIGHT);
        if !side.is_empty() {
            jump.strafes += u32::from(std::mem::replace(&mut self.side, side) != side);
            let ms = sample.at.wrapping_sub(previous.at);
            // Yaw grows to the left.
            let turn = sample.view[1].wrapping_sub(previous.view[1]).signum();
            self.strafing_ms = self.strafing_ms.saturating_add(ms);
            self.in_sync_ms =
                self.in_sync_ms.saturating_add(if turn == if side == Keys::LEFT { 1 } else { -1 } { ms } else { 0 });
            jump.sync = (self.strafing_ms > 0)
                .then(|| (100.0 * self.in_sync_ms as f32 / self.strafing_ms as f32).round() as u32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A jump of 40 samples of 10 ms, 4 units apart, that peaks 20 units up. `input` gives each one's keys and turn.
    fn jump_with(input: impl Fn(i16) -> (Keys, i16)) -> Vec<Sample> {
        let mut yaw = i16::MAX - 20;
        let sample = |step: i16| {
            let (keys, turn) = input(step);
            yaw = yaw.wrapping_add(turn);
            Sample {
                at: step as u32 * 10,
                origin: [step * 4 * 8, 0, (20 - (step - 20).abs()) * 8],
                velocity: [(400 + step) * 8, 0, 262 * 8],
                view: [0, yaw, 0],
                keys: keys | Keys::JUMP,
                stance: if step % 40 == 0 { Stance::ON_GROUND } else { Stance::empty() },
            }
        };
        (0..=40).map(sample).collect()
    }

    fn measured(samples: Vec<Sample>) -> Vec<String> {
        let mut meter = JumpMeter::default();
        samples.into_iter().filter_map(|sample| meter.measure(sample, 100, 1)).map(|jump| jump.to_string()).collect()
    }

    #[test]
    fn sync_is_the_share_of_strafing_spent_turning_the_same_way() {
        let samples = jump_with(|step| match step {
            0..=10 => (Keys::LEFT, 5),
            11..=20 => (Keys::RIGHT, 5),
            21..=30 => (Keys::RIGHT, -5),
            _ => (Keys::LEFT, 5),
        });
        assert_eq!(measured(samples), ["Jump 160.0 far, 20.0 high, speed 400-440, 100 fps, strafes 3, sync 75%"]);
    }

    #[test]
    fn a_teleport_is_no_jump() {
        let mut samples = jump_with(|_| (Keys::empty(), 0));
        assert_eq!(measured(samples.clone()), ["Jump 160.0 far, 20.0 high, speed 400-440, 100 fps, strafes 0"]);
        samples[20].stance = Stance::SNAPPED;
        assert!(measured(samples).is_empty());
    }
}
