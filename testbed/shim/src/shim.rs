//! The state between the engine and the game. C's callbacks carry no context, so it belongs to the thread.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString, c_char};
use std::os::unix::net::UnixStream;

use jump_ffi::abi::{Edict, Export, ExportEx, Import};
use jump_ffi::{EntityState, MoveState};
use jump_host::wire::Writer;
use jump_rig_link::{Event, Slot};

use crate::arguments::Arguments;

thread_local! {
    static SHIM: RefCell<Option<Shim>> = const { RefCell::new(None) };
}

pub struct Shim {
    pub engine: Import,
    /// The game's own table; null until it is loaded.
    pub game: *mut Export,
    /// Null unless the game may filter entities.
    pub game_ex: *const ExportEx,
    pub library: Option<libloading::Library>,
    pub test: UnixStream,
    pub events: Vec<Event>,
    /// The engine's shared write buffer.
    pub message: Writer,
    /// The buffers of messages that the test has. An engine allocates nothing for a message, so neither does this.
    spare_buffers: Vec<Vec<u8>>,
    /// The virtual command being run. Without one, the engine's own arguments apply.
    pub arguments: Option<Arguments>,
    pub in_game: BTreeSet<Slot>,
    /// The model, sound and image configstrings that the test has been told of.
    pub assets: BTreeSet<u16>,
    pub last_frame: Vec<EntityState>,
    /// The same for each client, if the game may choose for each. Events are gone by the time that a test asks.
    pub last_frame_for: BTreeMap<Slot, Vec<EntityState>>,
    /// What `Pmove` last returned.
    pub last_move: Option<MoveState>,
    /// The engine runs this many more frames as part of loading the map.
    pub loading_frames: u8,
    pub is_serving: bool,
}

impl Shim {
    pub fn install(engine: Import, test: UnixStream) {
        SHIM.set(Some(Self {
            engine,
            game: std::ptr::null_mut(),
            game_ex: std::ptr::null(),
            library: None,
            test,
            events: Vec::new(),
            message: Writer::default(),
            spare_buffers: Vec::new(),
            arguments: None,
            in_game: BTreeSet::new(),
            assets: BTreeSet::new(),
            last_frame: Vec::new(),
            last_frame_for: BTreeMap::new(),
            last_move: None,
            loading_frames: 0,
            is_serving: false,
        }));
    }

    /// Sends the events so far. With the test gone there is nothing left to do.
    pub fn answer(&mut self) {
        if jump_rig_link::send(&mut self.test, &self.events).is_err() {
            std::process::exit(0);
        }
        for event in self.events.drain(..) {
            if let Event::Sent { bytes, .. } | Event::Broadcast(bytes) | Event::Console(bytes) = event {
                self.spare_buffers.push(bytes);
            }
        }
    }

    /// An empty buffer for an event's bytes.
    pub fn buffer(&mut self) -> Vec<u8> {
        let mut buffer = self.spare_buffers.pop().unwrap_or_default();
        buffer.clear();
        buffer
    }
}

/// Borrows the state. `action` must call neither the game nor the engine, since both call back.
pub fn with<T>(action: impl FnOnce(&mut Shim) -> T) -> T {
    SHIM.with_borrow_mut(|shim| action(shim.as_mut().expect("the game called the engine from another thread")))
}

pub fn engine() -> Import {
    with(|shim| shim.engine)
}

pub fn game() -> Export {
    // SAFETY: the game keeps its table alive while it is loaded.
    with(|shim| unsafe { *shim.game })
}

pub fn report(event: Event) {
    with(|shim| shim.events.push(event));
}

/// Tells the test why a real server would have stopped here, and ends the process.
pub fn fail(reason: String) -> ! {
    report(Event::Fatal(reason));
    with(Shim::answer);
    std::process::exit(1)
}

pub fn edict(number: usize) -> *mut Edict {
    let game = game();
    game.edicts.wrapping_byte_add(number * game.edict_size as usize)
}

pub fn player(slot: Slot) -> *mut Edict {
    edict(usize::from(slot) + 1)
}

pub fn number_of(edict: *mut Edict) -> usize {
    let game = game();
    edict.addr().wrapping_sub(game.edicts.addr()) / game.edict_size as usize
}

/// The bytes of a C string; none for null.
///
/// # Safety
/// `text` is null, or a C string that outlives the result.
pub unsafe fn bytes<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}

/// Text for C, which sees no further than a zero byte.
pub fn c_string(text: &[u8]) -> CString {
    CString::new(text.split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default()
}
