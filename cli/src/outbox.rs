//! `jumpctl outbox`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jump_runs::text;
use jump_sql::outbox::{Item, ListOutbox, Retry, RowId};
use jump_sql::{Database, Page};

use crate::table;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the waiting rows, and those that the service has refused
    List {
        /// The port's folder, such as jump/27910
        #[arg(long, value_name = "PORT_DIR")]
        dir: PathBuf,
        /// How many rows of each kind to show
        #[arg(long, default_value_t = 50)]
        limit: u32,
    },
    /// Send refused rows again; a running server picks them up by itself
    Retry {
        /// The port's folder, such as jump/27910
        #[arg(long, value_name = "PORT_DIR")]
        dir: PathBuf,
        /// One row's number from `outbox list`; all of them if left out
        row: Option<RowId>,
    },
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::List { dir, limit } => {
            let mut db = Database::open(&dir)?;
            for (parked, state) in [(false, "waiting"), (true, "parked")] {
                let list = db.run(ListOutbox { parked, page: Page::first(limit) })?;
                writeln!(io::stdout(), "{} {state}", list.total)?;
                if list.total > 0 {
                    let rows: Vec<_> = list.rows.iter().map(row).collect();
                    table::print([">Row", "Kind", "Map", "Name", ">Time", "Date", "Refused because"], &rows)?;
                }
            }
        }
        Command::Retry { dir, row } => match (Database::open(&dir)?.run(Retry(row))?, row) {
            (0, Some(row)) => anyhow::bail!("row {row} is not parked; `jumpctl outbox list` shows those that are"),
            (count, _) => writeln!(io::stdout(), "{count} back in line")?,
        },
    }
    Ok(ExitCode::SUCCESS)
}

fn row(item: &Item) -> [String; 7] {
    let run = &item.stored.run;
    // The reason is the service's text, which must not reach a terminal as control codes.
    let reason = text::plain(&text::to_bytes_lossy(item.parked.as_deref().unwrap_or_default()));
    let (row, kind) = (item.row.to_string(), item.kind.as_str().to_owned());
    [row, kind, run.map.to_string(), run.player.to_string(), run.time.to_string(), run.date.day(), reason]
}
