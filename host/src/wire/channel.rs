use std::collections::VecDeque;

use super::Writer;
use super::reader::Reader;

const FLAG: u32 = 1 << 31;

/// The client's end of a connection: sequence numbers, and one reliable block in flight at a time.
#[derive(Debug)]
pub struct Channel {
    qport: Option<u16>,
    next_sequence: u32,
    last_received: u32,
    last_acknowledged: u32,
    in_bit: bool,
    out_bit: bool,
    waiting: VecDeque<Vec<u8>>,
    in_flight: Option<Vec<u8>>,
    /// An acknowledgement beyond this sequence that leaves the block in flight means that it was lost.
    resend_mark: u32,
}

impl Channel {
    /// A fresh channel for the client that named this `qport` when it connected. Q2PRO's protocol needs none.
    pub fn new(qport: Option<u16>) -> Self {
        Self {
            qport,
            next_sequence: 1,
            last_received: 0,
            last_acknowledged: 0,
            in_bit: false,
            out_bit: false,
            waiting: VecDeque::new(),
            in_flight: None,
            resend_mark: 0,
        }
    }

    /// Queues messages that will travel together, reliably.
    pub fn queue(&mut self, block: Vec<u8>) {
        self.waiting.push_back(block);
    }

    /// Whether the server has acknowledged everything queued.
    pub(crate) fn is_drained(&self) -> bool {
        self.in_flight.is_none() && self.waiting.is_empty()
    }

    /// The sequence number of the next packet, which a move's checksum depends on.
    pub(crate) fn next_sequence(&self) -> u32 {
        self.next_sequence
    }

    /// The next packet: any reliable block that is due, then `unreliable`.
    pub fn packet(&mut self, unreliable: &[u8]) -> Vec<u8> {
        let mut is_due = self.in_flight.is_some() && self.last_acknowledged > self.resend_mark;
        if self.in_flight.is_none() && !self.waiting.is_empty() {
            self.in_flight = self.waiting.pop_front();
            self.out_bit = !self.out_bit;
            is_due = true;
        }
        let flagged = |sequence: u32, flag: bool| (sequence | if flag { FLAG } else { 0 }).cast_signed();
        let mut packet = Writer::default();
        packet.i32(flagged(self.next_sequence, is_due)).i32(flagged(self.last_received, self.in_bit));
        if let Some(qport) = self.qport {
            packet.i16(qport.cast_signed());
        }
        self.next_sequence += 1;
        if let Some(block) = self.in_flight.as_ref().filter(|_| is_due) {
            packet.bytes(block);
            self.resend_mark = self.next_sequence;
        }
        packet.bytes(unreliable);
        packet.0
    }

    /// The messages in a server's packet, unless it is stale or too short.
    pub(crate) fn accept<'a>(&mut self, packet: &'a [u8]) -> Option<&'a [u8]> {
        let mut reader = Reader(packet);
        let sequence = reader.i32().ok()?.cast_unsigned();
        let acknowledged = reader.i32().ok()?.cast_unsigned();
        if sequence & !FLAG <= self.last_received {
            return None;
        }
        self.last_received = sequence & !FLAG;
        self.last_acknowledged = acknowledged & !FLAG;
        self.in_bit ^= sequence & FLAG != 0;
        if (acknowledged & FLAG != 0) == self.out_bit {
            self.in_flight = None;
        }
        Some(reader.0)
    }
}
