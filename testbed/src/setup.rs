use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use jump_course::Course;
use jump_host::{Engine, Sandbox};
pub use jump_skip::test_data;

use crate::{LiveServer, Server};

/// A server's folder before the server starts: its maps, files, cvars and game library.
#[derive(Debug)]
pub struct Setup {
    pub(crate) sandbox: Sandbox,
    pub(crate) first_map: String,
    pub(crate) shim: jump_rig_link::Setup,
    library: Option<PathBuf>,
    pub(crate) may_overflow: bool,
}

impl Setup {
    /// Starts on a generated course.
    pub fn new(course: Course) -> Self {
        Self::empty(course.name()).course(course)
    }

    /// Starts on a map file.
    pub fn from_bsp(path: &Path) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let bsp = fs::read(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
        Self::empty(&name).file(format!("maps/{name}.bsp"), bsp)
    }

    /// Starts on a map that is yet to be added with [`Self::file`].
    pub fn empty(first_map: &str) -> Self {
        let sandbox = must(Engine::find().and_then(|engine| Sandbox::new(&engine)));
        Self {
            sandbox,
            first_map: first_map.to_owned(),
            shim: jump_rig_link::Setup::default(),
            library: None,
            may_overflow: false,
        }
        // Tests compare all that a player reads, and most are not about hints or medals.
        .cvar("jump_messages", 0)
    }

    /// Adds another map.
    pub fn course(self, course: Course) -> Self {
        self.file(format!("maps/{}.bsp", course.name()), course.to_bsp())
    }

    /// Adds a file under the jump folder, such as `ent/lane.cfg`.
    pub fn file(self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        must(self.sandbox.write(path, contents));
        self
    }

    /// Adds a file under the port's folder, such as `maplist.ini`.
    pub fn port_file(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.sandbox.port_dir().join(path);
        self.file(path, contents)
    }

    /// Sets a cvar. `maxclients` is 16 unless set.
    pub fn cvar(mut self, name: &str, value: impl Display) -> Self {
        self.sandbox.set_cvar(name, &value.to_string());
        self
    }

    /// Sets an environment variable of the server.
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.sandbox.set_env(name, value);
        self
    }

    /// Runs another game library in place of ours.
    pub fn library(mut self, path: impl Into<PathBuf>) -> Self {
        self.library = Some(path.into());
        self
    }

    /// Runs Debian's build of the original game in place of ours.
    pub fn stock_game(self) -> Self {
        self.library(must(Engine::stock_game()))
    }

    /// In lockstep, lets the game send each client its own entities, as Q2PRO does and Yamagi does not. So each player has a
    /// world of their own.
    pub fn filtering_entities(mut self) -> Self {
        self.shim.filters_entities = true;
        self
    }

    /// In lockstep, measures each call into the game: see [`Server::take_costs`].
    pub fn metered(mut self) -> Self {
        self.shim.is_metered = true;
        self.preloading_shim()
    }

    /// In lockstep, gives a game in C the virtual clock as its `gettimeofday`, and this seed for its `rand`.
    pub fn repeatable(mut self, chance: u32) -> Self {
        self.shim.chance = chance;
        self.preloading_shim()
    }

    /// In lockstep, goes on where Yamagi would drop a client for being sent too much, as classic's clients are.
    pub fn allowing_overflow(mut self) -> Self {
        self.may_overflow = true;
        self
    }

    fn preloading_shim(self) -> Self {
        let shim = self.sandbox.jump_dir().join(self.sandbox.engine().library_name());
        self.env("LD_PRELOAD", shim)
    }

    /// Runs the server under a tool, given with its arguments.
    pub fn run_under(&mut self, tool: impl IntoIterator<Item = OsString>) {
        self.sandbox.run_under(tool);
    }

    /// The folders and the port.
    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    /// Starts the server in lockstep, on a virtual clock.
    pub fn start(self) -> Server {
        Server::start(self)
    }

    /// Starts the server in real time, for players on UDP.
    pub fn start_live(self) -> LiveServer {
        LiveServer::start(self)
    }

    pub(crate) fn game_library(&self) -> PathBuf {
        self.library.clone().unwrap_or_else(|| built_library("q2jump"))
    }
}

/// A shared library that Cargo built together with the running program.
pub fn built_library(name: &str) -> PathBuf {
    let file = format!("{DLL_PREFIX}{name}{DLL_SUFFIX}");
    let program = must(std::env::current_exe());
    let candidates = [program.with_file_name("deps").join(&file), program.with_file_name(&file)];
    let found = candidates.into_iter().find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{file} is not beside {}: build its package first", program.display()))
}

/// Like `unwrap`, with the error as people read it.
#[track_caller]
pub(crate) fn must<T>(outcome: Result<T, impl Display>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
