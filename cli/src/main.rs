//! Data tools for q2jump servers.

mod export;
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

/// Data tools for q2jump servers.
#[derive(Parser)]
#[command(name = "jumpctl", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a map's board
    Times(times::Args),
    /// Take over a classic or a Refresh server's players, times, replays and settings
    Import(import::Args),
    /// Add the runs of another q2jump port's folder to this one's
    Merge(merge::Args),
    /// Write the boards as CSV, JSON or the classic mod's files
    Export(export::Args),
    /// Copy a port's database; its server can keep running
    Backup(maintenance::BackupArgs),
    /// Put a backup in place of a stopped server's database, which is kept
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
    let outcome = match Cli::parse().command {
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
    };
    outcome.unwrap_or_else(|error| {
        // As in `jumpctl times ... | head`.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("jumpctl: {error:#}");
        ExitCode::FAILURE
    })
}
