//! Plans a mover's velocity frame by frame.
//!
//! Records depend on the frame in which a door opens, so the arithmetic keeps the original game's mix of single and
//! double precision.

use glam::Vec3;

use crate::world::time::FRAME;

/// A mover's speeds, and the journey that it is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub speeds: Speeds,
    /// Units a second.
    pub velocity: Vec3,
    /// Degrees a second.
    pub spin: Vec3,
    pub journey: Option<(Way, Leg)>,
}

/// With all three equal, `top` is units or degrees a second. Otherwise all three are units a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speeds {
    pub top: f32,
    pub accel: f32,
    pub decel: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Origin(Vec3),
    Angles(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NextStep {
    /// The next step is due after this many frames.
    After(u32),
    Arrived,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Line { direction: Vec3, left: f32 },
    Turn { to: Vec3 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leg {
    Ordered,
    Cruising,
    Ramping(Ramp),
    LastFrame,
}

impl Goal {
    pub fn vector(self) -> Vec3 {
        let (Self::Origin(vector) | Self::Angles(vector)) = self;
        vector
    }
}

impl Speeds {
    pub fn constant(top: f32) -> Self {
        Self { top, accel: top, decel: top }
    }

    /// The same profile at another top speed.
    pub fn rescaled(self, top: f32) -> Self {
        let scale = |rate: f32| if rate == self.top { top } else { rate * (top / self.top) };
        Self { top, accel: scale(self.accel), decel: scale(self.decel) }
    }
}

impl Motion {
    pub(super) fn new(speeds: Speeds) -> Self {
        Self { speeds, velocity: Vec3::ZERO, spin: Vec3::ZERO, journey: None }
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO
    }

    /// One frame's move. Players' positions are in eighths, so whatever carries them must move in eighths.
    /// As `SV_Push`.
    pub(super) fn shift(&self) -> Vec3 {
        (self.velocity * FRAME as f32 * 8.0).round() / 8.0
    }

    pub(super) fn halt(&mut self) {
        *self = Self::new(self.speeds);
    }

    /// As `Move_Calc` and `AngleMove_Calc`.
    pub(super) fn begin(&mut self, goal: Goal, origin: Vec3, angles: Vec3, at_once: bool) -> Option<NextStep> {
        self.halt();
        let (way, leg) = match goal {
            Goal::Angles(to) => (Way::Turn { to }, Leg::Ordered),
            Goal::Origin(to) => {
                let line = Way::Line { direction: (to - origin).normalize_or_zero(), left: to.distance(origin) };
                let is_constant = self.speeds == Speeds::constant(self.speeds.top);
                (line, if is_constant { Leg::Ordered } else { Leg::Ramping(Ramp::default()) })
            }
        };
        self.journey = Some((way, leg));
        if at_once && leg == Leg::Ordered { self.step(angles) } else { Some(NextStep::After(1)) }
    }

    /// Sets the velocity until the next step. `None` if there is no journey.
    pub(super) fn step(&mut self, angles: Vec3) -> Option<NextStep> {
        let (mut way, leg) = self.journey?;
        let next = match (leg, &mut way) {
            (Leg::Ordered, way) => self.cruise(way, angles).or_else(|| self.cover_the_rest(*way, angles)),
            (Leg::Ramping(ramp), Way::Line { direction, left }) => {
                self.ramp(ramp, *direction, left).or_else(|| self.cover_the_rest(way, angles))
            }
            (Leg::Cruising | Leg::Ramping(_), _) => self.cover_the_rest(way, angles),
            (Leg::LastFrame, _) => None,
        };
        let Some((leg, frames)) = next.filter(|_| self.velocity.is_finite() && self.spin.is_finite()) else {
            self.halt();
            return Some(NextStep::Arrived);
        };
        self.journey = Some((way, leg));
        Some(NextStep::After(frames))
    }

    /// Goes at top speed for as many whole frames as fit, if any do. As `Move_Begin` and `AngleMove_Begin`.
    fn cruise(&mut self, way: &mut Way, angles: Vec3) -> Option<(Leg, u32)> {
        let top = self.speeds.top;
        let whole_frames = |seconds: f32| (f64::from(seconds) / FRAME).floor() as f32;
        let frames = match way {
            Way::Line { left, .. } if f64::from(top) * FRAME >= f64::from(*left) => return None,
            Way::Line { direction, left } => {
                let frames = whole_frames(*left / top);
                *left = (f64::from(*left) - f64::from(frames * top) * FRAME) as f32;
                self.velocity = *direction * top;
                frames
            }
            Way::Turn { to } => {
                let seconds = Some(to.distance(angles) / top).filter(|&seconds| f64::from(seconds) >= FRAME)?;
                self.spin = (*to - angles) * seconds.recip();
                whole_frames(seconds)
            }
        };
        Some((Leg::Cruising, frames as u32))
    }

    /// As `Think_AccelMove`.
    fn ramp(&mut self, mut ramp: Ramp, direction: Vec3, left: &mut f32) -> Option<(Leg, u32)> {
        *left -= ramp.pace;
        ramp.adjust(self.speeds, *left);
        self.velocity = direction * (ramp.pace * 10.0);
        (*left > ramp.pace).then_some((Leg::Ramping(ramp), 1))
    }

    /// As `Move_Final` and `AngleMove_Final`.
    fn cover_the_rest(&mut self, way: Way, angles: Vec3) -> Option<(Leg, u32)> {
        match way {
            Way::Line { direction, left } => self.velocity = direction * (f64::from(left) / FRAME) as f32,
            Way::Turn { to } => self.spin = (to - angles) * 10.0,
        }
        self.is_moving().then_some((Leg::LastFrame, 1))
    }
}

/// A journey that speeds up and slows down. Paces are units a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ramp {
    pub pace: f32,
    /// The fastest that the distance allows.
    pub peak: f32,
    /// The distance from the end at which braking starts.
    pub braking: f32,
    /// The pace for the frame after the one in which braking starts.
    pub first_braked_pace: f32,
}

impl Ramp {
    /// As `plat_Accelerate`.
    fn adjust(&mut self, speeds: Speeds, left: f32) {
        if self.pace == 0.0 {
            self.plan(speeds, left);
        }
        let before_braking = left - self.braking;
        if left < self.braking {
            self.brake(speeds.decel);
        } else if left == self.braking {
            // Exactly on the mark: one more frame at this pace.
        } else if self.pace == self.peak && left - self.pace < self.braking {
            self.split_frame(before_braking, self.peak, speeds.decel);
        } else if self.pace < speeds.top {
            let mean_pace = (self.pace + self.peak) / 2.0;
            self.pace = (self.pace + speeds.accel).min(speeds.top);
            if left - self.pace < self.braking {
                let (before, after) = self.split_frame(before_braking, mean_pace, speeds.decel);
                self.pace = mean_pace * before + self.peak * after;
            }
        }
    }

    /// As `plat_CalcAcceleratedMove`.
    fn plan(&mut self, Speeds { top, accel, decel }: Speeds, left: f32) {
        let distance_to_reach = |pace: f32, rate: f32| pace * (pace / rate + 1.0) / 2.0;
        self.peak = top;
        if left < accel {
            self.pace = left;
            return;
        }
        if left - distance_to_reach(top, accel) - distance_to_reach(top, decel) < 0.0 {
            let softness = (accel + decel) / (accel * decel);
            let root = f64::from(4.0 + 8.0 * softness * left).sqrt();
            self.peak = ((root - 2.0) / f64::from(2.0 * softness)) as f32;
        }
        self.braking = distance_to_reach(self.peak, decel);
    }

    fn brake(&mut self, decel: f32) {
        if self.first_braked_pace != 0.0 {
            self.pace = std::mem::take(&mut self.first_braked_pace);
        } else if self.pace > decel {
            self.pace -= decel;
        }
    }

    /// Braking starts `before` units into this frame. Returns the shares of the frame's distance before and after.
    fn split_frame(&mut self, before: f32, pace_before: f32, decel: f32) -> (f32, f32) {
        let after = (f64::from(self.peak) * (1.0 - f64::from(before / pace_before))) as f32;
        let total = before + after;
        self.first_braked_pace = self.peak - decel * (after / total);
        (before / total, after / total)
    }
}
