//! What it takes to play a replay again: the maps, an engine and the game library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use jump_host::Engine;
use jump_verifier::{Settings, Verifier};

#[derive(clap::Args)]
pub struct Tools {
    /// The folder with maps/, ent/ and mapsent/ [default: the one above PORT_DIR, else the current one]
    #[arg(long, value_name = "DIR")]
    jump_dir: Option<PathBuf>,
    /// A dedicated server to play replays on; give one of each kind [default: the one that scripts/server finds]
    #[arg(long, value_name = "PROGRAM")]
    engine: Vec<PathBuf>,
    /// The game library [default: the one beside jumpctl, else the one in the jump folder]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// A cvar that the recording server had, such as sv_maxvelocity=3000
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_cvar)]
    set: Vec<(String, String)>,
}

impl Tools {
    pub fn jump_dir(&self, port_dir: Option<&Path>) -> PathBuf {
        self.jump_dir.clone().or(port_dir.map(|dir| dir.join(".."))).unwrap_or_else(|| ".".into())
    }

    pub fn verifier(&self, port_dir: Option<&Path>) -> anyhow::Result<Verifier> {
        let jump_dir = self.jump_dir(port_dir);
        ensure!(jump_dir.is_dir(), "{} is not a folder: name the jump folder with --jump-dir", jump_dir.display());
        if let Some(missing) = self.engine.iter().find(|program| !program.is_file()) {
            bail!("there is no engine at {}: name q2ded or q2proded with --engine", missing.display());
        }
        let engines = match self.engine.as_slice() {
            [] => vec![Engine::find()?],
            programs => programs.iter().cloned().map(Engine::at).collect(),
        };
        let library = match &self.library {
            Some(library) if library.is_file() => library.clone(),
            Some(library) => bail!("there is no game library at {}", library.display()),
            None => find_library(&jump_dir, &engines[0])?,
        };
        Ok(Verifier::new(Settings { jump_dir, library, engines, cvars: self.set.clone() }))
    }
}

fn find_library(jump_dir: &Path, engine: &Engine) -> anyhow::Result<PathBuf> {
    let built = format!("{DLL_PREFIX}q2jump{DLL_SUFFIX}");
    let candidates = [std::env::current_exe()?.with_file_name(&built), jump_dir.join(engine.library_name())];
    candidates.into_iter().find(|path| path.is_file()).with_context(|| {
        format!("{built} is not beside jumpctl, nor installed in {}: name it with --library", jump_dir.display())
    })
}

fn parse_cvar(setting: &str) -> Result<(String, String), &'static str> {
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
    let parts = setting.split_once('=').filter(|(name, value)| !name.is_empty() && is_word(name) && is_word(value));
    parts.map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write it as in sv_maxvelocity=3000")
}
