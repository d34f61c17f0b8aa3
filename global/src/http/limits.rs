//! Rate limits. Each copy of the service counts for itself.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use jump_runs::PlayerName;

use crate::db::lock;
use crate::error::{Error, Result};

const MINUTE: Duration = Duration::from_secs(60);
/// More counters than this are swept for those that have run out.
const SWEEP_ABOVE: usize = 10_000;

/// Who is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Address(IpAddr),
    Client(i64),
    /// A name on one game server.
    Player(i64, PlayerName),
}

impl Source {
    /// One subscriber holds a whole IPv6 /64.
    pub fn address(address: IpAddr) -> Self {
        Self::Address(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & !u128::from(u64::MAX)).into(),
            address => address,
        })
    }
}

/// For each source and kind of request, the moment at which its allowance is whole again.
#[derive(Default)]
pub struct Limits(Mutex<Counters>);

#[derive(Default)]
struct Counters {
    whole_at: HashMap<(&'static str, Source), Instant>,
    after_last_sweep: usize,
}

impl Limits {
    /// Counts one of `what`, of which a source may have a minute's worth at once. A rate of 0 has no limit.
    pub fn count(&self, what: &'static str, source: Source, per_minute: u32) -> Result<()> {
        self.count_at(Instant::now(), what, source, per_minute)
    }

    fn count_at(&self, now: Instant, what: &'static str, source: Source, per_minute: u32) -> Result<()> {
        let Some(cost) = MINUTE.checked_div(per_minute) else { return Ok(()) };
        let mut counters = lock(&self.0);
        if counters.whole_at.len() > SWEEP_ABOVE.max(2 * counters.after_last_sweep) {
            counters.whole_at.retain(|_, whole_at| *whole_at > now);
            counters.after_last_sweep = counters.whole_at.len();
        }
        let whole_at = counters.whole_at.entry((what, source)).or_insert(now);
        let next = now.max(*whole_at) + cost;
        if next > now + MINUTE {
            return Err(Error::RateLimited { what, wait: next - (now + MINUTE) });
        }
        *whole_at = next;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_runs_out_and_comes_back_after_the_stated_wait() {
        let (limits, now) = (Limits::default(), Instant::now());
        let count = |at, client| limits.count_at(at, "requests", Source::Client(client), 3);
        assert!((0..3).all(|_| count(now, 1).is_ok()));
        let Err(Error::RateLimited { wait, .. }) = count(now, 1) else { panic!("a fourth was let through") };
        assert_eq!(wait, Duration::from_secs(20));
        assert!(count(now, 2).is_ok());
        assert!(count(now + wait, 1).is_ok());
        assert!(count(now + wait, 1).is_err());
    }

    #[test]
    fn an_ipv6_network_counts_as_one_address() {
        let source = |text: &str| Source::address(text.parse().unwrap());
        assert_eq!(source("2001:db8::1"), source("2001:db8::2:7"));
        assert_ne!(source("2001:db8::1"), source("2001:db8:0:1::1"));
        assert_eq!(source("::ffff:192.0.2.1"), source("192.0.2.1"));
    }
}
