//! A limit on how often something may happen, which allows a burst.

use std::time::Duration;

/// So many at once, and then one for each interval that passes.
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimit<const BURST: u32, const INTERVAL_MS: u64> {
    /// When all that has been taken will have grown back.
    full_at: Duration,
}

impl<const BURST: u32, const INTERVAL_MS: u64> RateLimit<BURST, INTERVAL_MS> {
    /// Takes one, if there is one.
    pub fn take(&mut self, now: Duration) -> bool {
        let interval = Duration::from_millis(INTERVAL_MS);
        let full_at = self.full_at.max(now) + interval;
        let is_allowed = full_at <= now + interval * BURST;
        if is_allowed {
            self.full_at = full_at;
        }
        is_allowed
    }
}
