//! A jump folder away from the checkout, as an archive leaves it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use jump_testbed::host::{Engine, Player, Port};
use jump_testbed::{Course, Input, built_library};
use tempfile::TempDir;

pub const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Its servers are stopped when it is dropped.
pub struct Installation {
    folder: TempDir,
    reserved: [Port; 4],
}

impl Installation {
    /// With the map `lane`, and no backups unasked. `JUMP_TEST_ARCHIVE` names an archive to take the programs from.
    pub fn new() -> Self {
        let installation = Self::empty();
        installation.write("q2jump.toml", "[backups]\nnightly = false\n");
        Course::lane().write_into(&installation.jump()).unwrap();
        match std::env::var_os("JUMP_TEST_ARCHIVE") {
            Some(archive) => installation.unpack(archive.as_ref()),
            None => {
                let scripts = Path::new(CHECKOUT).join("scripts");
                installation.add_program(&built_library("q2jump"), "bin/libq2jump.so");
                installation.add_program(&built("jumpctl"), "bin/jumpctl");
                installation.add_program(&scripts.join("server"), "bin/server");
                fs::copy(scripts.join("files/server.example.cfg"), installation.path("server.example.cfg")).unwrap();
            }
        }
        installation
    }

    pub fn with_service() -> Self {
        let installation = Self::new();
        if !installation.path("bin/jump-global").exists() {
            installation.add_program(&built("jump-global"), "bin/jump-global");
        }
        installation
    }

    pub fn empty() -> Self {
        let folder = tempfile::Builder::new().prefix("q2jump host ").tempdir().unwrap();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir_all(folder.path().join("quake2/jump")).unwrap();
        Self { folder, reserved: std::array::from_fn(|_| Port::reserve().unwrap()) }
    }

    /// Another process writes it, since a program cannot run while a fork of ours holds it open for writing.
    pub fn add_program(&self, source: &Path, name: &str) {
        succeed(Command::new("install").arg("-D").arg(source).arg(self.path(name)));
    }

    pub fn unpack(&self, archive: &Path) {
        succeed(Command::new("tar").arg("-xf").arg(archive).arg("-C").arg(self.jump()));
    }

    /// Holds the Quake 2 folder.
    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn jump(&self) -> PathBuf {
        self.root().join("quake2/jump")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.jump().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    pub fn is_private(&self, name: &str) -> bool {
        self.path(name).metadata().unwrap().permissions().mode() & 0o077 == 0
    }

    /// Free for UDP.
    pub fn ports<const N: usize>(&self) -> [u16; N] {
        std::array::from_fn(|index| self.reserved[index].address().port())
    }

    /// One of the programs in `bin`, with words split at spaces.
    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(self.path("bin").join(program));
        command.args(line.split(' ')).current_dir(self.root()).stdin(Stdio::null());
        command.env("Q2_ENGINE", Engine::find().unwrap().program());
        command
    }

    /// The exit status of `bin/server`, and all that it printed.
    pub fn try_server(&self, line: &str) -> (Option<i32>, String) {
        outcome(&mut self.command("server", line))
    }

    pub fn server(&self, line: &str) -> String {
        succeed(&mut self.command("server", line))
    }

    pub fn try_jumpctl(&self, line: &str) -> (Option<i32>, String) {
        outcome(&mut self.command("jumpctl", line))
    }

    pub fn jumpctl(&self, line: &str) -> String {
        succeed(&mut self.command("jumpctl", line))
    }

    /// What a program and its supervisor have printed, once that includes `part`.
    pub fn console_with(&self, program: impl std::fmt::Display, part: &str) -> String {
        wait_for(part, || self.text(&format!("{program}/logs/console.txt")))
    }

    /// A program's row in the list.
    pub fn listed(&self, program: impl ToString) -> Vec<String> {
        let list = self.server("list");
        let mut rows = list.lines().map(|row| row.split_whitespace().map(str::to_owned).collect::<Vec<_>>());
        rows.find(|row| row[0] == program.to_string()).unwrap_or_else(|| panic!("{list}"))
    }
}

impl Drop for Installation {
    fn drop(&mut self) {
        _ = self.command("jumpctl", "stop").output();
    }
}

/// A program of the workspace.
pub fn built(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_jumpctl")).with_file_name(name);
    assert!(path.is_file(), "{name} is not built: run `cargo build --workspace` first");
    path
}

pub fn outcome(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let (status, output) = outcome(command);
    assert_eq!(status, Some(0), "{command:?}: {output}");
    output
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

/// Returns what `read` gives, once that includes `part`.
#[track_caller]
pub fn wait_for(part: &str, mut read: impl FnMut() -> String) -> String {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        let text = read();
        if text.contains(part) {
            return text;
        }
        assert!(Instant::now() < deadline, "{part:?} never came:\n{text}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn connect(port: u16, name: &str) -> Player {
    Player::connect(([127, 0, 0, 1], port).into(), name).unwrap()
}

/// A player who is on their way down the lane.
pub fn runner(port: u16, name: &str) -> Player {
    let player = connect(port, name);
    player.command("team hard").unwrap();
    player.press(Input::FORWARD);
    player
}

/// Beyond those that [`Port`] hands out, which it holds for TCP, and below the kernel's.
pub fn tcp_port(beside: u16) -> u16 {
    beside - 10_000
}
