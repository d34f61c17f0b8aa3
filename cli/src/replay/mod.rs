//! `jumpctl replay`.

mod export;
mod info;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, bail};
use jump_runs::{
    MapName, RunId, Spelling,
    replay::{MAX_BYTES, Replay},
};
use jump_sql::{
    Database,
    naming::FindSpelledEntry,
    replays::{GetReplayBytes, LoadReplay, Which},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Describe a replay: its run, the software that made it, and what happened in it
    Info(info::Args),
    /// Write a replay as a demo for any Quake 2 client, as JSON or CSV, or as a replay file
    Export(export::Args),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Info(args) => info::run(&args)?,
        Command::Export(args) => export::run(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Names one replay.
#[derive(clap::Args)]
struct Source {
    /// A replay file; or with --dir, a map or a run's id
    #[arg(value_name = "FILE|MAP|RUN_ID")]
    name: PathBuf,
    /// Take the replay from a port's folder, such as jump/27910
    #[arg(long, value_name = "PORT_DIR")]
    dir: Option<PathBuf>,
    /// The place on the map's board [default: 1]
    #[arg(long, requires = "dir", conflicts_with = "player")]
    rank: Option<u32>,
    /// The player whose best it is, spelled as in the game's commands
    #[arg(long, requires = "dir", value_name = "NAME")]
    player: Option<Spelling>,
}

/// A replay and the bytes that it came from.
struct Loaded {
    replay: Replay,
    bytes: Vec<u8>,
}

impl Source {
    fn load(&self) -> anyhow::Result<Loaded> {
        let name = self.name.display();
        let bytes = match &self.dir {
            Some(dir) => self.read_stored(dir)?,
            None => read_file(&self.name).with_context(|| {
                format!("cannot read {name} (for a map's replay, name the port's folder with --dir)")
            })?,
        };
        Ok(Loaded { replay: Replay::decode(&bytes).with_context(|| name.to_string())?, bytes })
    }

    fn read_stored(&self, dir: &Path) -> anyhow::Result<Vec<u8>> {
        let mut database = Database::open(dir)?;
        let name = self.name.to_string_lossy();
        let run = match name.parse::<RunId>() {
            Ok(run) => run,
            Err(_) => {
                let map: MapName = name.parse()?;
                let which = match self.player {
                    Some(spelling) => {
                        let entry = database.run(FindSpelledEntry { map: map.clone(), spelling, or_rank: None })?;
                        Which::Player(entry.map_err(anyhow::Error::msg)?.player)
                    }
                    None => Which::Rank(self.rank.unwrap_or(1)),
                };
                database.run(LoadReplay { map, which })?.0.run
            }
        };
        match database.run(GetReplayBytes(run))? {
            Some(bytes) => Ok(bytes),
            None => bail!("{} has no replay of run {run}: `jumpctl times --json` lists the ids", dir.display()),
        }
    }
}

/// Reads just enough of an oversized file for the decoder to refuse it.
pub fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
