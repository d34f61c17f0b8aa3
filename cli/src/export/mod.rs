//! `jumpctl export`.

mod classic;
mod rows;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use jump_sql::Database;

use self::rows::Table;

#[derive(clap::Args)]
pub struct Args {
    /// The port's folder, such as jump/27910
    #[arg(long, value_name = "PORT_DIR")]
    dir: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Csv)]
    format: Format,
    /// A new file, or for `classic` a jump folder without this port [default: standard output]
    #[arg(long, value_name = "PATH", required_if_eq("format", "classic"))]
    to: Option<PathBuf>,
    /// For `csv` and `json`: every finish, not only the boards' lines
    #[arg(long)]
    all_runs: bool,
    /// For `classic`: the port's number [default: the name of PORT_DIR]
    #[arg(long)]
    port: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Safe to open in a spreadsheet
    Csv,
    Json,
    /// The classic mod's own files, demos included
    Classic,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut db = Database::open(&args.dir)?;
    let snapshot = db.snapshot()?;
    let mut table = match (args.format, &args.to) {
        (Format::Classic, _) if args.all_runs => bail!("the classic mod's files hold only bests; leave out --all-runs"),
        (Format::Classic, Some(jump_dir)) => {
            let named = || args.dir.canonicalize().ok()?.file_name()?.to_str()?.parse().ok();
            classic::export(&snapshot, jump_dir, args.port.or_else(named).unwrap_or(DEFAULT_PORT))?;
            return Ok(ExitCode::SUCCESS);
        }
        (Format::Json, to) => Table::json(output(to.as_deref())?),
        (_, to) => Table::csv(output(to.as_deref())?),
    };
    if args.all_runs { table.write_runs(&snapshot) } else { table.write_boards(&snapshot) }?;
    table.finish()?;
    Ok(ExitCode::SUCCESS)
}

const DEFAULT_PORT: u16 = 27910;

fn output(to: Option<&Path>) -> anyhow::Result<Box<dyn Write>> {
    let Some(path) = to else { return Ok(Box::new(BufWriter::new(io::stdout()))) };
    let file = File::create_new(path).with_context(|| format!("cannot make the new file {}", path.display()))?;
    Ok(Box::new(BufWriter::new(file)))
}
