//! The lockstep server: starting and stopping it, its console, and its maps.

mod client;
mod connection;
mod events;
mod observe;
mod players;
mod time;
mod traced;

use std::collections::BTreeMap;

use client::{Client, Stage};
use connection::{Connection, Door};
use jump_course::Course;
use jump_host::{Process, Sandbox, text};
use jump_rig_link::{Call, Cost, Event};
pub(crate) use players::LANDING_MS;
pub use traced::Traced;

use crate::Setup;
use crate::live::reload_command;
use crate::setup::must;

/// Not zero, so that a game which mistakes zero for "never" shows it no more here than on a real machine.
const FIRST_INSTANT: u64 = 1_000_000_000;

/// A real engine that runs only when the test says so.
///
/// Virtual time passes only in calls that say that it does. A frame falls every 100 ms of it, and meanwhile each player
/// sends a command every 8 ms, with no keys held unless told otherwise. Before each frame the game's worker threads get
/// to finish what they are doing, so a scenario takes the same course on every machine.
#[derive(Debug)]
pub struct Server {
    connection: Connection,
    door: Door,
    setup: Setup,
    clients: Vec<Client>,
    /// Calls not sent yet. A public method leaves none.
    batch: Vec<Call>,
    /// Virtual microseconds.
    now: u64,
    next_frame: u64,
    frame_interval: u64,
    awaits_workers: bool,
    map: String,
    configstrings: BTreeMap<u16, String>,
    console: String,
    costs: Vec<Cost>,
    /// What the game has asked the engine to run after this frame.
    engine_commands: String,
}

/// A virtual client. It still names that client's inbox after the client has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayerId(usize);

impl Server {
    /// Starts on a course. For files, cvars, more maps or another game, use [`Setup`].
    pub fn on(course: Course) -> Self {
        Setup::new(course).start()
    }

    pub(crate) fn start(mut setup: Setup) -> Self {
        let door = Door::install(&mut setup);
        let mut server = Self {
            connection: Connection::open(&setup.sandbox, &setup.first_map, &door, FIRST_INSTANT),
            door,
            setup,
            clients: Vec::new(),
            batch: Vec::new(),
            now: FIRST_INSTANT,
            next_frame: FIRST_INSTANT + time::FRAME,
            frame_interval: time::FRAME,
            awaits_workers: true,
            map: String::new(),
            configstrings: BTreeMap::new(),
            console: String::new(),
            costs: Vec::new(),
            engine_commands: String::new(),
        };
        if server.take_answer(server.connection.receive()).unloaded {
            server.fail("the engine could not load the first map");
        }
        server
    }

    /// The folders and the port.
    pub fn sandbox(&self) -> &Sandbox {
        &self.setup.sandbox
    }

    /// The engine's process, with what the engine itself has printed.
    pub fn process(&mut self) -> &mut Process {
        &mut self.connection.process
    }

    /// Runs `sv <line>`, lets a frame pass, settles, and returns what the game printed to the console.
    pub fn sv(&mut self, line: &str) -> Vec<String> {
        let start = self.console.len();
        self.send_sv(line);
        self.frame();
        self.settle();
        text::plain_lines(&self.console[start..])
    }

    /// Runs `sv <line>` and returns what it printed at once. No time passes.
    pub fn send_sv(&mut self, line: &str) -> Vec<String> {
        let start = self.console.len();
        self.call(Call::ServerCommand(text::to_bytes(&format!("sv {line}"))));
        text::plain_lines(&self.console[start..])
    }

    /// Sets a cvar at once, latched or not.
    pub fn set_cvar(&mut self, name: &str, value: impl std::fmt::Display) {
        self.call(Call::SetCvar(text::to_bytes(name), text::to_bytes(&value.to_string())));
    }

    /// Changes the map and keeps the library. The players begin again on it.
    pub fn gamemap(&mut self, map: &str) {
        self.engine_command(&format!("gamemap {map}"));
    }

    /// Changes the map and reloads the library, as `map` does. The players connect again.
    pub fn reload(&mut self, map: &str) {
        self.engine_command(&reload_command(self.sandbox().engine().kind(), map));
    }

    /// Has the engine itself run a console command. It costs up to 100 ms of real time and no virtual time.
    pub fn engine_command(&mut self, line: &str) {
        self.batch.push(Call::RunEngine(text::to_bytes(&format!("{line}\n"))));
        let outcome = self.flush();
        if outcome.unloaded {
            if !line.lines().any(|line| line.starts_with("map ")) {
                self.fail(&format!("the engine unloaded the game on {line:?}"));
            }
            self.connection.shim = self.door.admit(&mut self.connection.process, self.now);
            self.take_answer(self.connection.receive());
        }
        if outcome.unloaded || outcome.map_started {
            for player in self.players() {
                if !outcome.unloaded || self.announce(player).is_ok() {
                    self.begin(player);
                }
            }
        }
    }

    /// `kill -9`. Only the folders and the inboxes can be looked at until [`Self::restart`].
    pub fn kill(&mut self) {
        self.connection.process.kill();
    }

    /// Shuts the server down in good order. Only the folders and the inboxes can be looked at until [`Self::restart`].
    pub fn quit(&mut self) {
        self.batch.push(Call::RunEngine(b"quit\n".to_vec()));
        self.flush();
        let status = must(self.connection.process.wait());
        assert!(status.success(), "quit ended with {status}:\n{}", self.connection.process.last_words());
    }

    /// Starts a new server in the same folder, on the same port and the first map, with no players.
    pub fn restart(&mut self) {
        self.kill();
        self.clients.iter_mut().for_each(|client| client.stage = Stage::Gone);
        self.engine_commands.clear();
        self.connection = Connection::open(&self.setup.sandbox, &self.setup.first_map, &self.door, self.now);
        self.take_answer(self.connection.receive());
    }

    /// `kill -9`, then [`Self::restart`].
    pub fn kill_and_restart(&mut self) {
        self.kill();
        self.restart();
    }

    fn call(&mut self, call: Call) {
        self.batch.push(call);
        self.flush();
    }

    fn flush(&mut self) -> events::Outcome {
        let answer = self.connection.exchange(&self.batch);
        self.batch.clear();
        self.take_answer(answer)
    }

    /// Asks for something that changes nothing.
    fn read(&self, call: Call) -> Event {
        let mut events =
            must(self.connection.exchange(&[call]).map_err(|error| format!("the server is gone: {error}")));
        events.pop().expect("the shim answers a read")
    }

    fn fail(&mut self, reason: &str) -> ! {
        self.connection.process.kill();
        let engine = self.connection.process.last_words();
        let game = self.console_lines();
        let game = game[game.len().saturating_sub(30)..].join("\n");
        panic!("{reason}\n--- the game's console ---\n{game}\n--- the engine's console ---\n{engine}");
    }
}
