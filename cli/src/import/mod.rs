//! `jumpctl import`.

mod changes;
mod classic;
mod demos;
mod differences;
mod files;
mod folder;
mod source;
mod undo;

use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use jump_mapfile::secrets;
use jump_sql::import::{ImportedMap, Ledger, Notes, Subject, Tally};
use jump_sql::{Database, FILE_NAME, FolderLock};

use self::files::Files;
use self::source::Source;
use crate::readings::{Origin, Plan};
use crate::{progress, table};

#[derive(clap::Args)]
pub struct Args {
    /// The jump folder of a classic or a Refresh server, or one port's folder in it
    #[arg(required_unless_present = "undo")]
    source: Option<PathBuf>,
    /// The port's folder to fill, such as jump/27910; settings go in the jump folder above it
    #[arg(long, value_name = "PORT_DIR")]
    into: PathBuf,
    /// Which port to take, if the source has several
    #[arg(long)]
    port: Option<String>,
    #[command(flatten)]
    origin: Origin,
    /// Report what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Take back the port's latest import, on the global service too
    #[arg(long, conflicts_with_all = ["source", "port", "from"])]
    undo: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let into = path::absolute(&args.into)?;
    let Some(source) = &args.source else { return undo::run(&into, args.dry_run) };
    let source = Source::find(source, args.port.as_deref())?;
    if source.refresh.is_some() && folder::same_path(source.port.path(), &into) {
        bail!("{} is the source itself; just start the server, which backs it up and migrates it", into.display());
    }
    if into.exists() && !into.is_dir() {
        bail!("{} is a file; give a port's folder, such as jump/27910", into.display());
    }
    writeln!(io::stdout(), "Importing {source}")?;

    let has_database = into.join(FILE_NAME).exists();
    let scratch = (args.dry_run && !has_database).then(tempfile::tempdir).transpose()?;
    let _lock = (!args.dry_run).then(|| FolderLock::acquire(&into)).transpose()?;
    let mut db = match &scratch {
        Some(scratch) => Database::create(scratch.path())?,
        None if args.dry_run => Database::open(&into)?,
        None => Database::create(&into)?,
    };

    let bar = progress::bar("Importing");
    // A reader that has gone away is no reason to give up half way.
    let mut ledger = Ledger::new(|line| drop(bar.suspend(|| writeln!(io::stdout(), "{line}"))));
    let imported = import(&source, &mut db, Files::new(&into, args.dry_run), &mut ledger, &bar);
    bar.finish_and_clear();
    let (files, maps) = imported.context("nothing was imported")?;
    files.put_in_place()?;

    // A dry run has copied no settings.
    let jump_dir = if args.dry_run { source.jump.path() } else { into.parent().unwrap_or(&into) };
    let plan = Plan::new(&maps, jump_dir, source.jump.path(), args.origin);
    if !args.dry_run {
        plan.carry_out(jump_dir, &mut db)?;
    }
    print_tallies(&ledger)?;
    changes::print(&ledger.changes)?;
    plan.report()?;
    let differences = differences::list(&source);
    if !differences.is_empty() {
        writeln!(io::stdout(), "\nPlayed differently here:\n  {}", differences.join("\n  "))?;
    }
    warn_of_web_servers(&source, &into, args.dry_run)?;
    match args.dry_run {
        true => writeln!(io::stdout(), "\nThis was a dry run: nothing was changed.")?,
        false => writeln!(io::stdout(), "\nDone: {} is ready for a server.", into.display())?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Fills the database, and returns the files that are to follow its commit, and the maps that have records.
fn import(
    source: &Source,
    db: &mut Database,
    mut files: Files,
    ledger: &mut Ledger,
    bar: &ProgressBar,
) -> anyhow::Result<(Files, Vec<ImportedMap>)> {
    db.import(!files.is_dry_run(), ledger, |importer| {
        files.merge_map_list(source, importer)?;
        match &source.refresh {
            Some(refresh) => {
                bar.set_length(refresh.times()?);
                refresh.import(importer, || bar.inc(1))?;
            }
            None => classic::import(source, importer, bar)?,
        }
        files.copy_settings(source, importer.ledger)?;
        importer.keep_notes(Notes { source: source.port.path().display().to_string(), ..files.notes() });
        bar.set_message("Ranking");
        Ok((files, importer.imported_maps()?))
    })
}

/// The classic mod's operators serve their jump folders over HTTP.
fn warn_of_web_servers(source: &Source, into: &PathBuf, is_dry_run: bool) -> io::Result<()> {
    let jump_dir = into.parent().unwrap_or(into);
    if !folder::same_path(source.jump.path(), jump_dir) {
        return Ok(());
    }
    writeln!(io::stdout(), "\nWarning: is {} served over HTTP? {}", jump_dir.display(), secrets::ADVICE)?;
    let still_open = if is_dry_run { Vec::new() } else { secrets::close_all(jump_dir, std::slice::from_ref(into)) };
    still_open.iter().try_for_each(|path| writeln!(io::stdout(), "Only its owner can close {}.", path.display()))
}

fn print_tallies(ledger: &Ledger) -> io::Result<()> {
    let row = |(subject, tally): (&Subject, &Tally)| {
        let [read, imported, merged, skipped] =
            [tally.imported + tally.merged + tally.skipped, tally.imported, tally.merged, tally.skipped]
                .map(|n| n.to_string());
        [subject.to_string(), read, imported, merged, skipped]
    };
    writeln!(io::stdout())?;
    table::print(["", ">Rows", ">Imported", ">Merged", ">Skipped"], &ledger.tallies.iter().map(row).collect::<Vec<_>>())
}
