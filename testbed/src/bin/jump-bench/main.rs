//! Times game libraries from outside, on the real engine. `docs/benchmarks.md` explains the figures.

mod calls;
mod crowd;
mod feel;
mod frames;
mod history;
mod network;
mod report;
mod verification;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use crowd::Library;
use jump_testbed::built_library;
use jump_testbed::host::Engine;

/// Times q2jump beside Debian's stock game, and beside any other jump mod's library, in one run.
#[derive(Parser)]
#[command(name = "scripts/bench")]
struct Options {
    /// Other jump mods' game libraries
    libraries: Vec<PathBuf>,
    /// Only these parts
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Part>,
    /// How many frames each figure is taken from
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(40..))]
    frames: u32,
    /// A large map to play on as well; by default the largest in JUMP_TEST_MAPS
    #[arg(long, value_name = "FILE.bsp")]
    map: Option<PathBuf>,
    /// How many stored times to compare an empty server with
    #[arg(long, value_delimiter = ',', default_value = "300000", value_name = "TIMES")]
    history: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Sixteen players running and finishing, with each library
    Frames,
    /// From 1 to 64 players
    Players,
    /// A large map, weapons fire, and everyone racing and watching replays
    Loads,
    /// 64 players among 200 movers, with a world each and with one for all
    Worlds,
    /// Map loads, memory, and the longest calls, with a large database
    History,
    /// Bytes sent to each client over UDP
    Network,
    /// How soon a blast reaches a client, and what a real client fails to predict
    Feel,
    /// The game thread's system calls
    Trace,
    /// How much faster than real time runs are verified
    Verification,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let ours = Library::jump_mod("q2jump", built_library("q2jump"));
    let mut libraries = vec![ours.clone(), Library::stock(Engine::stock_game()?)];
    for path in &options.libraries {
        ensure!(path.is_file(), "{} is not a file: name a game library, such as game.so", path.display());
        libraries.push(Library::jump_mod(&path.file_name().unwrap_or_default().to_string_lossy(), path.clone()));
    }
    let map = options.map.clone().or_else(largest_test_map);
    if let Some(map) = &map {
        ensure!(map.is_file(), "{} is not a file: name a map, such as maps/ddrace.bsp", map.display());
    }

    report::machine(&Engine::find()?);
    for part in Part::value_variants().iter().filter(|part| options.only.is_empty() || options.only.contains(part)) {
        match part {
            Part::Frames => frames::compare(&libraries, options.frames),
            Part::Players => frames::scale(&ours, options.frames),
            Part::Loads => frames::loads(&ours, map.as_deref(), options.frames),
            Part::Worlds => frames::worlds(&ours, options.frames),
            Part::History => history::compare(&options.history)?,
            Part::Network => network::compare(&libraries)?,
            Part::Feel => feel::compare(&libraries)?,
            Part::Verification => verification::measure()?,
            Part::Trace => frames::trace(&ours, options.frames),
        }
    }
    Ok(())
}

fn largest_test_map() -> Option<PathBuf> {
    let files = std::fs::read_dir(std::env::var_os("JUMP_TEST_MAPS")?).ok()?.flatten().map(|entry| entry.path());
    let maps = files.filter(|path| path.extension().is_some_and(|extension| extension == "bsp"));
    maps.max_by_key(|path| path.metadata().map_or(0, |metadata| metadata.len()))
}
