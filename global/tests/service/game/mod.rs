//! The game library on a real engine, linked to a real service through a proxy that the tests can break.

mod accounts;
mod commands;
mod community;
mod convergence;
mod decisions;
mod guests;
mod joining;
mod kills;
mod library;
mod map_list;
mod outages;
mod outbox;
mod release;
mod restores;
mod week;

use std::time::{Duration, Instant};

use jump_global::Options;
use jump_global::clients::Role;
use jump_testbed::{Course, Finish, Input, PlayerId, Server, Setup};

use crate::fixture::{World, token};
use crate::mock::Mock;

const PATIENCE: Duration = Duration::from_secs(60);

/// A service on SQLite, and the proxy in front of it.
struct Network {
    world: World,
    proxy: Mock,
    _folder: tempfile::TempDir,
}

impl Network {
    fn start() -> Self {
        Self::with(Options::default())
    }

    fn with(options: Options) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = Options { public_rate: 0, token_rate: 0, ..options };
        let world = World::start(folder.path().join("global.sqlite3").to_str().unwrap(), options);
        let network = Self { world, proxy: Mock::start(), _folder: folder };
        network.mend();
        network
    }

    fn mend(&self) {
        self.proxy.pass_to(self.world.service.address());
    }

    fn setup(&self, name: &str) -> Setup {
        linked(&self.proxy.url, &token(&self.world.service, name, Role::Server).0)
    }

    /// A game server on `lane` that has heard from the service.
    fn server(&self, name: &str) -> Server {
        let mut server = self.setup(name).start();
        await_status(&mut server, "connected as");
        server
    }
}

fn linked(url: &str, token: &str) -> Setup {
    Setup::new(Course::lane()).cvar("jump_global_url", url).port_file("global_token", format!("{token}\r\n"))
}

/// Runs the course with a pause in it.
fn dawdle(server: &mut Server, player: PlayerId, pause_ms: u32) -> Finish {
    server.hold(player, Input::FORWARD, 100);
    server.wait(pause_ms);
    server.run_to_finish(player)
}

/// Runs frames until something that depends on the network has happened.
fn eventually(server: &mut Server, awaited: &str, mut check: impl FnMut(&mut Server) -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !check(server) {
        let inboxes: Vec<_> = server.players().into_iter().map(|player| server.inbox(player).lines()).collect();
        assert!(Instant::now() < deadline, "no {awaited}:\n{:#?}\n{inboxes:#?}", server.status());
        server.frame();
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn await_status(server: &mut Server, part: &str) {
    eventually(server, part, |server| server.status().iter().any(|line| line.contains(part)));
}

fn await_line(server: &mut Server, player: PlayerId, part: &str) -> String {
    eventually(server, part, |server| server.inbox(player).line_with(part).is_some());
    server.inbox(player).line_with(part).unwrap()
}

fn count_lines(server: &Server, player: PlayerId, part: &str) -> usize {
    server.inbox(player).lines().iter().filter(|line| line.contains(part)).count()
}

/// What a command prints, with each run of spaces as one.
fn ask(server: &mut Server, player: PlayerId, command: &str) -> String {
    let squeezed = |line: &String| line.split_whitespace().collect::<Vec<_>>().join(" ");
    server.command(player, command).iter().map(squeezed).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{part:?} is not in:\n{}", text.as_ref());
}
