//! `jumpctl run`, `start`, `stop`, `restart`, `list` and `send`.

mod child;
mod control;
mod first_release;
mod job;
mod mailbox;
mod remember;
mod script;
mod supervisor;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
pub use control::{list, restart, send, start, stop};
pub use first_release::{adopt, draft_adopting};
pub use job::TOKEN_FILE as VERIFIER_TOKEN;
pub use script::run as run_script;

use super::port::configs::Configs;
use super::port::{self, DEFAULT_PORT};
use super::settings::PortSettings;
use super::{Folder, Host, Program, backups, say, user};

/// What to act on.
#[derive(clap::Args, Clone, Default)]
pub struct Targets {
    /// Ports, or the words service, verifier and downloads [default: all]
    #[arg(value_name = "PORT")]
    pub names: Vec<String>,
    #[command(flatten)]
    pub folder: Folder,
}

/// How ports are started. `start` and `restart` write these into q2jump.toml.
#[derive(clap::Args, Clone, Default)]
#[group(skip)]
pub struct Options {
    /// Listen there: 127.0.0.1 unless given, 0.0.0.0 for everyone
    #[arg(long, value_name = "ADDRESS")]
    pub bind: Option<String>,
    /// Start on this map
    #[arg(long, value_name = "NAME")]
    pub map: Option<String>,
    /// The dedicated server, q2ded or q2proded [default: Q2_ENGINE, else q2jump.toml's, else Debian's]
    #[arg(long, value_name = "PROGRAM")]
    pub engine: Option<PathBuf>,
    /// More for the engine, such as +set maxclients 32
    #[arg(last = true, value_name = "ARGUMENT")]
    pub arguments: Vec<String>,
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// A port, or service, verifier or downloads [default: the first port of q2jump.toml, else 27910]
    #[arg(value_name = "PORT")]
    name: Option<String>,
    #[command(flatten)]
    folder: Folder,
    #[command(flatten)]
    options: Options,
    /// The engine for a port that names none.
    #[arg(long, hide = true)]
    found_engine: Option<PathBuf>,
    #[arg(long, hide = true)]
    background: bool,
    /// This process has run before, and is being restarted.
    #[arg(long, hide = true)]
    resumed: bool,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct StartArgs {
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct RestartArgs {
    /// Restart each port only once nobody is on it
    #[arg(long)]
    when_empty: bool,
    #[command(flatten)]
    start: StartArgs,
}

#[derive(clap::Args)]
pub struct SendArgs {
    port: String,
    /// Such as: sv status
    #[arg(required = true, allow_negative_numbers = true)]
    command: Vec<String>,
    #[command(flatten)]
    folder: Folder,
}

impl Targets {
    fn programs(&self) -> anyhow::Result<Vec<Program>> {
        let mut programs = self.names.iter().map(|name| parse(name)).collect::<anyhow::Result<Vec<Program>>>()?;
        programs.sort();
        programs.dedup();
        Ok(programs)
    }
}

impl Options {
    fn to_settings(&self, host: &Host) -> anyhow::Result<PortSettings> {
        let map = self.map.as_ref().map(|map| map.parse().with_context(|| format!("There is no map {map:?}")));
        let engine = port::named_engine(self.engine.as_deref())?;
        Ok(PortSettings {
            bind: self.bind.as_deref().map(parse).transpose()?,
            map: map.transpose()?,
            engine: engine.map(|engine| user::keep_within_reach(host, engine)).transpose()?,
            arguments: self.arguments.clone(),
        })
    }
}

/// `jumpctl run`.
pub fn run(args: RunArgs) -> anyhow::Result<ExitCode> {
    let host = args.folder.open()?;
    let program = args.name.as_deref().map_or_else(|| Ok(default_port(&host)), parse)?;
    let given = args.options.to_settings(&host)?;
    let found_engine = match args.background || args.resumed {
        true if args.found_engine.is_some() => args.found_engine,
        true => engine_if_lacking(&host, &[program], &given)?,
        false => {
            let found = prepare(&host, &[program], &given)?;
            // Nobody may be there to mend it, as when systemd starts the port after a reboot.
            if let Err(error) = backups::take_if_upgrading(&host, &[program]) {
                say(format!("Going on without a backup: {}", error.root_cause()));
            }
            found
        }
    };
    if given.map.is_some() && !args.resumed && !host.post(program).is_running() {
        port::note::leave(&host.post(program), None);
    }
    supervisor::Supervisor { host, program, given, found_engine, is_in_background: args.background }.run()?;
    Ok(ExitCode::SUCCESS)
}

/// `jumpctl global`.
pub fn run_service_command(folder: &Folder, arguments: &[String]) -> anyhow::Result<ExitCode> {
    let host = folder.open()?;
    // The server's user may be unable to read the files that root names. But only the jump folder is handed over.
    if host.service_files().is_some_and(|library| !library.starts_with(&host.jump)) {
        user::step_down(&host)?;
    }
    let status = host.service_command()?.args(arguments).status()?;
    user::hand_over(&host, &[])?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Gets the host ready and becomes its user. Returns an engine, if any of the programs has none named.
fn prepare(host: &Host, programs: &[Program], given: &PortSettings) -> anyhow::Result<Option<PathBuf>> {
    if let Some(stranger) =
        programs.iter().find(|one| !matches!(one, Program::Port(_)) && !host.programs().contains(one))
    {
        bail!("q2jump.toml has no [{stranger}]: \"jumpctl setup\" adds it.");
    }
    let found = engine_if_lacking(host, programs, given)?;
    user::prepare(host, programs)?;
    Ok(found)
}

fn engine_if_lacking(host: &Host, programs: &[Program], given: &PortSettings) -> anyhow::Result<Option<PathBuf>> {
    let lacks_engine = |program: &Program| match program {
        Program::Port(number) => port::Port::new(host, *number, given).settings.engine.is_none(),
        Program::Verifier => host.settings.engine.is_none() && given.engine.is_none(),
        Program::Service | Program::Downloads => false,
    };
    programs.iter().any(lacks_engine).then(|| user::keep_within_reach(host, port::find_engine(host)?)).transpose()
}

pub fn default_port(host: &Host) -> Program {
    let first = host.settings.ports.keys().next().map(|port| port.0);
    Program::Port(first.or_else(|| Configs::read(&host.jump, DEFAULT_PORT, &[]).port()).unwrap_or(DEFAULT_PORT))
}

fn parse<T: std::str::FromStr<Err = String>>(word: &str) -> anyhow::Result<T> {
    word.parse().map_err(anyhow::Error::msg)
}
