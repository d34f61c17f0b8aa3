//! The command line of `scripts/server`, `bin/server` and `server.ps1`, in which the action may be left out or come late.

use std::process::ExitCode;

use anyhow::{anyhow, bail};
use clap::Parser;

use super::{Options, RestartArgs, RunArgs, SendArgs, StartArgs, Targets};

#[derive(Parser)]
#[command(name = "server", no_binary_name = true, args_override_self = true, allow_negative_numbers = true)]
pub struct Line {
    #[command(flatten)]
    pub targets: Targets,
    #[command(flatten)]
    pub options: Options,
    #[arg(long)]
    when_empty: bool,
}

pub fn run(words: Vec<std::ffi::OsString>) -> anyhow::Result<ExitCode> {
    let Line { mut targets, options, when_empty } = Line::try_parse_from(words).map_err(|error| {
        let text = error.to_string();
        anyhow!("{}: see server --help.", text.lines().next().unwrap_or_default().trim_start_matches("error: "))
    })?;
    let is_action = |word: &String| ["run", "start", "stop", "restart", "list", "send"].contains(&word.as_str());
    let action = targets.names.iter().position(is_action).map(|at| targets.names.remove(at));
    let folder = targets.folder.clone();
    match (action.as_deref().unwrap_or("run"), targets.names.clone().as_slice()) {
        ("start", _) => super::start(StartArgs { targets, options }),
        ("stop", _) => super::stop(&targets),
        ("restart", _) => super::restart(RestartArgs { when_empty, start: StartArgs { targets, options } }),
        ("list", _) => super::list(&folder),
        ("send", [port, words @ ..]) if words.len() + options.arguments.len() > 0 => {
            super::send(&SendArgs { port: port.clone(), command: [words, &options.arguments].concat(), folder })
        }
        ("send", _) => bail!("send needs a port and a command, as in: server send 27910 sv status"),
        (_, [] | [_]) => {
            let name = targets.names.pop();
            super::run(RunArgs { name, folder, options, found_engine: None, background: false, resumed: false })
        }
        (_, names) => {
            targets.programs()?;
            bail!("One terminal runs one server: use \"server start {}\" for several.", names.join(" "))
        }
    }
}
