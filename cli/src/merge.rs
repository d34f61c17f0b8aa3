//! `jumpctl merge`.

use std::fs;
use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use jump_sql::merge::{MARK, Merged};
use jump_sql::{Database, FILE_NAME, FolderLock, OpenError};

#[derive(clap::Args)]
pub struct Args {
    /// The port's folder to take from, such as baseq2/27910; its database is not changed
    source: PathBuf,
    /// The port's folder to add to, such as jump/27910
    #[arg(long, value_name = "PORT_DIR")]
    into: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(args.source.join(FILE_NAME).is_file(), OpenError::Missing(args.source));
    let (source, into) = (args.source.canonicalize()?, path::absolute(&args.into)?);
    ensure!(into.canonicalize().ok().as_ref() != Some(&source), "{} is the source itself", into.display());
    let _locks = [FolderLock::acquire(&source)?, FolderLock::acquire(&into)?];
    let Merged { added, removed, here_already } = Database::create(&into)?
        .merge(&source)
        .with_context(|| format!("nothing was merged from {}", source.display()))?;

    writeln!(io::stdout(), "Runs added to {}: {added}. There already: {here_already}.", into.display())?;
    if removed > 0 {
        writeln!(
            io::stdout(),
            "Of these, removed or from an earlier board: {removed}. \"sv listremoved\" shows them."
        )?;
    }
    let mark = source.join(MARK);
    fs::write(&mark, format!("jumpctl merge has added this folder's runs to {}\n", into.display()))
        .with_context(|| format!("the runs are merged, but {} cannot be written", mark.display()))?;
    Ok(ExitCode::SUCCESS)
}
