use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::wire::Protocol;

/// A player's frame rate, clock and network path to the server.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The length of each command.
    pub msec: u8,
    /// How fast the client's clock runs: at 1.5 it sends half as many commands again as it should.
    pub speed: f64,
    /// Each packet is held back by up to this long. None overtakes another.
    pub jitter: Duration,
    /// The share of packets to the server that are lost during play, from 0 to 1.
    pub loss: f64,
    /// Decides each packet's delay and loss.
    pub seed: u64,
    /// Only a Q2PRO server takes any but the original.
    pub protocol: Protocol,
}

impl Default for Link {
    fn default() -> Self {
        Self { msec: 8, speed: 1.0, jitter: Duration::ZERO, loss: 0.0, seed: 0, protocol: Protocol::Original }
    }
}

impl Link {
    /// The real time between two commands.
    pub fn interval(&self) -> Duration {
        Duration::from_millis(self.msec.max(1).into()).div_f64(self.speed)
    }
}

/// Packets on their way to the server.
#[derive(Debug)]
pub(super) struct Path {
    pub link: Link,
    random: fastrand::Rng,
    packets: VecDeque<(Instant, Vec<u8>)>,
}

impl Path {
    pub fn new(link: Link) -> Self {
        Self { link, random: fastrand::Rng::with_seed(link.seed), packets: VecDeque::new() }
    }

    pub fn push(&mut self, sent: Instant, packet: Vec<u8>, may_be_lost: bool) {
        if !may_be_lost || self.random.f64() >= self.link.loss {
            self.packets.push_back((sent + self.link.jitter.mul_f64(self.random.f64()), packet));
        }
    }

    pub fn next_arrival(&self) -> Option<Instant> {
        self.packets.front().map(|(arrival, _)| *arrival)
    }

    pub fn pop_arrived(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.next_arrival().filter(|arrival| *arrival <= now)?;
        self.packets.pop_front().map(|(_, packet)| packet)
    }
}
