//! Protocols 34 and 36: the channel, what a client writes, and what a server sends.

mod channel;
mod frame;
mod message;
mod moves;
mod reader;

pub use channel::Channel;
pub use frame::Frame;
use jump_wire::{DIRECTIONS, PROTOCOL};
pub use jump_wire::{MAX_PACKET, Writer, cs, svc};
pub use message::{Decoder, Message, Sound, TempEntity};
pub(crate) use moves::move_message;
pub use reader::Malformed;

/// Q2PRO's own protocol.
const Q2PRO_PROTOCOL: i32 = 36;
/// Its oldest revision, which differs least from the original.
const Q2PRO_REVISION: i32 = 1015;

/// What a client speaks. A Q2PRO server moves players by other rules on its own protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Original,
    Q2pro,
}

impl Protocol {
    /// The line that asks a server for a slot.
    pub(crate) fn connect_line(self, qport: u16, challenge: &str, userinfo: &str) -> String {
        match self {
            Self::Original => format!("connect {PROTOCOL} {qport} {challenge} \"{userinfo}\"\n"),
            // No qport, the original packet size and channel, and no compression.
            Self::Q2pro => format!("connect {Q2PRO_PROTOCOL} 0 {challenge} \"{userinfo}\" 1390 0 0 {Q2PRO_REVISION}\n"),
        }
    }
}
