//! One virtual client: when it sends what, and what it has been sent.

use std::collections::VecDeque;

use jump_ffi::UserCmd;
use jump_host::{Inbox, Input, Link};
use jump_rig_link::Slot;

use crate::profile::Sender;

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
    pub sender: Sender,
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
            sender: Sender::new(Link::default().into()),
        }
    }

    /// When its next command arrives, if it makes any.
    pub fn next_arrival(&self) -> Option<u64> {
        self.sender.next_arrival().filter(|_| self.stage == Stage::Playing && !matches!(self.flow, Flow::NoneMade))
    }

    pub fn next_input(&mut self) -> Input {
        self.script.pop_front().unwrap_or(self.held)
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
