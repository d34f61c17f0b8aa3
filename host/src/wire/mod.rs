//! Protocols 34 and 36: the channel, what a client writes, and what a server sends.

mod channel;
mod frame;
mod message;
mod moves;
mod reader;
mod writer;

pub use channel::Channel;
pub use frame::Frame;
pub use message::{Decoder, Message, Sound, TempEntity, svc};
pub(crate) use moves::move_message;
pub use reader::Malformed;
pub use writer::Writer;

/// The protocol that every Quake 2 client speaks.
pub(crate) const PROTOCOL: i32 = 34;
/// Q2PRO's own protocol.
const Q2PRO_PROTOCOL: i32 = 36;
/// Its oldest revision, which differs least from the original.
const Q2PRO_REVISION: i32 = 1015;
/// The largest packet.
pub const MAX_PACKET: usize = 1400;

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

/// The unit vectors that one byte can name.
static DIRECTIONS: std::sync::LazyLock<Vec<glam::Vec3>> = std::sync::LazyLock::new(|| {
    let table = include_str!("vertex-normals.txt").split_whitespace();
    let numbers: Vec<f32> = table.map(|number| number.parse().expect("the table holds numbers")).collect();
    numbers.chunks_exact(3).map(glam::Vec3::from_slice).collect()
});
