//! Protocol 34: the channel, what a client writes, and what a server sends.

mod channel;
mod frame;
mod message;
mod moves;
mod reader;
mod writer;

pub use channel::Channel;
pub use frame::Frame;
pub use message::{Decoder, Message, Sound, TempEntity, svc};
pub use moves::move_message;
pub use reader::Malformed;
pub use writer::Writer;

/// The protocol that every Quake 2 client speaks.
pub const PROTOCOL: i32 = 34;
/// The largest packet.
pub const MAX_PACKET: usize = 1400;

/// The unit vectors that one byte can name.
static DIRECTIONS: std::sync::LazyLock<Vec<glam::Vec3>> = std::sync::LazyLock::new(|| {
    let table = include_str!("vertex-normals.txt").split_whitespace();
    let numbers: Vec<f32> = table.map(|number| number.parse().expect("the table holds numbers")).collect();
    numbers.chunks_exact(3).map(glam::Vec3::from_slice).collect()
});
