//! Slows down the guessing of passwords.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;

const LONGEST_WAIT: Duration = Duration::from_secs(300);
const FORGOTTEN_AFTER: Duration = Duration::from_secs(3600);
const MOST_ORIGINS: usize = 1024;
/// Hashing is slow on purpose, and it shares a worker with everyone's lists.
const MOST_AT_ONCE: usize = 8;

/// Tries by where they came from, so that reconnecting does not start afresh.
#[derive(Default)]
pub(super) struct Throttle {
    origins: HashMap<Option<IpNet>, Tries>,
    in_progress: usize,
}

#[derive(Default)]
struct Tries {
    failed: u32,
    next_at: Duration,
}

impl Throttle {
    /// Counts a try as failed until [`Self::end`] says otherwise. The error is how long to wait first.
    pub(super) fn begin(&mut self, address: Option<IpAddr>, now: Duration) -> Result<(), Duration> {
        self.origins.retain(|_, tries| now < tries.next_at + FORGOTTEN_AFTER);
        if self.in_progress >= MOST_AT_ONCE {
            return Err(Duration::from_secs(1));
        }
        if self.origins.len() > MOST_ORIGINS {
            let oldest = self.origins.values().map(|tries| tries.next_at).min();
            self.origins.retain(|_, tries| Some(tries.next_at) != oldest);
        }
        let tries = self.origins.entry(origin(address)).or_default();
        if now < tries.next_at {
            return Err(tries.next_at - now);
        }
        tries.next_at = now + Duration::from_secs(2 << tries.failed.min(16)).min(LONGEST_WAIT);
        tries.failed += 1;
        self.in_progress += 1;
        Ok(())
    }

    /// Earlier failures stay counted, or one account could be used to guess at another.
    pub(super) fn end(&mut self, address: Option<IpAddr>, succeeded: bool, now: Duration) {
        self.in_progress -= 1;
        if let Some(tries) = self.origins.get_mut(&origin(address)).filter(|_| succeeded) {
            *tries = Tries { failed: tries.failed.saturating_sub(1), next_at: now };
        }
    }
}

/// One subscriber's addresses: an IPv6 one has a whole /64.
pub(super) fn origin(address: Option<IpAddr>) -> Option<IpNet> {
    address.map(|address| IpNet::new_assert(address, if address.is_ipv4() { 32 } else { 64 }).trunc())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_five_minutes_for_a_whole_network() {
        let (mut throttle, mut now, mut waits) = (Throttle::default(), Duration::ZERO, Vec::new());
        for host in 1..=10 {
            let address = format!("2001:db8::{host}").parse().ok();
            assert_eq!(throttle.begin(address, now), Ok(()));
            throttle.end(address, false, now);
            let wait = throttle.begin(address, now).unwrap_err();
            waits.push(wait.as_secs());
            now += wait;
        }
        assert_eq!(waits, [2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
        assert_eq!(throttle.begin("2001:db8:1::1".parse().ok(), now), Ok(()));
    }
}
