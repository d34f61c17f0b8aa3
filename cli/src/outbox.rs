//! `jumpctl outbox`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jump_runs::text;
use jump_sql::outbox::{Item, ListOutbox, Retry, RowId};
use jump_sql::sync::deeds::{Errand, ListErrands};
use jump_sql::{Database, Page};

use crate::table;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the waiting rows, those that the service has refused, and admins' open requests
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
                    table::print([">Row", "Map", "Name", ">Time", "Date", "Refused because"], &rows)?;
                }
            }
            let errands = db.run(ListErrands(Page::first(limit)))?.rows;
            let open: Vec<_> = errands.iter().filter(|errand| errand.progress.is_open()).map(request).collect();
            if !open.is_empty() {
                table::print(["Date", "By", "Request"], &open)?;
            }
        }
        Command::Retry { dir, row } => match (Database::open(&dir)?.run(Retry(row))?, row) {
            (0, Some(row)) => anyhow::bail!("row {row} is not parked; `jumpctl outbox list` shows those that are"),
            (count, _) => writeln!(io::stdout(), "{count} back in line")?,
        },
    }
    Ok(ExitCode::SUCCESS)
}

fn row(item: &Item) -> [String; 6] {
    let run = &item.stored.run;
    // The reason is the service's text, which must not reach a terminal as control codes.
    let reason = text::plain(&text::to_bytes_lossy(item.parked.as_deref().unwrap_or_default()));
    [item.row.to_string(), run.map.to_string(), run.player.to_string(), run.time.to_string(), run.date.day(), reason]
}

fn request(errand: &Errand) -> [String; 3] {
    [errand.first.date.day(), errand.first.by.clone(), errand.to_string()]
        .map(|cell| text::plain(&text::to_bytes_lossy(&cell)))
}
