//! `scripts/server`, as it runs from an installed jump folder, or from the archive that `JUMP_TEST_ARCHIVE` names.

use std::fs;
use std::net::UdpSocket;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use jump_testbed::host::{Engine, EngineKind, Player, Port};
use jump_testbed::{Course, Input, built_library};
use tempfile::TempDir;

/// A Quake 2 folder whose servers are stopped when it is dropped.
struct Installation(TempDir);

impl Installation {
    fn new() -> Self {
        let installation = Self(tempfile::Builder::new().prefix("q2jump launcher ").tempdir().unwrap());
        fs::set_permissions(installation.0.path(), fs::Permissions::from_mode(0o755)).unwrap();
        let (jump, scripts) = (installation.jump(), Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts"));
        Course::lane().write_into(&jump).unwrap();
        if let Some(archive) = std::env::var_os("JUMP_TEST_ARCHIVE") {
            assert!(Command::new("tar").arg("-xf").arg(archive).arg("-C").arg(jump).status().unwrap().success());
            return installation;
        }
        for (source, name) in [
            (built_library("q2jump"), "game.so"),
            (scripts.join("server"), "bin/server"),
            (scripts.join("engine"), "bin/engine"),
            (scripts.join("files/server.example.cfg"), "server.example.cfg"),
        ] {
            assert!(Command::new("install").arg("-D").arg(source).arg(jump.join(name)).status().unwrap().success());
        }
        let name = Engine::find().unwrap().library_name();
        if name != "game.so" {
            symlink("game.so", jump.join(name)).unwrap();
        }
        installation
    }

    fn jump(&self) -> PathBuf {
        self.0.path().join("jump")
    }

    /// The launcher's exit status, and all that it printed.
    fn launch(&self, line: &str) -> (Option<i32>, String) {
        let mut command = Command::new(self.jump().join("bin/server"));
        let output = command.args(line.split(' ')).stdin(Stdio::null()).output().unwrap();
        (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }

    fn must_launch(&self, line: &str) -> String {
        let (status, output) = self.launch(line);
        assert_eq!(status, Some(0), "{line}: {output}");
        output
    }

    /// What the engine and the launcher have printed, once that includes `part`.
    fn console_with(&self, port: u16, part: &str) -> String {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let console = fs::read(self.jump().join(format!("{port}/logs/console.txt"))).unwrap();
            let console = String::from_utf8_lossy(&console).into_owned();
            if console.contains(part) {
                return console;
            }
            assert!(Instant::now() < deadline, "{part:?} never came:\n{console}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// One column of a port's row in the list.
    fn listed(&self, port: u16, column: usize) -> String {
        let list = self.must_launch("list");
        let row = list.lines().find(|row| row.starts_with(&port.to_string())).expect("a row for the port");
        row.split_whitespace().nth(column).unwrap().to_owned()
    }
}

impl Drop for Installation {
    fn drop(&mut self) {
        self.launch("stop");
    }
}

#[test]
fn two_ports_run_from_one_folder_and_keep_their_data_private() {
    let ports = [Port::reserve().unwrap(), Port::reserve().unwrap()];
    let [first, second] = [0, 1].map(|index| ports[index].address().port());
    let installation = Installation::new();
    let started = installation.must_launch(&format!("start {first} {second} --map lane"));
    assert!(started.contains(&format!("connect 127.0.0.1:{second}")), "{started}");

    let ann = Player::connect(ports[0].address(), "Ann").unwrap();
    ann.command("team hard").unwrap();
    ann.press(Input::FORWARD);
    // Small, since a full piece of a download would not fit beside what the game sends a player.
    fs::write(installation.jump().join("maps/small.bsp"), "public").unwrap();
    assert_eq!(ann.download("maps/small.bsp").unwrap(), Some(b"public".to_vec()));
    assert!(installation.jump().join(format!("{first}/logs/server.txt")).is_file());
    assert_eq!(ann.download(&format!("{first}/logs/server.txt")).unwrap(), None);
    ann.wait_for_line("Ann finished in").unwrap();

    assert_eq!(installation.must_launch(&format!("stop {first}")), format!("Stopped port {first}.\n"));
    assert_eq!([first, second].map(|port| installation.listed(port, 1)), ["stopped", "running"]);
    let completions = |port| fs::read_to_string(installation.jump().join(format!("{port}/logs/completions.txt")));
    assert!(completions(first).unwrap().contains("Ann"));
    let status = installation.must_launch(&format!("send {second} sv status"));
    assert!(!status.contains("any client can download"), "{status}");
    assert!(!completions(second).unwrap_or_default().contains("Ann"));
}

#[test]
fn a_crashed_server_is_restarted() {
    let reserved = Port::reserve().unwrap();
    let port = reserved.address().port();
    let installation = Installation::new();
    installation.must_launch(&format!("start {port} --map lane"));

    // The engine is the launcher's oldest child.
    let launcher = installation.listed(port, 3);
    let children = fs::read_to_string(format!("/proc/{launcher}/task/{launcher}/children")).unwrap();
    let engine = children.split(' ').next().unwrap();
    assert!(Command::new("sh").args(["-c", "kill -KILL $0", engine]).status().unwrap().success());

    Player::connect(reserved.address(), "Ann").unwrap();
    installation.console_with(port, "ended with status 137; restarting it in 1 s");
}

#[test]
fn a_recycled_server_comes_back_on_the_next_map_and_one_that_quits_does_not() {
    let reserved = Port::reserve().unwrap();
    let port = reserved.address().port();
    let installation = Installation::new();
    Course::room("hall").write_into(&installation.jump()).unwrap();
    installation.must_launch(&format!("start {port} --map lane"));
    let ann = Player::connect(reserved.address(), "Ann").unwrap();

    if Engine::find().unwrap().kind() == EngineKind::Q2pro {
        for (maps_seen, setting, map) in [(2, 2, "hall"), (3, 1, "lane")] {
            installation.must_launch(&format!("send {port} set sv_recycle {setting}"));
            installation.must_launch(&format!("send {port} gamemap {map}"));
            ann.wait_for_map(maps_seen).unwrap();
            assert_eq!(ann.inbox().configstring(jump_ffi::cs::MODELS + 1), format!("maps/{map}.bsp"));
        }
        installation.must_launch(&format!("send {port} recycle"));
        ann.wait_for_map(4).unwrap();
        assert_eq!(installation.console_with(port, "is recycled").matches("is recycled").count(), 3);
        installation.must_launch(&format!("send {port} set sv_recycle 2"));
    } else {
        // Yamagi cannot recycle, so the test leaves the note that the game would.
        jump_skip::skip("q2proded");
        fs::write(installation.jump().join(format!("{port}/engine/note")), "restart hall\n").unwrap();
        installation.must_launch(&format!("send {port} quit"));
        installation.console_with(port, "is recycled");
        let bob = Player::connect(reserved.address(), "Bob").unwrap();
        assert_eq!(bob.inbox().configstring(jump_ffi::cs::MODELS + 1), "maps/hall.bsp");
    }

    installation.must_launch(&format!("send {port} quit"));
    let lock = installation.jump().join(format!("{port}/launcher.lock"));
    assert!(Command::new("flock").args(["-w", "60"]).arg(lock).arg("true").status().unwrap().success());
}

#[test]
fn a_game_that_cannot_tell_its_port_refuses_to_start_and_the_launcher_fails() {
    let reserved = Port::reserve().unwrap();
    let installation = Installation::new();
    // The engines take port 0 for any that is free.
    fs::write(installation.jump().join("server.cfg"), "set port 0\nset net_port 0\n").unwrap();
    let (status, output) = installation.launch(&format!("start {} --map lane", reserved.address().port()));
    assert_eq!(status, Some(1), "{output}");
    assert!(output.contains("q2jump cannot start: this engine does not tell its port"), "{output}");
    assert!(output.contains("did not run the game at its start") && !installation.jump().join("27910").exists());
}

#[test]
fn what_cannot_start_gets_one_sentence_and_status_1() {
    let installation = Installation::new();
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let reserved = Port::reserve().unwrap();
    let (taken, free) = (taken.local_addr().unwrap().port(), reserved.address().port());
    for (line, cause) in [
        (format!("{taken}"), "is in use"),
        (format!("{free} --bind 192.0.2.1"), "is not an address of this machine"),
        (format!("{free} --bind nowhere"), "is not an IP address"),
        (format!("{free} --map nowhere"), "There is no map"),
        ("65536".to_owned(), "is not a port"),
        (format!("send {free} status"), "is not running"),
    ] {
        let (status, output) = installation.launch(&line);
        assert!(status == Some(1) && output.lines().count() == 1 && output.contains(cause), "{line}: {output}");
    }
}
