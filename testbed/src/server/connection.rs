//! The engine's process, and the socket to the shim inside it.

use std::io;
use std::os::unix::net::{UnixListener, UnixStream};
use std::time::{Duration, Instant};

use jump_host::{Process, Sandbox};
use jump_rig_link::{Call, Event, SOCKET_VARIABLE};

use crate::Setup;
use crate::setup::{built_library, must};

/// Generous, since only a failing test waits this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);

/// Where shims connect. It lasts across restarts.
#[derive(Debug)]
pub(super) struct Door {
    listener: UnixListener,
    setup: jump_rig_link::Setup,
}

impl Door {
    pub fn install(setup: &mut Setup) -> Self {
        let library = must(setup.sandbox.install_library(&setup.game_library(), "under-test.so"));
        must(setup.sandbox.install_game(&built_library("jump_rig_shim")));
        let socket = setup.sandbox.root().join("rig.sock");
        let listener = must(UnixListener::bind(&socket));
        must(listener.set_nonblocking(true));
        setup.sandbox.set_env(SOCKET_VARIABLE, socket);
        Self { listener, setup: jump_rig_link::Setup { library, ..setup.shim.clone() } }
    }

    /// Waits for the engine to load the shim, and tells the shim what to load.
    pub fn admit(&self, process: &mut Process, clock: u64) -> UnixStream {
        let deadline = Instant::now() + PATIENCE;
        let mut shim = loop {
            if let Ok((shim, _)) = self.listener.accept() {
                break shim;
            }
            let is_hopeful = process.is_running() && Instant::now() < deadline;
            assert!(is_hopeful, "the engine did not load the game:\n{}", process.last_words());
            std::thread::sleep(Duration::from_millis(2));
        };
        must(shim.set_read_timeout(Some(PATIENCE)));
        must(jump_rig_link::send(&mut shim, &jump_rig_link::Setup { clock, ..self.setup.clone() }));
        shim
    }
}

#[derive(Debug)]
pub(super) struct Connection {
    pub process: Process,
    pub shim: UnixStream,
}

impl Connection {
    pub fn open(sandbox: &Sandbox, map: &str, door: &Door, clock: u64) -> Self {
        let mut process = must(sandbox.spawn(map));
        Self { shim: door.admit(&mut process, clock), process }
    }

    pub fn exchange(&self, calls: &[Call]) -> io::Result<Vec<Event>> {
        jump_rig_link::send(&mut &self.shim, &calls)?;
        self.receive()
    }

    pub fn receive(&self) -> io::Result<Vec<Event>> {
        jump_rig_link::receive(&mut &self.shim)
    }
}
