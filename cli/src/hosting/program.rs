//! What runs on a host, and the files by which its supervisor is found.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::str::FromStr;
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};
use jump_mapfile::secrets;
use serde::{Deserialize, Serialize};

use super::settings::PortNumber;
use super::{Host, VERSION};

/// In the order in which they are started. Each has a folder of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Program {
    Service,
    Downloads,
    Verifier,
    Port(u16),
}

impl Program {
    /// For the middle of a sentence.
    pub fn name(self) -> String {
        match self {
            Self::Port(port) => format!("port {port}"),
            Self::Downloads => "the download server".to_owned(),
            other => format!("the {other}"),
        }
    }

    /// For its start.
    pub fn title(self) -> String {
        let name = self.name();
        name[..1].to_uppercase() + &name[1..]
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Service => f.write_str("service"),
            Self::Downloads => f.write_str("downloads"),
            Self::Verifier => f.write_str("verifier"),
            Self::Port(port) => port.fmt(f),
        }
    }
}

impl FromStr for Program {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let named =
            [Self::Service, Self::Downloads, Self::Verifier].into_iter().find(|other| other.to_string() == word);
        named.map_or_else(|| word.parse().map(|PortNumber(port)| Self::Port(port)), Ok)
    }
}

/// What a supervisor says of itself. It stays when the supervisor has ended.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub pid: u32,
    pub version: String,
    /// Differs after a restart, which keeps the process.
    pub launched_ms: i64,
    pub is_ready: bool,
    pub address: Option<SocketAddr>,
    /// As the engine tells it to clients.
    pub engine_version: Option<String>,
    pub has_private_entities: Option<bool>,
    /// What the launcher made of the configs, and how to connect.
    pub greeting: String,
}

/// A program's folder, as the place where its supervisor is found.
#[derive(Clone)]
pub struct Post {
    pub program: Program,
    pub dir: PathBuf,
}

impl Host {
    pub fn post(&self, program: Program) -> Post {
        Post { program, dir: self.dir_of(program) }
    }
}

impl Post {
    /// Held for as long as the supervisor lives, and says `<pid> <address> <version>`. Version 0.1.0 left the last out.
    pub fn lock_file(&self) -> PathBuf {
        self.dir.join("launcher.lock")
    }

    pub fn console_file(&self) -> PathBuf {
        self.dir.join("logs/console.txt")
    }

    /// Holds nothing of value: the engine's view of the jump folder, and messages to the supervisor.
    pub fn work_dir(&self) -> PathBuf {
        self.dir.join("engine")
    }

    /// Marks a program that was already down when the host was stopped, and so stays down when it is started.
    pub fn left_down_file(&self) -> PathBuf {
        self.dir.join("launcher.down")
    }

    /// Marks a program that the settings have held. If they lack it later, it was taken out on purpose.
    pub fn known_file(&self) -> PathBuf {
        self.dir.join("launcher.known")
    }

    pub fn mark_known(&self) {
        _ = File::create_new(self.known_file());
    }

    /// Asks the supervisor to stop, where there are no signals.
    pub fn stop_file(&self) -> PathBuf {
        self.dir.join("stop")
    }

    fn state_file(&self) -> PathBuf {
        self.dir.join("launcher.json")
    }

    pub fn was_used(&self) -> bool {
        self.lock_file().exists()
    }

    pub fn is_running(&self) -> bool {
        match File::open(self.lock_file()) {
            Ok(file) => matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)),
            // The launcher of 0.1.0 for Windows let nobody else open the file.
            Err(error) => cfg!(windows) && error.raw_os_error() == Some(32),
        }
    }

    pub fn lock_words(&self) -> Vec<String> {
        fs::read_to_string(self.lock_file()).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
    }

    /// `None` unless this launcher was the last to run here.
    pub fn state(&self) -> Option<State> {
        serde_json::from_slice(&fs::read(self.state_file()).ok()?).ok().filter(|_| self.lock_words().len() != 2)
    }

    /// A full disk must not keep a server from running, so a failure is not reported.
    pub fn publish(&self, state: &State) {
        if let Ok(mut file) = tempfile::NamedTempFile::new_in(&self.dir)
            && serde_json::to_writer(&mut file, state).is_ok()
        {
            _ = file.persist(self.state_file());
        }
    }

    pub fn create_folders(&self) -> anyhow::Result<()> {
        let create = || {
            // The classic mod's peers go on reading a port's folder over HTTP.
            if !matches!(self.program, Program::Port(_)) {
                secrets::create_private_folder(&self.dir)?;
            }
            secrets::create_private_folder(&self.dir.join("logs"))?;
            secrets::create_private_folder(&self.work_dir())?;
            tempfile::tempfile_in(&self.dir)
        };
        let shown = self.dir.display();
        create().map(drop).with_context(|| format!("Cannot write to {shown}; run this as that folder's owner"))
    }

    /// Takes the post for this process, until the file is dropped.
    pub fn take(&self, address: Option<SocketAddr>) -> anyhow::Result<File> {
        let path = self.lock_file();
        let opened = File::options().write(true).create(true).truncate(false).open(&path);
        let mut file = opened.with_context(|| format!("cannot write {}", path.display()))?;
        // Whoever looks whether it runs holds the lock for a moment.
        for _ in 0..50 {
            if file.try_lock().is_ok() {
                let bind = address.map_or("-".to_owned(), |address| address.ip().to_string());
                let line = format!("{} {bind} {VERSION}\n", std::process::id());
                _ = file.write_all(line.as_bytes()).and_then(|()| file.set_len(line.len() as u64));
                _ = (fs::remove_file(self.left_down_file()), fs::remove_file(self.stop_file()));
                return Ok(file);
            }
            thread::sleep(Duration::from_millis(20));
        }
        bail!(self.in_use())
    }

    pub fn in_use(&self) -> String {
        let jump = self.dir.parent().unwrap_or(&self.dir).display();
        match self.program {
            Program::Port(port) => {
                format!("Port {port} is in use by a server in {jump}: stop it, or choose another port.")
            }
            other => format!("{} is running in {jump} already.", other.title()),
        }
    }
}
