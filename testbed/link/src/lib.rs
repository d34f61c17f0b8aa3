//! What a test and the shim inside the engine say to each other.
//!
//! The shim connects each time the engine loads it and reads a [`Setup`]. From then on the test sends a list of
//! [`Call`]s and the shim answers with the [`Event`]s they caused. The first answer comes unasked, once a map runs.
//! This is a crate of its own so that tests never link the shim, whose exports clash with the game's.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use jump_ffi::{EntityState, MoveState, PlayerState, UserCmd};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The environment variable that names the test's Unix socket.
pub const SOCKET_VARIABLE: &str = "JUMP_RIG_SOCKET";

/// A client's number, from 0.
pub type Slot = u8;

/// What the shim must know before the engine's first call.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    pub library: PathBuf,
    /// The virtual clock, in microseconds.
    pub clock: u64,
    /// Whether each call into the game is reported as a [`Cost`].
    pub is_metered: bool,
    /// Whether the game may hide entities from single clients, as on Q2PRO.
    pub filters_entities: bool,
    /// What C's `rand` is seeded with as each map loads.
    pub chance: u32,
}

/// Something for the shim to do.
#[derive(Debug, Serialize, Deserialize)]
pub enum Call {
    /// Sets the virtual clock, in microseconds.
    Clock(u64),
    Connect {
        slot: Slot,
        userinfo: Vec<u8>,
        address: String,
    },
    Begin(Slot),
    Userinfo(Slot, Vec<u8>),
    Disconnect(Slot),
    Command(Slot, Vec<u8>),
    Think(Slot, UserCmd),
    /// Like `Think`, and answered with [`Event::Moved`].
    TracedThink(Slot, UserCmd),
    Ping(Slot, u16),
    /// Waits until every other thread sleeps, so that a reply always makes the same frame.
    AwaitWorkers,
    Frame,
    ServerCommand(Vec<u8>),
    SetCvar(Vec<u8>, Vec<u8>),
    ReadCvar(Vec<u8>),
    ReadPlayer(Slot),
    /// All of them, or those that the game lets this client see.
    ReadEntities(Option<Slot>),
    /// Hands text to the engine's console and lets the engine run. It must come last.
    RunEngine(Vec<u8>),
}

/// Something the game did, or the answer to a call.
#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// Server messages in wire format.
    Sent {
        to: Audience,
        reliable: bool,
        bytes: Vec<u8>,
    },
    /// Only a client that is in the game gets these.
    Broadcast(Vec<u8>),
    Console(Vec<u8>),
    /// The game asked the engine to run this. The test decides when it does.
    EngineCommand(Vec<u8>),
    /// The game turned a client away, with this userinfo left behind.
    Refused(Slot, Vec<u8>),
    MapStarted(Vec<u8>),
    FrameEnded,
    /// A traced command is over. This is what `Pmove` returned, if the game called it.
    Moved(Option<MoveState>),
    Cost(Cost),
    /// The library is gone, and the shim hangs up.
    Unloaded,
    /// The game did something that stops a real server.
    Fatal(String),
    Cvar(Option<Vec<u8>>),
    Player(Box<PlayerState>),
    /// What the last frame would have sent to a client that sees everywhere.
    Entities(Vec<EntityState>),
}

/// What one call into the game took.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cost {
    pub entry: Entry,
    pub wall: Duration,
    /// The thread's processor time, which leaves out whatever else the machine did meanwhile.
    pub processor: Duration,
    /// The part of `wall` spent in the engine's `Pmove`.
    pub pmove: Duration,
    /// Heap allocations on the game's thread. A call that sends something includes the shim's for recording it.
    pub allocations: u32,
}

/// Which of the game's functions was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    Init,
    SpawnEntities,
    /// Connecting, beginning, a new userinfo or leaving.
    Client,
    Command,
    Think,
    Frame,
}

/// Who a message is for.
#[derive(Debug, Serialize, Deserialize)]
pub enum Audience {
    Everyone,
    One(Slot),
    Several(Vec<Slot>),
}

/// Writes one value, behind its length.
pub fn send(stream: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    stream.write_all(&[&body.len().to_le_bytes(), body.as_slice()].concat())
}

/// Reads what [`send`] wrote.
pub fn receive<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    let mut length = [0; size_of::<usize>()];
    stream.read_exact(&mut length)?;
    let mut body = vec![0; usize::from_le_bytes(length)];
    stream.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}
