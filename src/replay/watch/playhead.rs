//! Where in a replay a viewer is, and how fast it plays.

use std::fmt;

/// The speeds that the keys step through, in either direction.
const SPEEDS: [f64; 9] = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 100.0];
pub const MAX_SPEED: f64 = SPEEDS[SPEEDS.len() - 1];
pub const FRAME_MS: f64 = 100.0;

/// Moments are milliseconds on the replay's timer.
#[derive(Clone, Copy, Debug)]
pub struct Playhead {
    first: f64,
    last: f64,
    now: f64,
    speed: f64,
    paused: bool,
    jumped: bool,
}

/// What one frame did to the playhead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// It ran on from this moment.
    Played {
        from: f64,
    },
    /// It started, was moved or looped: nothing lies between the last frame and this one.
    Jumped,
    Ended,
}

impl Playhead {
    pub fn new(first: f64, last: f64) -> Self {
        Self { first, last, now: first, speed: 1.0, paused: false, jumped: true }
    }

    pub fn now(&self) -> f64 {
        self.now
    }

    /// Moves on by one server frame. Without `repeat` it ends after the last moment, and waits at the first.
    pub fn advance(&mut self, repeat: bool) -> Motion {
        if std::mem::take(&mut self.jumped) {
            return Motion::Jumped;
        }
        let (from, speed) = (self.now, self.speed());
        if speed > 0.0 && from >= self.last {
            self.now = if repeat { self.first } else { return Motion::Ended };
            return Motion::Jumped;
        }
        if speed < 0.0 && from <= self.first && repeat {
            self.now = self.last;
            return Motion::Jumped;
        }
        self.now = (from + speed * FRAME_MS).clamp(self.first, self.last);
        Motion::Played { from }
    }

    pub fn seek(&mut self, moment: f64) {
        self.now = moment.clamp(self.first, self.last);
        self.jumped = true;
    }

    /// Zero while paused.
    pub fn speed(&self) -> f64 {
        if self.paused { 0.0 } else { self.speed }
    }

    /// Zero pauses, and keeps the speed to resume at.
    pub fn set_speed(&mut self, speed: f64) {
        self.paused = speed == 0.0;
        if !self.paused {
            self.speed = speed.clamp(-MAX_SPEED, MAX_SPEED);
        }
    }

    pub fn toggle_pause(&mut self) {
        self.paused = !self.paused;
    }

    /// Takes the next speed towards fast forward, or with a `direction` of -1 towards fast rewind.
    pub fn step_speed(&mut self, direction: f64) {
        let ladder = SPEEDS.iter().rev().map(|speed| -speed).chain([0.0]).chain(SPEEDS);
        if let Some(next) = { ladder }.find(|&speed| speed > self.speed() * direction) {
            self.set_speed(next * direction);
        }
    }
}

/// The speed as the HUD shows it.
impl fmt::Display for Playhead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.paused { f.write_str("paused") } else { write!(f, "{}x", self.speed) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_step_through_every_speed_and_stop_at_the_ends() {
        let mut playhead = Playhead::new(0.0, 1000.0);
        let mut step = |direction| {
            playhead.step_speed(direction);
            playhead.to_string()
        };
        assert_eq!([1.0; 6].map(&mut step), ["2x", "5x", "10x", "25x", "100x", "100x"]);
        assert_eq!([-1.0; 11].map(&mut step)[7..], ["0.1x", "paused", "-0.1x", "-0.2x"]);
        assert_eq!([-1.0; 8].map(&mut step)[6..], ["-100x", "-100x"]);
    }

    #[test]
    fn the_last_moment_is_shown_before_the_end_or_the_loop() {
        let mut playhead = Playhead::new(0.0, 150.0);
        let motions = [false; 4].map(|repeat| playhead.advance(repeat));
        assert_eq!(
            motions,
            [Motion::Jumped, Motion::Played { from: 0.0 }, Motion::Played { from: 100.0 }, Motion::Ended]
        );
        assert_eq!((playhead.advance(true), playhead.now()), (Motion::Jumped, 0.0));
    }

    #[test]
    fn rewinding_waits_at_the_first_moment_or_loops() {
        let mut playhead = Playhead::new(0.0, 150.0);
        playhead.advance(false);
        playhead.set_speed(-1.0);
        assert_eq!((playhead.advance(false), playhead.now()), (Motion::Played { from: 0.0 }, 0.0));
        assert_eq!((playhead.advance(true), playhead.now()), (Motion::Jumped, 150.0));
    }
}
