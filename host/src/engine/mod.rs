//! Finding a dedicated server and running it on loopback.

mod port;
mod process;
mod sandbox;

use std::path::{Path, PathBuf};
use std::process::Command;

pub use port::Port;
pub use process::Process;
pub use sandbox::{Sandbox, confined};

use crate::{Error, Result};

/// The launcher's own way of finding a server, so that the two cannot disagree.
const FIND_SCRIPT: &str = include_str!("../../../scripts/engine");

/// A dedicated server program on this machine.
#[derive(Clone, Debug)]
pub struct Engine {
    program: PathBuf,
    kind: EngineKind,
}

/// The engines differ in their command lines and in the file name they load a game from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    Yamagi,
    Q2pro,
}

impl Engine {
    /// The server that `Q2_ENGINE` names, else an installed one, else Debian's, fetched into the user's cache.
    pub fn find() -> Result<Self> {
        match std::env::var_os("Q2_ENGINE").map(PathBuf::from) {
            Some(program) if program.is_file() => Ok(Self::at(program)),
            _ => run_find_script(&[]).map(Self::at),
        }
    }

    /// The folder into which [`Self::find`] fetches.
    pub fn cache() -> Result<PathBuf> {
        run_find_script(&["--cache"])
    }

    /// The server at a known path. It is taken for Q2PRO if its file name says so.
    pub fn at(program: PathBuf) -> Self {
        let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = if name.contains("q2pro") { EngineKind::Q2pro } else { EngineKind::Yamagi };
        Self { program, kind }
    }

    /// Debian's Yamagi, whichever engine is in use.
    pub fn debian() -> Result<Self> {
        run_find_script(&["--debian"]).map(Self::at)
    }

    /// Debian's build of the original game.
    pub fn stock_game() -> Result<PathBuf> {
        Ok(Self::debian()?.program.with_file_name("baseq2/game.so"))
    }

    /// Yamagi's graphical client: the one that `Q2_CLIENT` names, else Debian's.
    pub fn client() -> Result<PathBuf> {
        std::env::var_os("Q2_CLIENT").map_or_else(|| run_find_script(&["--client"]), |program| Ok(program.into()))
    }

    /// Where the server is.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// Which engine it is.
    pub fn kind(&self) -> EngineKind {
        self.kind
    }

    /// The file name under which it looks for a game library.
    pub fn library_name(&self) -> String {
        let cpu = match std::env::consts::ARCH {
            "x86" if cfg!(windows) => "x86",
            "x86" => "i386",
            "aarch64" => "arm64",
            other => other,
        };
        let cpu = if self.kind == EngineKind::Q2pro { cpu } else { "" };
        format!("game{cpu}{}", std::env::consts::DLL_SUFFIX)
    }
}

fn run_find_script(arguments: &[&str]) -> Result<PathBuf> {
    let output = Command::new("sh").args(["-c", FIND_SCRIPT, "engine"]).args(arguments).output().map_err(|error| {
        Error::NoEngine(format!("Cannot look for a Quake 2 server ({error}): set Q2_ENGINE to q2ded or q2proded."))
    })?;
    if !output.status.success() {
        return Err(Error::NoEngine(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().into())
}
