//! The engine's imports, made safe.

mod assets;
mod clearings;
mod collision;
mod console;
mod entities;
mod layers;
mod network;
mod visibility;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

pub use collision::{MoveResult, Touched, Trace};
pub use console::Cvar;
pub use entities::StateMut;
pub use layers::LayerId;
pub use visibility::Viewers;

use crate::constants::{Features, MAX_CLIENTS};
use crate::edicts::Edicts;
use crate::{PlayerState, Slot, abi};

const UNKNOWN_CLIENTS: &str =
    "this engine does not tell how many players fit (the cvar maxclients). Use Yamagi Quake II or Q2PRO";

/// The running server. It cannot leave the game thread.
pub struct Engine {
    import: abi::Import,
    export: *mut abi::Export,
    pub(crate) edicts: Rc<Edicts>,
    features: Features,
    extensions: Extensions,
    loaded_at: Instant,
    builtin_cvars: RefCell<Vec<(&'static str, Option<Cvar>)>>,
    registry: entities::Registry,
    assets: assets::Assets,
    clearings: clearings::Clearings,
    layers: layers::Layers,
    visibility: visibility::Visibility,
    reliable_bytes: Box<[usize]>,
    is_muted: bool,
}

/// What `GetGameAPIEx` brought.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extensions {
    /// The engine asks which client sees which entity, and in what state.
    pub(crate) filters_entities: bool,
    /// Microseconds kept by a host that runs the game in lockstep.
    pub(crate) clock: Option<*const u64>,
}

impl Engine {
    /// Allocates the entities and publishes them in the export table. The error says why no game may run on it: the
    /// engine still needs the entities then.
    ///
    /// # Safety
    /// The tables are a live engine's, and stay valid for as long as the `Engine`.
    pub(crate) unsafe fn new(
        import: abi::Import,
        export: *mut abi::Export,
        extensions: Extensions,
    ) -> (Self, Result<(), String>) {
        // SAFETY: the caller vouches for the table.
        let number = |name: &[u8]| unsafe { import.find_cvar(name) }.map_or(0.0, Cvar::number);
        // Yamagi gives a fraction a slot of its own.
        let known_clients =
            Some(number(b"maxclients").ceil() as usize).filter(|count| (1..=MAX_CLIENTS).contains(count));
        let max_clients = known_clients.unwrap_or(MAX_CLIENTS);
        let wanted = Features::CLIENT_NUM
            | Features::PROPER_IN_USE
            | Features::ALL_DISCONNECTS
            | Features::EXTRA_USERINFO
            | Features::IPV6
            | Features::INDEX_OVERFLOW;
        let features = Features::from_bits_truncate(number(b"sv_features") as i32) & wanted;
        let mut engine = Self {
            import,
            export,
            edicts: Rc::new(Edicts::new(max_clients)),
            features,
            extensions,
            loaded_at: Instant::now(),
            builtin_cvars: RefCell::default(),
            registry: entities::Registry::new(),
            assets: assets::Assets::default(),
            clearings: clearings::Clearings::new(max_clients),
            layers: layers::Layers::new(max_clients),
            visibility: visibility::Visibility::new(),
            reliable_bytes: vec![0; max_clients].into(),
            is_muted: false,
        };
        engine.force_cvar("g_features", features.bits().to_string().as_bytes());
        // SAFETY: the caller vouches for the table.
        unsafe { (*export).edicts = engine.edicts.edict(0) };
        engine.forget_entities();
        engine.slots().for_each(|slot| engine.reset_player(slot));
        (engine, known_clients.map(drop).ok_or_else(|| UNKNOWN_CLIENTS.to_owned()))
    }

    /// The engine has wiped its side of the last map.
    pub(crate) fn begin_map(&mut self) {
        self.layers = layers::Layers::new(self.max_clients());
        self.forget_entities();
        self.forget_assets();
        self.reliable_bytes.fill(0);
    }

    /// Monotonic time since some moment before the first call.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.now_us())
    }

    /// The same in microseconds.
    #[inline]
    pub fn now_us(&self) -> u64 {
        match self.extensions.clock {
            // SAFETY: the host keeps the counter alive while the library is loaded.
            Some(microseconds) => unsafe { microseconds.read_volatile() },
            None => self.loaded_at.elapsed().as_micros() as u64,
        }
    }

    /// The optional behaviour that both sides agreed on; none on Yamagi.
    pub fn features(&self) -> Features {
        self.features
    }

    /// How many players fit.
    pub fn max_clients(&self) -> usize {
        self.edicts.max_clients()
    }

    /// How many of the slots, from the first, anyone may take. Q2PRO and R1Q2 can keep the rest for those who know a
    /// password, and Q2PRO keeps one for its recorder.
    pub fn public_slots(&self) -> usize {
        let reserved = self.extension_cvar("sv_reserved_slots").map_or(0.0, Cvar::number);
        self.max_clients().saturating_sub(reserved as usize)
    }

    /// Every slot, taken or not.
    pub fn slots(&self) -> impl Iterator<Item = Slot> + Clone + use<> {
        (0..self.max_clients()).map(|index| Slot(index as u8))
    }

    /// The slot with this number.
    pub fn slot(&self, index: usize) -> Option<Slot> {
        self.edicts.slot_at(index.checked_add(1)?)
    }

    /// What a client sees.
    pub fn player_state(&self, slot: Slot) -> &PlayerState {
        &self.client(slot).ps
    }

    /// What a client will see in the next frame.
    #[inline]
    pub fn player_state_mut(&mut self, slot: Slot) -> &mut PlayerState {
        &mut self.client_mut(slot).ps
    }

    /// A client's round trip in milliseconds, as the engine measures it.
    pub fn ping(&self, slot: Slot) -> u32 {
        self.client(slot).ping.max(0).unsigned_abs()
    }

    /// Says whose eyes `viewer` looks through. With [`Features::CLIENT_NUM`] that body is hidden from them.
    pub fn set_eyes(&mut self, viewer: Slot, subject: Slot) {
        self.client_mut(viewer).client_num = subject.0.into();
    }

    #[inline]
    fn client(&self, slot: Slot) -> &abi::Client {
        // SAFETY: the engine writes to clients only outside our calls.
        unsafe { &*self.edicts.client(slot) }
    }

    #[inline]
    fn client_mut(&mut self, slot: Slot) -> &mut abi::Client {
        // SAFETY: as in `client`, and `&mut self` rules out another reference.
        unsafe { &mut *self.edicts.client(slot) }
    }
}
