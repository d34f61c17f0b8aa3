//! What recent frames cost, for `sv status`.

use std::collections::VecDeque;
use std::time::Duration;

/// A minute.
const FRAMES_KEPT: usize = 600;

/// The time spent in this library for each recent frame, the commands before it and the engine's `Pmove` included.
#[derive(Default)]
pub(crate) struct FrameCost {
    current: Duration,
    recent: VecDeque<Duration>,
}

impl FrameCost {
    pub(crate) fn add(&mut self, cost: Duration) {
        self.current += cost;
    }

    pub(crate) fn end_frame(&mut self) {
        self.recent.truncate(FRAMES_KEPT - 1);
        self.recent.push_front(std::mem::take(&mut self.current));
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
