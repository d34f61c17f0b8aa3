//! What the engine asks of a game.

use std::fmt;

use crate::{Engine, Slot, UserCmd};

/// A game library. Text arrives as bytes, which need not be UTF-8.
pub trait Game: Sized + 'static {
    /// The library was loaded. It may have been loaded before in this process, with its statics still set.
    /// An error is printed, and the server quits.
    fn init(engine: Engine) -> Result<Self, String>;

    /// The library is about to be unloaded: every thread must have ended on return.
    fn shutdown(self);

    /// The engine that `init` was given.
    fn engine(&mut self) -> &mut Engine;

    /// A map was loaded. All entities and asset indices of the last one are gone.
    fn spawn_entities(&mut self, map: &[u8], entities: &[u8]);

    /// A client asks for `slot`; an error is the reason that it is shown. The slot's last owner may not have been
    /// seen to leave.
    fn client_connect(&mut self, slot: Slot, userinfo: &[u8]) -> Result<(), String>;

    /// A client has loaded the map. Yamagi repeats this whenever the client does.
    fn client_begin(&mut self, slot: Slot);

    /// A client sent its settings.
    fn client_userinfo_changed(&mut self, slot: Slot, userinfo: &[u8]);

    /// A client left.
    fn client_disconnect(&mut self, slot: Slot);

    /// A client typed a command, perhaps before `client_begin`. See [`Engine::arguments`].
    fn client_command(&mut self, slot: Slot);

    /// A client sent input.
    fn client_think(&mut self, slot: Slot, command: UserCmd);

    /// A tenth of a second has passed.
    fn run_frame(&mut self);

    /// The console or rcon typed `sv ...`.
    fn server_command(&mut self);

    /// `call` panicked, and the panic was logged. Give up whatever it may have left half done.
    fn recover(&mut self, call: Call);
}

/// One call from the engine, as a panic's log line names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Init,
    Shutdown,
    SpawnEntities,
    SaveOrLoadGame,
    ClientConnect(Slot),
    ClientBegin(Slot),
    ClientUserinfoChanged(Slot),
    ClientDisconnect(Slot),
    ClientCommand(Slot),
    ClientThink(Slot),
    RunFrame,
    ServerCommand,
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
