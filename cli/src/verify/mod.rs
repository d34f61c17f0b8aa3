//! `jumpctl verify`.

mod library;
mod outdated;
mod port;
mod report;
mod service;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use jump_runs::replay::Replay;
use jump_runs::{MapName, review};
use jump_verifier::Verifier;
use outdated::{Best, Survey};
use report::Report;

use crate::tools::Tools;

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
    /// Judge nothing, and list the bests that earlier rules may have made faster than is now possible
    #[arg(long, conflicts_with_all = ["file", "new"])]
    outdated: bool,
    /// Work on the queue of the global service at this URL, with the maps of its library, and else those of --jump-dir
    #[arg(long, value_name = "URL")]
    service: Option<String>,
    #[command(flatten)]
    queue: service::Args,
    #[command(flatten)]
    tools: Tools,
    /// Print a line of JSON for each run
    #[arg(long)]
    json: bool,
}

impl Args {
    fn verifier(&self) -> anyhow::Result<Verifier> {
        self.tools.verifier(self.dir.as_deref())
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.outdated {
        return list_outdated(&args).and(Ok(ExitCode::SUCCESS));
    }
    let mut report = Report::new(args.json);
    match (&args.file, &args.dir, &args.service) {
        (Some(file), ..) => verify_file(file, &args, &mut report)?,
        (_, Some(dir), _) => port::verify(dir, &args, &mut report)?,
        (.., Some(url)) => service::work(url, &args, &mut report)?,
        (None, None, None) => unreachable!("the arguments require one of them"),
    }
    Ok(report.conclude()?)
}

fn list_outdated(args: &Args) -> anyhow::Result<()> {
    let mut survey = Survey::new(args)?;
    match (&args.dir, &args.service) {
        (Some(dir), _) => port::survey(dir, args, &mut survey)?,
        (_, Some(url)) => service::survey(url, args, &mut survey)?,
        (None, None) => unreachable!("the arguments require one of them"),
    }
    Ok(survey.conclude()?)
}

fn verify_file(file: &Path, args: &Args, report: &mut Report) -> anyhow::Result<()> {
    let bytes = crate::replay::read_file(file).with_context(|| format!("cannot read {}", file.display()))?;
    let replay = Replay::decode(&bytes).with_context(|| file.display().to_string())?;
    let verdict = args.verifier()?.verify(&replay)?;
    let flags: Vec<_> = review::flags(&replay).into_iter().chain(review::flag_of(&verdict)).collect();
    Ok(report.add(&replay.header.run, &verdict, &flags)?)
}
