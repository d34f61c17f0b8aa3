//! `jumpctl verify`.

mod port;
mod report;
mod service;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use jump_host::Engine;
use jump_runs::replay::Replay;
use jump_runs::{MapName, review};
use jump_verifier::{Settings, Verifier};
use report::Report;

/// How many of a board's fastest runs another is compared with, to find copied inputs.
const COMPARED_RUNS: usize = 100;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true).multiple(true).args(["file", "dir", "service"]))]
pub struct Args {
    /// One replay file; its verdict is only printed
    #[arg(conflicts_with = "service")]
    file: Option<PathBuf>,
    /// A port's folder, such as jump/27910: verify its bests, and store the verdicts
    #[arg(long, value_name = "PORT_DIR", conflicts_with = "service")]
    dir: Option<PathBuf>,
    /// Only the bests of this map
    #[arg(long, requires = "dir", conflicts_with = "file")]
    map: Option<MapName>,
    /// Only the bests that have no verdict yet
    #[arg(long, requires = "dir", conflicts_with = "file")]
    new: bool,
    /// Work on the queue of the global service at this URL
    #[arg(long, value_name = "URL", requires = "jump_dir")]
    service: Option<String>,
    #[command(flatten)]
    queue: service::Args,
    /// The folder with maps/, ent/ and mapsent/ [default: the one above PORT_DIR, else the current one]
    #[arg(long, value_name = "DIR")]
    jump_dir: Option<PathBuf>,
    /// A dedicated server to verify with; give one of each kind [default: the one that scripts/server finds]
    #[arg(long, value_name = "PROGRAM")]
    engine: Vec<PathBuf>,
    /// The game library [default: the one beside jumpctl, else the one in the jump folder]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// A cvar that the recording server had, such as sv_maxvelocity=3000
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_cvar)]
    set: Vec<(String, String)>,
    /// Print a line of JSON for each run
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut report = Report::new(args.json);
    match (&args.file, &args.dir, &args.service) {
        (Some(file), ..) => verify_file(file, &args, &mut report)?,
        (_, Some(dir), _) => port::verify(dir, &args, &mut report)?,
        (.., Some(url)) => service::work(url, &args, &mut report)?,
        (None, None, None) => unreachable!("the arguments require one of them"),
    }
    Ok(report.conclude()?)
}

fn verify_file(file: &Path, args: &Args, report: &mut Report) -> anyhow::Result<()> {
    let bytes = crate::replay::read_file(file).with_context(|| format!("cannot read {}", file.display()))?;
    let replay = Replay::decode(&bytes).with_context(|| file.display().to_string())?;
    let verdict = args.verifier()?.verify(&replay)?;
    let flags: Vec<_> = review::flags(&replay).into_iter().chain(review::flag_of(&verdict)).collect();
    Ok(report.add(&replay.header.run, &verdict, &flags)?)
}

impl Args {
    fn verifier(&self) -> anyhow::Result<Verifier> {
        let above_port = self.dir.as_ref().map(|dir| dir.join(".."));
        let jump_dir = self.jump_dir.clone().or(above_port).unwrap_or_else(|| ".".into());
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
