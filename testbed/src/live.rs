use jump_course::Course;
use jump_host::{EngineKind, Link, Player, Process, Sandbox};
use jump_runs::Team;

use crate::Setup;
use crate::setup::must;

/// The game on a real engine in real time, with nothing in between. Players join over UDP.
#[derive(Debug)]
pub struct LiveServer {
    /// The running engine and its console.
    pub process: Process,
    setup: Setup,
}

impl LiveServer {
    /// Starts on a course. For files and cvars, use [`Setup`].
    pub fn on(course: Course) -> Self {
        Setup::new(course).start_live()
    }

    pub(crate) fn start(setup: Setup) -> Self {
        must(setup.sandbox.install_game(&setup.game_library()));
        Self { process: must(setup.sandbox.start(&setup.first_map)), setup }
    }

    /// The folders and the port.
    pub fn sandbox(&self) -> &Sandbox {
        &self.setup.sandbox
    }

    /// Connects a player, who is on no team yet.
    pub fn connect(&self, name: &str) -> Player {
        must(Player::connect(self.sandbox().address(), name))
    }

    /// Connects a player, joins a team, and waits until the player stands at the start.
    pub fn join(&self, name: &str, team: Team) -> Player {
        self.join_with(name, team, Link::default())
    }

    /// The same on a link with jitter, loss, or another frame rate or clock speed.
    pub fn join_with(&self, name: &str, team: Team, link: Link) -> Player {
        let player = must(Player::connect_with(self.sandbox().address(), &Player::userinfo(name), link));
        must(player.command(&format!("team {}", team.as_str())));
        player.hold(jump_host::Input::IDLE, crate::server::LANDING_MS);
        must(player.flush());
        player
    }

    /// Types a command at the console and returns what it printed.
    pub fn console(&mut self, line: &str) -> Vec<String> {
        must(self.process.command(line))
    }

    /// Changes the map and keeps the library. It does not wait: see [`Player::wait_for_map`].
    pub fn gamemap(&mut self, map: &str) {
        must(self.process.send(&format!("gamemap {map}")));
    }

    /// Changes the map and reloads the library. It does not wait: see [`Player::wait_for_map`].
    pub fn reload(&mut self, map: &str) {
        must(self.process.send(&reload_command(self.setup.sandbox.engine().kind(), map)));
    }

    /// `kill -9`, then a new server in the same folder, on the same port and the first map.
    pub fn kill_and_restart(&mut self) {
        self.process.kill();
        self.process = must(self.setup.sandbox.start(&self.setup.first_map));
    }
}

pub(crate) fn reload_command(engine: EngineKind, map: &str) -> String {
    match engine {
        EngineKind::Yamagi => format!("map {map}"),
        EngineKind::Q2pro => format!("map {map} force"),
    }
}
