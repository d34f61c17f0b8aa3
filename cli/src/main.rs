//! Runs q2jump servers, and looks after their data.

mod export;
mod hosting;
mod import;
mod maintenance;
mod maps;
mod merge;
mod outbox;
mod progress;
mod readings;
mod replay;
mod table;
mod times;
mod tools;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use hosting::{Folder, launch};

/// Runs q2jump servers, and looks after their data.
#[derive(Parser)]
#[command(name = "jumpctl", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Set this host up, or change it: ports, the service, tokens, systemd units and a proxy
    Setup(Box<hosting::setup::Args>),
    /// Run servers in the background; without a port, all that q2jump.toml describes
    Start(launch::StartArgs),
    /// Let servers save and quit
    Stop(launch::Targets),
    /// Restart servers on their present maps, with the version and the settings that are now installed
    Restart(launch::RestartArgs),
    /// Show what runs
    List(Folder),
    /// Type at a server's console, and print its answer
    Send(launch::SendArgs),
    /// Run one server in this terminal, or under systemd
    Run(launch::RunArgs),
    /// Say what is wrong with this host, and how to mend it; exits with 1 for a warning and 2 for an error
    Doctor(hosting::doctor::Args),
    /// Put the game where an engine that you start yourself finds it; another mod's library is kept
    Install(Folder),
    /// Run jump-global on this host's service, as in: global moderate promote Ann
    Global {
        #[command(flatten)]
        folder: Folder,
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Print a map's board
    Times(times::Args),
    /// Take over a classic or a Refresh server's players, times, replays and settings
    Import(import::Args),
    /// Add the runs of another q2jump port's folder to this one's
    Merge(merge::Args),
    /// Write the boards as CSV, JSON or the classic mod's files
    Export(export::Args),
    /// Back up the whole host, or one port's database; the servers can keep running
    Backup(maintenance::BackupArgs),
    /// Restore a stopped host, or one port's database; what is replaced is kept
    Restore(maintenance::RestoreArgs),
    /// Check a port's database, boards and replays; its server can keep running
    Check(maintenance::CheckArgs),
    /// List and retry what the global service has yet to acknowledge
    #[command(subcommand)]
    Outbox(outbox::Command),
    /// Check maps without a server
    #[command(subcommand)]
    Maps(maps::Command),
    /// Inspect and export replays
    #[command(subcommand)]
    Replay(replay::Command),
    /// Play runs again from their inputs on a real engine, and judge them
    Verify(verify::Args),
}

fn main() -> ExitCode {
    // The scripts have a command line of their own.
    let mut words = std::env::args_os().skip(1);
    let outcome = match words.next() {
        Some(first) if first == "server" => launch::run_script(words.collect()),
        _ => run(Cli::parse().command),
    };
    outcome.unwrap_or_else(report)
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Setup(args) => hosting::setup::run(&args),
        Command::Start(args) => launch::start(args),
        Command::Stop(targets) => launch::stop(&targets),
        Command::Restart(args) => launch::restart(args),
        Command::List(folder) => launch::list(&folder),
        Command::Send(args) => launch::send(&args),
        Command::Run(args) => launch::run(args),
        Command::Doctor(args) => hosting::doctor::run(&args),
        Command::Install(folder) => hosting::install::run(&folder),
        Command::Global { folder, arguments } => launch::run_service_command(&folder, &arguments),
        Command::Times(args) => times::run(args),
        Command::Import(args) => import::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Export(args) => export::run(args),
        Command::Backup(args) => maintenance::backup(args),
        Command::Restore(args) => maintenance::restore(args),
        Command::Check(args) => maintenance::check(args),
        Command::Maps(command) => maps::run(command),
        Command::Outbox(command) => outbox::run(command),
        Command::Verify(args) => verify::run(args),
        Command::Replay(command) => replay::run(command),
    }
}

fn report(error: anyhow::Error) -> ExitCode {
    // As in `jumpctl times ... | head`.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("jumpctl: {error:#}");
    ExitCode::FAILURE
}
