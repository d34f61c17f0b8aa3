//! One virtual client: when it sends what, and what it has been sent.

use std::collections::VecDeque;

use jump_ffi::UserCmd;
use jump_host::{Inbox, Input, Link};
use jump_rig_link::Slot;

/// Yamagi drops a client that has more reliable data than this waiting.
pub(super) const RELIABLE_LIMIT: usize = 1384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Loading,
    Playing,
    Gone,
}

/// What becomes of the commands that a client makes.
#[derive(Debug)]
pub(super) enum Flow {
    Sent,
    Withheld(Vec<UserCmd>),
    NoneMade,
}

#[derive(Debug)]
pub(super) struct Client {
    pub slot: Slot,
    pub userinfo: String,
    pub address: String,
    pub stage: Stage,
    pub refusal: Option<String>,
    pub inbox: Inbox,
    /// Played first, one a command; then `held` applies.
    pub script: VecDeque<Input>,
    pub held: Input,
    pub last_command: UserCmd,
    pub flow: Flow,
    pub ping: u16,
    pub reliable_waiting: usize,
    /// Frames until the block in flight is acknowledged, and the next can leave.
    frames_in_flight: u16,
    link: Link,
    random: fastrand::Rng,
    /// When the next command is made, and when it reaches the server.
    made_at: u64,
    arrives_at: u64,
}

impl Client {
    pub fn new(slot: Slot, userinfo: &str, address: &str) -> Self {
        Self {
            slot,
            userinfo: userinfo.to_owned(),
            address: address.to_owned(),
            stage: Stage::Loading,
            refusal: None,
            inbox: Inbox::default(),
            script: VecDeque::new(),
            held: Input::IDLE,
            last_command: UserCmd::default(),
            flow: Flow::Sent,
            ping: 0,
            reliable_waiting: 0,
            frames_in_flight: 0,
            link: Link::default(),
            random: fastrand::Rng::with_seed(0),
            made_at: 0,
            arrives_at: 0,
        }
    }

    pub fn link(&self) -> Link {
        self.link
    }

    pub fn set_link(&mut self, link: Link, now: u64) {
        assert!(link.loss == 0.0, "the engine's handling of lost packets needs a LiveServer");
        (self.link, self.random) = (link, fastrand::Rng::with_seed(link.seed));
        self.restart_clock(now);
    }

    pub fn restart_clock(&mut self, now: u64) {
        (self.made_at, self.arrives_at) = (now, now);
        self.schedule();
    }

    /// When its next command arrives, if it makes any.
    pub fn next_arrival(&self) -> Option<u64> {
        (self.stage == Stage::Playing && !matches!(self.flow, Flow::NoneMade)).then_some(self.arrives_at)
    }

    pub fn next_input(&mut self) -> Input {
        self.schedule();
        self.script.pop_front().unwrap_or(self.held)
    }

    fn schedule(&mut self) {
        self.made_at += self.link.interval().as_micros() as u64;
        let delay = self.random.u64(..=self.link.jitter.as_micros() as u64);
        self.arrives_at = self.arrives_at.max(self.made_at + delay);
    }

    /// The engine sends what waits, unless the last block is still on its way.
    pub fn end_frame(&mut self) {
        if self.frames_in_flight > 0 {
            self.frames_in_flight -= 1;
        } else if self.reliable_waiting > 0 {
            (self.reliable_waiting, self.frames_in_flight) = (0, self.ping / 100);
        }
    }
}
