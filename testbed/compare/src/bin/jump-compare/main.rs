//! Compares q2jump with another game library. `docs/comparing.md` explains the method.

mod show;
mod survey;

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;
use jump_compare::{Case, Scenario, Stage, generate, judge, part_names, play};
use jump_mapfile::Reading;
use jump_testbed::built_library;

/// Plays the same courses and inputs on q2jump and on another game library, and reports the first command that differs.
///
/// Ends with status 1 if a difference has no documented cause.
#[derive(Parser)]
#[command(name = "scripts/compare")]
struct Options {
    /// The other jump mod's game library
    library: PathBuf,
    /// The scenarios to generate: from the first seed up to, and without, the second
    #[arg(long, value_name = "FROM..TO", default_value = "0..200", value_parser = seed_range)]
    seeds: Range<u64>,
    /// Of those, only the courses that have one of these parts
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = parts(), hide_possible_values = true)]
    with: Vec<String>,
    /// Of those, only the courses that have none of these parts
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = parts(), hide_possible_values = true)]
    without: Vec<String>,
    /// Plays one generated scenario, and shows its course and the rows around the difference
    #[arg(long, group = "one", conflicts_with_all = ["seeds", "with", "without"])]
    seed: Option<u64>,
    /// Does the same with the course and the input in a case's folder
    #[arg(long, value_name = "FOLDER", group = "one", conflicts_with_all = ["seeds", "with", "without"])]
    case: Option<PathBuf>,
    /// How many rows to show before the difference
    #[arg(long, value_name = "ROWS", default_value_t = 30, requires = "one")]
    context: usize,
    /// Keeps the one scenario as a case, with the other library's result as the right one
    #[arg(long, value_name = "FOLDER", requires = "one")]
    save: Option<PathBuf>,
    /// Whose reading of keys and files q2jump follows on these maps: classic, 1.35ger, refresh or generous
    #[arg(long, default_value = "classic")]
    reading: Reading,
    /// Gives q2jump's player a world of their own, as on Q2PRO, in place of the shared one
    #[arg(long)]
    own_world: bool,
    /// A build of q2jump to play in place of this checkout's
    #[arg(long, value_name = "LIBRARY")]
    ours: Option<PathBuf>,
}

impl Options {
    /// The scenario, with the file that tells q2jump how to read its map.
    fn marked(&self, mut scenario: Scenario) -> Scenario {
        scenario.files.entry(Reading::file(&scenario.map)).or_insert(self.reading.word().into());
        Scenario { has_own_world: self.own_world, ..scenario }
    }
}

fn main() -> ExitCode {
    match compare(&Options::parse()) {
        Ok(is_explained) => ExitCode::from(u8::from(!is_explained)),
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::from(2)
        }
    }
}

fn compare(options: &Options) -> Result<bool> {
    let ours = options.ours.clone().unwrap_or_else(|| built_library("q2jump"));
    // The rig panics when a server stops, and `unless_stopped` reports that.
    panic::set_hook(Box::new(|_| {}));
    for path in [&ours, &options.library] {
        ensure!(path.is_file(), "{} is not a file: name a game library, such as gamex86_64.so", path.display());
        let setup = Stage::setup(Some(path), &[generate(0)], 0);
        unless_stopped(|| Stage::open(setup)).with_context(|| format!("{} does not run", path.display()))?;
    }
    let libraries = [ours.as_path(), options.library.as_path()];
    let scenario = match (options.seed, &options.case) {
        (Some(seed), _) => generate(seed),
        (_, Some(folder)) => Case::read(folder)?.scenario,
        _ => return survey::run(libraries, options),
    };
    let scenario = options.marked(scenario);
    if let Some(folder) = &options.save {
        let expected = unless_stopped(|| play(Some(&options.library), &scenario))?;
        Case { expected, scenario: scenario.clone() }.write(folder)?;
    }
    let verdict = unless_stopped(|| judge(libraries.map(Some), &scenario))?;
    show::scenario(&scenario, &verdict, options.context);
    Ok(verdict.unexplained.is_none())
}

fn unless_stopped<T>(play: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(play))
        .map_err(|reason| anyhow!("a server stopped: {}", reason.downcast_ref::<String>().map_or("", String::as_str)))
}

fn parts() -> Vec<&'static str> {
    part_names().collect()
}

fn seed_range(text: &str) -> Result<Range<u64>> {
    let bounds = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    bounds.filter(|seeds| !seeds.is_empty()).context("write two whole numbers, the smaller first, such as 0..1000")
}
