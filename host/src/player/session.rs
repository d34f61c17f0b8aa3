//! A client's side of the conversation, with no socket and no clock.

use std::collections::VecDeque;

use jump_ffi::UserCmd;

use crate::wire::{self, Channel, Decoder, Frame, Message, Protocol, Writer};
use crate::{Inbox, Input, text};

const CONNECTIONLESS: &[u8] = &[0xff; 4];
const CLC_COMMAND: u8 = 4;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stage {
    Challenging,
    Connecting {
        challenge: String,
    },
    /// The last map's frames may still come.
    Changing,
    Loading,
    Playing,
    Refused(String),
    Ended(String),
}

#[derive(Debug)]
pub(super) struct Session {
    pub stage: Stage,
    pub inbox: Inbox,
    pub frame: Frame,
    pub frames_received: usize,
    pub maps_entered: usize,
    /// Played first, one for each command; then `held` applies.
    pub script: VecDeque<Input>,
    pub held: Input,
    /// The file being fetched, and whether it is complete; no bytes if it was refused.
    pub download: (Option<Vec<u8>>, bool),
    userinfo: String,
    protocol: Protocol,
    qport: u16,
    channel: Channel,
    decoder: Decoder,
    recent: [UserCmd; 3],
}

impl Session {
    pub fn new(userinfo: String, protocol: Protocol, qport: u16) -> Self {
        Self {
            stage: Stage::Challenging,
            inbox: Inbox::default(),
            frame: Frame::default(),
            frames_received: 0,
            maps_entered: 0,
            script: VecDeque::new(),
            held: Input::IDLE,
            download: (None, false),
            userinfo,
            protocol,
            qport,
            channel: Channel::new(None),
            decoder: Decoder::default(),
            recent: [UserCmd::default(); 3],
        }
    }

    pub fn is_shaking_hands(&self) -> bool {
        matches!(self.stage, Stage::Challenging | Stage::Connecting { .. })
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Refused(_) | Stage::Ended(_))
    }

    pub fn is_drained(&self) -> bool {
        self.script.is_empty() && self.channel.is_drained()
    }

    pub fn queue_commands(&mut self, lines: &[&str]) {
        self.channel.queue(lines.iter().flat_map(|line| tagged(CLC_COMMAND, line)).collect());
    }

    pub fn farewell(&mut self) -> Vec<u8> {
        self.channel.packet(&tagged(CLC_COMMAND, "disconnect"))
    }

    pub fn next_packet(&mut self, msec: u8) -> Vec<u8> {
        let connectionless = |line: &str| [CONNECTIONLESS, &text::to_bytes(line)].concat();
        match &self.stage {
            Stage::Challenging => connectionless("getchallenge\n"),
            Stage::Connecting { challenge } => {
                connectionless(&self.protocol.connect_line(self.qport, challenge, &self.userinfo))
            }
            Stage::Playing => {
                let input = self.script.pop_front().unwrap_or(self.held);
                let command = input.command(msec, self.recent[2], self.frame.player.movement.delta_angles);
                self.recent = [self.recent[1], self.recent[2], command];
                let message = wire::move_message(
                    self.protocol,
                    self.channel.next_sequence(),
                    Some(self.frame.number),
                    self.recent,
                );
                self.channel.packet(&message)
            }
            _ => self.channel.packet(&[]),
        }
    }

    pub fn receive(&mut self, packet: &[u8]) {
        if let Some(reply) = packet.strip_prefix(CONNECTIONLESS) {
            return self.shake_hands(&text::from_bytes(reply));
        }
        if self.is_shaking_hands() {
            return;
        }
        let Some(bytes) = self.channel.accept(packet) else { return };
        self.inbox.bytes += packet.len();
        match self.decoder.decode(bytes) {
            Ok(messages) => messages.into_iter().for_each(|message| self.handle(message)),
            Err(error) => self.stage = Stage::Ended(format!("the server sent a bad packet: {error}")),
        }
    }

    fn shake_hands(&mut self, reply: &str) {
        let mut words = reply.split_whitespace();
        match (&self.stage, words.next()) {
            (Stage::Challenging, Some("challenge")) => {
                self.stage = Stage::Connecting { challenge: words.next().unwrap_or_default().to_owned() };
            }
            (Stage::Connecting { .. }, Some("client_connect")) => {
                self.channel = Channel::new((self.protocol == Protocol::Original).then_some(self.qport));
                self.load();
            }
            // Q2PRO keeps one challenge an address, so players who connect at once spoil each other's.
            (Stage::Connecting { .. }, Some("print")) if reply.contains("challenge") => self.stage = Stage::Challenging,
            (Stage::Connecting { .. }, Some("print")) => {
                self.stage = Stage::Refused(words.collect::<Vec<_>>().join(" "))
            }
            _ => {}
        }
    }

    fn load(&mut self) {
        self.stage = Stage::Loading;
        self.queue_commands(&["new"]);
    }

    fn handle(&mut self, message: Message) {
        match message {
            Message::Frame(frame) => {
                self.frame = *frame;
                self.frames_received += 1;
                if self.stage == Stage::Loading {
                    self.stage = Stage::Playing;
                    self.maps_entered += 1;
                }
            }
            Message::Download { percent, bytes } => {
                self.download.1 = percent == 100 || bytes.is_none();
                if let Some(bytes) = bytes {
                    self.download.0.get_or_insert_default().extend(bytes);
                }
                if !self.download.1 {
                    self.queue_commands(&["nextdl"]);
                }
            }
            Message::Disconnect => self.stage = Stage::Ended("the server dropped the player".to_owned()),
            Message::Reconnect => self.stage = Stage::Challenging,
            other => {
                if let Message::Stufftext(text) = &other {
                    text.lines().for_each(|line| self.obey(line));
                }
                self.inbox.receive(other);
            }
        }
    }

    fn obey(&mut self, line: &str) {
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("cmd", rest) => self.queue_commands(&[&rest.replace("$version", "headless")]),
            ("precache", map_id) => self.queue_commands(&[&format!("begin {map_id}")]),
            ("changing", _) => self.stage = Stage::Changing,
            ("reconnect", _) => self.load(),
            ("disconnect", _) => self.stage = Stage::Ended("the server told the player to leave".to_owned()),
            _ => {}
        }
    }
}

fn tagged(tag: u8, text: &str) -> Vec<u8> {
    let mut message = Writer::default();
    message.u8(tag).string(&text::to_bytes(text));
    message.0
}
