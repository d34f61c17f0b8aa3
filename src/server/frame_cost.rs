//! What recent frames cost, for `sv status`.

use std::collections::VecDeque;
use std::time::Duration;

/// A minute.
const FRAMES_KEPT: usize = 600;
/// Reading the clock around every move would be a good part of its cost.
const FRAMES_PER_TIMING: u32 = 10;

/// The time spent in this library for each recent frame, the commands before it and the engine's `Pmove` included.
#[derive(Default)]
pub(crate) struct FrameCost {
    current: Duration,
    /// The moves of the latest frame in which they were timed.
    moves: Duration,
    frames_since_timing: u32,
    recent: VecDeque<Duration>,
}

impl FrameCost {
    pub(crate) fn add(&mut self, cost: Duration) {
        self.current += cost;
    }

    pub(crate) fn is_timing_moves(&self) -> bool {
        self.frames_since_timing == 0
    }

    pub(crate) fn add_move(&mut self, cost: Duration) {
        self.moves += cost;
    }

    pub(crate) fn end_frame(&mut self) {
        self.recent.truncate(FRAMES_KEPT - 1);
        self.recent.push_front(std::mem::take(&mut self.current) + self.moves);
        self.frames_since_timing = (self.frames_since_timing + 1) % FRAMES_PER_TIMING;
        if self.is_timing_moves() {
            self.moves = Duration::ZERO;
        }
    }
}

impl std::fmt::Display for FrameCost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut costs = Vec::from(self.recent.clone());
        costs.sort_unstable();
        let ms = |cost: Option<&Duration>| cost.map_or(0.0, |cost| cost.as_secs_f64() * 1000.0);
        let (median, worst) = (ms(costs.get(costs.len() / 2)), ms(costs.last()));
        write!(formatter, "{median:.3} ms median, {worst:.3} ms worst of the last {} frames", costs.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_moves_of_one_frame_in_ten_stand_for_the_nine_that_follow() {
        let mut cost = FrameCost::default();
        for frame in 0..21 {
            if cost.is_timing_moves() {
                cost.add_move(Duration::from_millis(frame + 1));
            }
            cost.add(Duration::from_millis(if frame == 13 { 50 } else { 1 }));
            cost.end_frame();
        }
        assert_eq!(cost.to_string(), "12.000 ms median, 61.000 ms worst of the last 21 frames");
    }
}
