use std::ffi::OsString;
use std::fs;
#[cfg(unix)]
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{Engine, EngineKind, Port, Process};
use crate::{Error, Result};

/// The user and group `nobody`. The engines refuse to run as root.
const NOBODY: u32 = 65534;

/// A throwaway Quake 2 folder with its own engine and port. It outlives the servers started in it.
#[derive(Debug)]
pub struct Sandbox {
    folder: TempDir,
    engine: Engine,
    port: Port,
    cvars: Vec<(String, String)>,
    environment: Vec<(OsString, OsString)>,
    wrapper: Vec<OsString>,
}

impl Sandbox {
    /// Makes the folder, with a copy of the engine, since `nobody` may be unable to reach the original.
    pub fn new(engine: &Engine) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("q2jump-").tempdir();
        let folder = folder.map_err(Error::during("create a temporary folder"))?;
        let program = folder.path().join(engine.program.file_name().unwrap_or_default());
        link_or_copy(&engine.program, &program)?;
        // The folder is the engine's home too. Without `.yq2` there, Yamagi 8.70 wants `.local/share` and dies.
        for name in ["baseq2", "jump", ".yq2"] {
            fs::create_dir(folder.path().join(name)).map_err(Error::during(format!("create the folder {name}")))?;
        }
        let engine = Engine { program, kind: engine.kind };
        let mut sandbox = Self {
            folder,
            engine,
            port: Port::reserve()?,
            cvars: Vec::new(),
            environment: Vec::new(),
            wrapper: Vec::new(),
        };
        sandbox.set_cvar("deathmatch", "1");
        sandbox.set_cvar("maxclients", "16");
        Ok(sandbox)
    }

    /// The engine's copy.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The Quake 2 folder.
    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// The mod's folder.
    pub fn jump_dir(&self) -> PathBuf {
        self.root().join("jump")
    }

    /// Where the mod keeps this port's database and logs.
    pub fn port_dir(&self) -> PathBuf {
        self.jump_dir().join(self.address().port().to_string())
    }

    /// Where the server listens.
    pub fn address(&self) -> SocketAddr {
        self.port.address()
    }

    /// Sets a cvar for each later start.
    pub fn set_cvar(&mut self, name: &str, value: &str) {
        self.cvars.retain(|(known, _)| known != name);
        self.cvars.push((name.to_owned(), value.to_owned()));
    }

    /// Sets an environment variable for each later start.
    pub fn set_env(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.environment.push((name.into(), value.into()));
    }

    /// Has each later start run under a tool, such as a tracer, given with its arguments.
    pub fn run_under(&mut self, tool: impl IntoIterator<Item = OsString>) {
        self.wrapper = tool.into_iter().collect();
    }

    /// Writes a file, and the folders above it. A relative path counts from the mod's folder.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.jump_dir().join(path);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, contents));
        written.map_err(Error::during(format!("write {}", path.display())))?;
        self.hand_over()
    }

    /// Puts a game library where the engine loads it from.
    pub fn install_game(&self, library: &Path) -> Result<()> {
        self.install_library(library, &self.engine.library_name()).map(drop)
    }

    /// Puts a library in the mod's folder under a name, and returns its path.
    pub fn install_library(&self, library: &Path, name: &str) -> Result<PathBuf> {
        let path = self.jump_dir().join(name);
        link_or_copy(library, &path)?;
        Ok(path)
    }

    /// Under root, gives the folder's contents to the server's user. Call it after writing there by other means.
    pub fn hand_over(&self) -> Result<()> {
        #[cfg(unix)]
        if is_root() {
            give_to_nobody(self.root()).map_err(Error::during(format!("give {} to nobody", self.root().display())))?;
        }
        Ok(())
    }

    /// Starts a server on a map and waits until it answers on its console.
    pub fn start(&self, map: &str) -> Result<Process> {
        let mut process = self.spawn(map)?;
        if self.engine.kind == EngineKind::Yamagi {
            // What is typed before the map loads is held back until a player joins.
            process.wait_for("server initialization")?;
        }
        process.command("")?;
        Ok(process)
    }

    /// Starts a server on a map without waiting for it.
    pub fn spawn(&self, map: &str) -> Result<Process> {
        // A file, because Yamagi takes no more than 50 arguments.
        let settings: String = self.cvars.iter().map(|(name, value)| format!("set {name} \"{value}\"\n")).collect();
        self.write("sandbox.cfg", crate::text::to_bytes(&settings))?;

        let words: Vec<&Path> = self.wrapper.iter().map(Path::new).chain([self.engine.program()]).collect();
        let mut command = confined(words[0]);
        command.args(&words[1..]);
        command.current_dir(self.root()).env("HOME", self.root()).env_remove("XDG_DATA_HOME");
        command.envs(self.environment.iter().cloned());
        let root = self.root().to_string_lossy();
        let port = self.address().port().to_string();
        let cvars = match self.engine.kind {
            EngineKind::Yamagi => {
                command.args(["-datadir", &root]);
                vec![("ip", "127.0.0.1"), ("port", &port)]
            }
            EngineKind::Q2pro => vec![
                ("basedir", &*root),
                ("homedir", &root),
                ("libdir", &root),
                ("net_ip", "127.0.0.1"),
                ("net_port", &port),
                ("net_enable_ipv6", "0"),
                ("sv_iplimit", "0"),
                ("sys_console", "1"),
            ],
        };
        for (name, value) in cvars.into_iter().chain([("public", "0"), ("game", "jump")]) {
            command.args(["+set", name, value]);
        }
        command.args(["+exec", "sandbox.cfg", "+map", map]);
        Process::spawn(command)
    }
}

/// Runs a program unprivileged and with unbuffered output, and has the kernel end it if its parent dies.
pub fn confined(program: &Path) -> Command {
    if !cfg!(target_os = "linux") {
        return Command::new(program);
    }
    let mut command = Command::new("setpriv");
    if is_root() {
        command.args([format!("--reuid={NOBODY}"), format!("--regid={NOBODY}"), "--clear-groups".to_owned()]);
    }
    command.args(["--pdeathsig", "KILL", "stdbuf", "-oL"]).arg(program);
    command
}

fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}

#[cfg(unix)]
fn give_to_nobody(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, lchown};

    let outcome = fs::symlink_metadata(path).and_then(|metadata| {
        if metadata.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| give_to_nobody(&entry?.path()))?;
        } else if metadata.nlink() > 1 {
            // A hard link shares its owner with the original, which is not ours to give away.
            return Ok(());
        }
        lchown(path, Some(NOBODY), Some(NOBODY))
    });
    match outcome {
        // A running server may remove a file meanwhile.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

/// Makes `to` a file that anyone can run, with the contents of `from`.
fn link_or_copy(from: &Path, to: &Path) -> Result<()> {
    let failed = || Error::during(format!("copy {} to {}", from.display(), to.display()));
    let from = fs::canonicalize(from).map_err(failed())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;

        let runnable = fs::metadata(&from).map_err(failed())?.mode() & 0o005 == 0o005;
        if runnable && fs::hard_link(&from, to).is_ok() {
            return Ok(());
        }
        // Written by another process: a program cannot run while a fork of ours still holds it open for writing.
        let status = Command::new("install").args(["-m", "755"]).args([&from, to]).status().map_err(failed())?;
        if status.success() { Ok(()) } else { Err(failed()(io::Error::other(format!("install ended with {status}")))) }
    }
    #[cfg(not(unix))]
    fs::copy(from, to).map(drop).map_err(failed())
}
